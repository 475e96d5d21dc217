import type { Points } from "./layouts.js";
import { softmax } from "./scores.js";

/** Row 0 of the weights is the bias, and row f + 1 is feature f. Rows are `lanes` apart. */
export interface Linear {
  weights: Float32Array;
  lanes: number;
  classCount: number;
}

export interface Schedule {
  unitFrom: number;
  plainRate: number;
  unitRate: number;
  keep: number;
  floor: number;
  tolerance: number;
  perWeight: number;
  streakKeep: number;
  streakLimit: number;
}

/** The bias comes first, as feature -1. */
export function entriesOf({ offsets, features, values }: Points, row: number): [feature: number, value: number][] {
  const entries: [number, number][] = [[-1, 1]];
  for (let at = offsets[row]; at < offsets[row + 1]; at++) entries.push([features[at], values[at]]);
  return entries;
}

function logits(points: Points, row: number, { weights, lanes, classCount }: Linear): Float32Array {
  const entries = entriesOf(points, row);
  return Float32Array.from({ length: classCount }, (_, label) =>
    entries.reduce((sum, [feature, value]) => sum + value * weights[(feature + 1) * lanes + label], 0),
  );
}

export function scoreLinear(points: Points, model: Linear, scores: Float32Array, stride: number): void {
  for (let row = 0; row < points.offsets.length - 1; row++) {
    for (const [label, logit] of logits(points, row, model).entries()) scores[label * stride + row] = logit;
  }
}

export function trainLinear(
  points: Points,
  labels: Int32Array,
  rowWeights: Float32Array,
  model: Linear,
  evidence: Float32Array,
  streaks: Float32Array,
  schedule: Schedule,
): void {
  const { weights, lanes, classCount } = model;
  const { unitFrom, plainRate, unitRate, keep, floor, tolerance, perWeight, streakKeep, streakLimit } = schedule;
  for (let row = 0; row < labels.length; row++) {
    const probabilities = logits(points, row, model);
    softmax(probabilities, 1, classCount, 1);
    const misses = probabilities.map((p, label) => +(label === labels[row]) - p);
    const rowWeight = Math.min(100, rowWeights[row] * perWeight);
    const errors = misses.map((miss) => miss * rowWeight);
    const excess = Math.abs(streaks[labels[row]]) / streakLimit;
    for (const [label, miss] of misses.entries()) {
      const confidence = Math.max(0, 2 * Math.abs(miss) - 1);
      streaks[label] = streakKeep * streaks[label] + miss * confidence * Math.min(1, rowWeight);
    }
    for (let label = 0; label < classCount; label++) {
      // Classes are skipped four at a time, or not at all.
      const group = label - (label % 4);
      if (errors.subarray(group, group + 4).every((error) => Math.abs(error) <= tolerance)) continue;
      for (const [feature, value] of entriesOf(points, row)) {
        const at = (feature + 1) * lanes + label;
        const gradient = errors[label] * value;
        evidence[at] = keep * evidence[at] + gradient * gradient;
        const rate = feature < unitFrom ? plainRate / Math.max(1, excess) : unitRate / Math.max(1, 2.5 * excess ** 2);
        weights[at] += (rate * gradient) / Math.sqrt(evidence[at] + floor);
      }
    }
  }
}
