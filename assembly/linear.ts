import { exp, spreadMax, sumLanes } from "./lanes";

// Weights are f32, feature-major, with the classes padded to `lanes`, a multiple of 4. Row 0 is the bias, and row
// f + 1 is feature f. `evidence` has the same layout, and starts at zero.

/** One row of text moves many weights, so its steps shrink sooner. */
const UNIT_DAMPING: f32 = 2.5;
/** Keeps the squares of gradients within f32. */
const MOST_WEIGHT: f32 = 100;


@inline
function logits(first: usize, end: usize, group: usize, rowBytes: i32): v128 {
  let even = v128.load(group),
    odd = f32x4.splat(0);
  const features = group + rowBytes;
  let at = first;
  for (; at + 8 < end; at += 16) {
    even = f32x4.add(even, f32x4.mul(v128.load32_splat(at, 4), v128.load(features + load<i32>(at) * rowBytes)));
    odd = f32x4.add(odd, f32x4.mul(v128.load32_splat(at, 12), v128.load(features + load<i32>(at, 8) * rowBytes)));
  }
  if (at < end)
    even = f32x4.add(even, f32x4.mul(v128.load32_splat(at, 4), v128.load(features + load<i32>(at) * rowBytes)));
  return f32x4.add(even, odd);
}

/** scores[class][row] = the point's log score. */
export function scoreLinear(
  pointOffsets: usize,
  entries: usize,
  rowCount: i32,
  weights: usize,
  lanes: i32,
  classCount: i32,
  scores: usize,
  stride: i32,
): void {
  for (let row = 0; row < rowCount; row++) {
    const first = entries + (load<i32>(pointOffsets + (row << 2)) << 3);
    const end = entries + (load<i32>(pointOffsets + (row << 2), 4) << 3);
    for (let label = 0; label < classCount; label += 4) {
      let sums = logits(first, end, weights + (label << 2), lanes << 2);
      for (let lane = label; lane < min(label + 4, classCount); lane++) {
        v128.store32_lane(scores + ((lane * stride + row) << 2), sums, 0);
        sums = v128.shuffle<f32>(sums, sums, 1, 2, 3, 0);
      }
    }
  }
}

/** Writes one point's class probabilities, and zeros in the padding. */
@inline
function probabilities(first: usize, end: usize, weights: usize, rowBytes: i32, classCount: i32, out: usize): void {
  let top = f32x4.splat(-Infinity);
  for (let group = 0; group < rowBytes; group += 16) {
    const real = i32x4.lt_s(i32x4(0, 4, 8, 12), i32x4.splat((classCount << 2) - group));
    const sums = v128.bitselect(logits(first, end, weights + group, rowBytes), f32x4.splat(-1e30), real);
    v128.store(out + group, sums);
    top = f32x4.pmax(top, sums);
  }
  top = spreadMax(top);
  let total = f32x4.splat(0);
  for (let group = 0; group < rowBytes; group += 16) {
    const shifted = f32x4.sub(v128.load(out + group), top);
    // Odds too small to matter are dropped, since their squares would be denormal, and slow.
    const odds = v128.and(exp(shifted), f32x4.gt(shifted, f32x4.splat(-16)));
    v128.store(out + group, odds);
    total = f32x4.add(total, odds);
  }
  const perOdds = f32x4.splat(1 / sumLanes(total));
  for (let group = 0; group < rowBytes; group += 16)
    v128.store(out + group, f32x4.mul(v128.load(out + group), perOdds));
}


@inline
function step(weight: usize, evidence: usize, gradient: v128, rate: f32, keep: v128, floor: v128): void {
  const sum = f32x4.add(f32x4.mul(v128.load(evidence), keep), f32x4.mul(gradient, gradient));
  // Faded evidence is dropped before it turns denormal.
  v128.store(evidence, v128.and(sum, f32x4.gt(sum, f32x4.splat(1e-20))));
  const change = f32x4.div(f32x4.mul(gradient, f32x4.splat(rate)), f32x4.sqrt(f32x4.add(sum, floor)));
  v128.store(weight, f32x4.add(v128.load(weight), change));
}

/**
 * One AdaGrad step of softmax regression for each point in turn: evidence = keep * evidence + g^2, and then
 * weight += rate * g / sqrt(evidence + floor). The bias and the features below `unitFrom` take `plainRate`, and the
 * others `unitRate`. Each error counts by the row's weight times `perWeight`, up to MOST_WEIGHT.
 *
 * `streaks` has each class's misses less its false alarms, fading by `streakKeep` a row. Only confident mistakes add to
 * it: an error e adds e * max(0, 2 |e| - 1), times the row's weight up to 1. Where the label's streak before the row is
 * k times `streakLimit` in size, plain steps are divided by k, and unit steps by UNIT_DAMPING * k^2, if that is over 1.
 *
 * A vector of four classes takes no step if no weighted error in it is above `tolerance`. `workspace` takes `lanes` floats.
 */
export function trainLinear(
  pointOffsets: usize,
  entries: usize,
  labels: usize,
  rowWeights: usize,
  perWeight: f32,
  rowCount: i32,
  weights: usize,
  evidence: usize,
  streaks: usize,
  streakKeep: f32,
  streakLimit: f32,
  lanes: i32,
  classCount: i32,
  unitFrom: i32,
  plainRate: f32,
  unitRate: f32,
  keep: f32,
  floor: f32,
  tolerance: f32,
  workspace: usize,
): void {
  const rowBytes = lanes << 2;
  const keeps = f32x4.splat(keep),
    floors = f32x4.splat(floor);
  for (let row = 0; row < rowCount; row++) {
    const first = entries + (load<i32>(pointOffsets + (row << 2)) << 3);
    const end = entries + (load<i32>(pointOffsets + (row << 2), 4) << 3);
    probabilities(first, end, weights, rowBytes, classCount, workspace);
    const label = load<i32>(labels + (row << 2)) << 2;
    const excess = abs(load<f32>(streaks + label)) / streakLimit;
    const plainStep = plainRate / max<f32>(1, excess),
      unitStep = unitRate / max<f32>(1, UNIT_DAMPING * excess * excess);
    const rowWeight = f32x4.splat(min<f32>(MOST_WEIGHT, load<f32>(rowWeights + (row << 2)) * perWeight));
    // One heavy row is no streak.
    const streakWeight = f32x4.pmin(rowWeight, f32x4.splat(1));
    for (let group = 0; group < rowBytes; group += 16) {
      const truth = v128.and(f32x4.splat(1), i32x4.eq(i32x4(0, 4, 8, 12), i32x4.splat(label - group)));
      const miss = f32x4.sub(truth, v128.load(workspace + group));
      // Only confident mistakes add up, so a model that is merely young takes full steps.
      const sure = f32x4.pmax(f32x4.splat(0), f32x4.sub(f32x4.abs(f32x4.add(miss, miss)), f32x4.splat(1)));
      const streak = f32x4.add(
        f32x4.mul(v128.load(streaks + group), f32x4.splat(streakKeep)),
        f32x4.mul(f32x4.mul(miss, streakWeight), sure),
      );
      v128.store(streaks + group, v128.and(streak, f32x4.gt(f32x4.abs(streak), f32x4.splat(1e-6))));
      const error = f32x4.mul(miss, rowWeight);
      if (!v128.any_true(f32x4.gt(f32x4.abs(error), f32x4.splat(tolerance)))) continue;
      step(weights + group, evidence + group, error, plainStep, keeps, floors);
      for (let at = first; at < end; at += 8) {
        const feature = load<i32>(at);
        const own = (feature + 1) * rowBytes + group;
        const rate = select<f32>(plainStep, unitStep, feature < unitFrom);
        step(weights + own, evidence + own, f32x4.mul(error, v128.load32_splat(at, 4)), rate, keeps, floors);
      }
    }
  }
}
