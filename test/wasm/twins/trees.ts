import { sum } from "../../../src/math/arithmetic.js";
import type { Binned } from "./layouts.js";

export interface Tree {
  splits: Uint16Array;
  leaves: Float32Array;
  classCount: number;
}

export interface Training {
  binned: Binned;
  labels: Int32Array;
  weights: Int32Array | undefined;
  classCount: number;
  subspace: Int32Array;
  minLeaf: number;
}

export function scoreTree(tree: Tree, weight: number, { bins, stride, rowCount }: Binned, scores: Float32Array): void {
  const { splits, leaves, classCount } = tree;
  for (let row = 0; row < rowCount; row++) {
    let link = splits.length > 0 ? 256 : 0;
    while (link >= 256) {
      const split = (link - 256) * 4;
      link = splits[split + 2 + +(bins[splits[split] * stride + row] > splits[split + 1])];
    }
    for (let label = 0; label < classCount; label++) {
      scores[label * stride + row] += weight * leaves[link * classCount + label];
    }
  }
}

// Growth draws columns at random and breaks ties by the draw, so its twin is the rule that each node must obey.

function classWeights({ labels, classCount, weights }: Training, rows: number[]): number[] {
  const totals = new Array<number>(classCount).fill(0);
  for (const row of rows) totals[labels[row]] += weights ? weights[row] : 1;
  return totals;
}

export function impurity(training: Training, ...sides: number[][]): number {
  let result = 0;
  for (const side of sides) {
    const weights = classWeights(training, side);
    const total = sum(weights);
    for (const weight of weights) result += Math.sqrt(weight * (total - weight));
  }
  return result;
}

export function partition({ binned }: Training, rows: number[], column: number, threshold: number): number[][] {
  const sides: number[][] = [[], []];
  for (const row of rows) sides[+(binned.bins[column * binned.stride + row] > threshold)].push(row);
  return sides;
}

/** Infinity if no split leaves enough rows on both sides. */
export function leastImpurity(training: Training, rows: number[]): number {
  let least = Infinity;
  for (const column of training.subspace) {
    for (let threshold = 0; threshold < 16; threshold++) {
      const sides = partition(training, rows, column, threshold);
      if (sides.every((side) => side.length >= training.minLeaf)) least = Math.min(least, impurity(training, ...sides));
    }
  }
  return least;
}

/** `meanWeight` is that of the root's rows. A node's own rows count for at least a fifth of a row each. */
export function smoothedShares(
  training: Training,
  rows: number[],
  smoothing: number,
  meanWeight: number,
  parent?: number[],
): number[] {
  const weights = classWeights(training, rows);
  const total = sum(weights);
  const size = Math.max(total / meanWeight, 0.2 * rows.length);
  return weights.map((weight, label) =>
    parent ? ((weight / total) * size + smoothing * parent[label]) / (size + smoothing) : weight / total,
  );
}
