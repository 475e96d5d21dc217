import { sum } from "../../../../math/arithmetic.js";
import { log } from "../../../../math/exp-log.js";
import { CELL, type FeatureStatistics, LEAST_VARIANCE, MEAN, Pooled, VARIANCE } from "./feature-statistics.js";

const DELTA = 1e-7;
const TIE = 0.05;
const THRESHOLDS = 10;
/** Each side of a split must take this share of the rows. */
const LEAST_SIDE = 0.01;
/** A smaller gain is rounding. */
const LEAST_GAIN = 1e-6;

const pooled = new Pooled();

export interface Split {
  readonly feature: number;
  /** Values above it go to the high side. */
  readonly threshold: number;
  /** Each class's weight on the low side. */
  readonly low: number[];
}

/** With probability 1 - δ, the mean of `count` values that span `range` is within this of its expectation. */
export function hoeffdingBound(range: number, count: number): number {
  return range * Math.sqrt(log(1 / DELTA) / (2 * count));
}

/** The split of most information gain, once its feature is sure to beat every other, or too close to one to matter. */
export function chooseSplit(statistics: FeatureStatistics, seen: readonly number[]): Split | undefined {
  const classesSeen = seen.filter((weight) => weight > 0).length;
  if (classesSeen < 2) return undefined;
  const total = sum(seen);
  const cells = statistics.block.view;
  const low = seen.map(() => 0.5);
  const unsplit = remainingBits(seen, seen, total, total);
  let best: Split | undefined;
  let bestGain = LEAST_GAIN;
  let rivalGain = 0;
  for (let feature = 0; feature < statistics.rowCount; feature++) {
    const first = feature * statistics.lanes;
    const { weight, mean, variance } = pooled.of(cells, first, seen.length);
    if (weight < LEAST_SIDE * total) continue;
    const thresholds = variance < LEAST_VARIANCE ? [mean / 2] : spreadThresholds(cells, first, seen.length);
    for (const threshold of thresholds) {
      const lowTotal = weighLowSide(cells, first, seen, threshold, low);
      if (Math.min(lowTotal, total - lowTotal) < LEAST_SIDE * total) continue;
      const gain = unsplit - remainingBits(low, seen, lowTotal, total);
      if (feature !== best?.feature) rivalGain = Math.max(rivalGain, Math.min(gain, bestGain));
      if (gain <= bestGain) continue;
      best = { feature, threshold, low: [...low] };
      bestGain = gain;
    }
  }
  const bound = hoeffdingBound(log(classesSeen) / Math.LN2, total);
  return bestGain - rivalGain > bound || bound < TIE ? best : undefined;
}

/** Evenly over two deviations either side of every class's mean, and one that sets zero apart from those means. */
function spreadThresholds(cells: Float32Array, first: number, classCount: number): number[] {
  let least = Infinity;
  let most = -Infinity;
  for (let at = first; at < first + CELL * classCount; at += CELL) {
    if (cells[at] === 0) continue;
    const reach = 2 * Math.sqrt(cells[at + VARIANCE]);
    least = Math.min(least, cells[at + MEAN] - reach);
    most = Math.max(most, cells[at + MEAN] + reach);
  }
  const thresholds = least > 0 ? [least / 2] : most < 0 ? [most / 2] : [];
  for (let step = 1; step <= THRESHOLDS; step++) thresholds.push(least + ((most - least) * step) / (THRESHOLDS + 1));
  return thresholds;
}

/** Fills `low` with each class's weight at or below the threshold, and returns their sum. */
function weighLowSide(
  cells: Float32Array,
  first: number,
  seen: readonly number[],
  threshold: number,
  low: number[],
): number {
  let total = 0;
  for (let label = 0, at = first; label < seen.length; label++, at += CELL) {
    const present = Math.min(cells[at], seen[label]);
    const deviations = (threshold - cells[at + MEAN]) / Math.sqrt(cells[at + VARIANCE] + LEAST_VARIANCE);
    low[label] = present * normalBelow(deviations) + (threshold >= 0 ? seen[label] - present : 0);
    total += low[label];
  }
  return total;
}

/** The normal distribution function, to within 0.00025 (Abramowitz and Stegun, 26.2.18). */
function normalBelow(deviations: number): number {
  const x = Math.abs(deviations);
  const root = 1 + x * (0.196854 + x * (0.115194 + x * (0.000344 + x * 0.019527)));
  const tail = x > 6 ? 0 : 0.5 / (root * root * root * root);
  return deviations < 0 ? tail : 1 - tail;
}

/** The entropy of a row's class, given its side. */
function remainingBits(low: readonly number[], seen: readonly number[], lowTotal: number, total: number): number {
  let nats = timesLog(lowTotal) + timesLog(total - lowTotal);
  for (let label = 0; label < seen.length; label++) nats -= timesLog(low[label]) + timesLog(seen[label] - low[label]);
  return nats / (total * Math.LN2);
}

function timesLog(weight: number): number {
  return weight > 1e-9 ? weight * log(weight) : 0;
}
