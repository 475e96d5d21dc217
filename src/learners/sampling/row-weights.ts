import type { Batch } from "../../features/batch.js";
import { sum } from "../../math/arithmetic.js";
import { type Floats, type Ints, scratch } from "../../wasm/heap.js";

// A batch's weights in the forms that kernels take, none of which depends on the weights' common scale. Each is
// undefined if every weight is 1, and holds until any of them is next asked for.

const floats = scratch.block(Float32Array);
const integers = scratch.block(Int32Array);

/** Lighter rows would vanish in the rounding of f32 sums. */
const LEAST_RELATIVE = 1e-4;

/** Weights with a mean of 1. */
export function relativeWeights(rows: Batch): Floats | undefined {
  if (!rows.isWeighted) return undefined;
  const mean = sum(rows.classWeights()) / rows.count;
  return floats.assign(rows.weights.read(rows.count).map((weight) => Math.max(LEAST_RELATIVE, weight / mean)));
}

/** Positive whole numbers that sum to about 2^23, so that their sums are exact in f32. */
export function wholeWeights(rows: Batch): Ints | undefined {
  const relative = relativeWeights(rows)?.read(rows.count);
  return relative && integers.assign(relative.map((weight) => Math.max(1, (weight * 2 ** 23) / rows.count + 0.5)));
}

/**
 * The first `count` weights, scaled so that each class's, or else all together, sum to their effective sample size:
 * (sum of w)^2 / (sum of w^2). That is the number of rows if their weights are equal, and less if a few outweigh the rest.
 */
export function effectiveWeights(rows: Batch, count: number, byClass: boolean): Floats | undefined {
  if (!rows.isWeighted) return undefined;
  const weights = rows.weights.read(count);
  const groups = byClass ? rows.labels.read(count) : new Int32Array(count);
  const totals = new Float64Array(rows.classCount);
  const squares = totals.slice();
  weights.forEach((weight, row) => {
    totals[groups[row]] += weight;
    squares[groups[row]] += weight * weight;
  });
  return floats.assign(weights.map((weight, row) => (weight * totals[groups[row]]) / squares[groups[row]]));
}
