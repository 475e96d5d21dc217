import { sumLanes } from "./lanes";


@inline
function twoAges(times: usize, now: f64): v128 {
  return f32x4.demote_f64x2_zero(f64x2.sub(f64x2.splat(now), v128.load(times)));
}

/**
 * Picks about `wanted` rows, each as likely as it is important, and returns how many. A row's importance is its weight
 * times its recency, 1 / sqrt(1 + age / even) / (1 + (age / horizon)^4). Writes the picked rows, rising, to `chosen`,
 * and to `out` weights that make them stand for all: for their importance if `discount` is set, or else for their
 * weight. `times` are f64, and `out` takes `count` floats.
 */
export function sampleRows(
  weights: usize,
  times: usize,
  count: i32,
  now: f64,
  even: f32,
  horizon: f32,
  wanted: i32,
  seed: u32,
  discount: bool,
  chosen: usize,
  out: usize,
): i32 {
  const end = count << 2;
  const one = f32x4.splat(1);
  let totals = f32x4.splat(0);
  for (let at = 0; at < end; at += 16) {
    const ages = v128.shuffle<f64>(twoAges(times + (at << 1), now), twoAges(times + (at << 1) + 16, now), 0, 2);
    const spans = f32x4.mul(ages, f32x4.splat(1 / horizon));
    const late = f32x4.pmin(f32x4.splat(1e4), f32x4.mul(spans, spans));
    const root = f32x4.sqrt(f32x4.add(one, f32x4.mul(ages, f32x4.splat(1 / even))));
    const recency = f32x4.pmax(
      f32x4.splat(1e-6),
      f32x4.div(one, f32x4.mul(root, f32x4.add(one, f32x4.mul(late, late)))),
    );
    const isReal = i32x4.lt_s(i32x4(0, 4, 8, 12), i32x4.splat(end - at));
    const importance = v128.and(isReal, f32x4.mul(v128.load(weights + at), recency));
    v128.store(out + at, importance);
    totals = f32x4.add(totals, importance);
  }
  // Rows above the step are all taken, which leaves a shorter step for the others.
  let step: f64 = count <= wanted ? 0 : sumLanes(totals) / <f32>wanted;
  for (let pass = 0; pass < 3 && step > 0; pass++) {
    let light = f32x4.splat(0),
      places = wanted;
    for (let at = 0; at < end; at += 16) {
      const importance = v128.load(out + at);
      const isHeavy = f32x4.ge(importance, f32x4.splat(<f32>step));
      light = f32x4.add(light, v128.andnot(importance, isHeavy));
      places -= popcnt(i32x4.bitmask(isHeavy));
    }
    if (places == wanted || places <= 0) break;
    step = sumLanes(light) / <f32>places;
  }
  // One pick falls at random within each step, so that no period in the rows can line up with them.
  let picked = 0,
    steps = 0,
    passed: f64 = 0,
    next = (step * seed) / 4294967296;
  for (let at = 0; at < end; at += 4) {
    const importance = <f64>load<f32>(out + at);
    let weight = importance;
    if (importance < step) {
      passed += importance;
      if (next >= passed) continue;
      for (weight = 0; next < passed; weight += step) {
        seed = seed * 1664525 + 1013904223;
        next = step * (++steps + <f64>seed / 4294967296);
      }
    }
    store<i32>(chosen + picked, at >> 2);
    store<f32>(out + picked, <f32>(discount ? weight : (weight / importance) * load<f32>(weights + at)));
    picked += 4;
  }
  return picked >> 2;
}
