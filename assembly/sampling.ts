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
  let total: f64 = 0;
  let time: f64 = -1,
    recency: f32 = 0;
  for (let at = 0; at < end; at += 4) {
    if (load<f64>(times + (at << 1)) != time) {
      time = load<f64>(times + (at << 1));
      const age = <f32>(now - time);
      const late = min<f32>(1e4, (age / horizon) * (age / horizon));
      recency = max<f32>(1e-6, 1 / (sqrt<f32>(1 + age / even) * (1 + late * late)));
    }
    const importance = load<f32>(weights + at) * recency;
    store<f32>(out + at, importance);
    total += importance;
  }
  // Rows above the step are all taken, which leaves a shorter step for the others.
  let step = count <= wanted ? 0 : total / wanted;
  for (let pass = 0; pass < 3 && step > 0; pass++) {
    let light: f64 = 0,
      places = wanted;
    for (let at = 0; at < end; at += 4) {
      const importance = <f64>load<f32>(out + at);
      light += select<f64>(importance, 0, importance < step);
      places -= i32(importance >= step);
    }
    if (places == wanted || places <= 0) break;
    step = light / places;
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
