import type { Binned } from "./layouts.js";

/** Splits are (column, threshold) pairs, `depth` to a tree. Leaves are laid out [tree][output][leaf]. */
export interface TreeGroup {
  splits: Uint16Array;
  leaves: Float32Array;
  depth: number;
  outputs: number;
}

export interface Step {
  l2: number;
  limit: number;
  rate: number;
  fade: number;
}

export function classGradients(
  probabilities: Float32Array,
  labels: Int32Array,
  weights: Float32Array,
  label: number,
): number[] {
  return [...labels].flatMap((own, row) => {
    const p = probabilities[row];
    return [weights[row] * (+(own === label) - p), weights[row] * Math.max(1e-6, p * (1 - p))];
  });
}

/** Each row's leaf after one more level. */
export function descend({ bins, stride }: Binned, leafIds: Uint8Array, column: number, threshold: number): Uint8Array {
  return leafIds.map((leaf, row) => 2 * leaf + +(bins[column * stride + row] > threshold));
}

function leafSums(leafIds: Uint8Array, gradients: Float32Array, leafCount: number) {
  const sums = Array.from({ length: leafCount }, () => ({ gradient: 0, curvature: 0 }));
  leafIds.forEach((leaf, row) => {
    sums[leaf].gradient += gradients[2 * row];
    sums[leaf].curvature += gradients[2 * row + 1];
  });
  return sums;
}

/** Rounding decides between splits that tie, so growth's twin is the gain that each level must maximise. */
export function gain(leafIds: Uint8Array, gradients: Float32Array, leafCount: number, l2: number): number {
  return leafSums(leafIds, gradients, leafCount).reduce(
    (sum, leaf) => sum + leaf.gradient ** 2 / (leaf.curvature + l2),
    0,
  );
}

export function fitLeaves(
  leafIds: Uint8Array,
  gradients: Float32Array,
  step: Step,
  leaves: Float32Array,
  margins: Float32Array,
): void {
  const { l2, limit, rate, fade } = step;
  leafSums(leafIds, gradients, leaves.length).forEach(({ gradient, curvature }, leaf) => {
    leaves[leaf] = rate * Math.max(-limit, Math.min(limit, gradient / (curvature + l2)));
  });
  leafIds.forEach((leaf, row) => {
    margins[row] = margins[row] * fade + leaves[leaf];
  });
}

export function scoreOblivious(
  { splits, leaves, depth, outputs }: TreeGroup,
  { bins, stride, rowCount }: Binned,
  margins: Float32Array,
): void {
  for (let tree = 0; tree < splits.length / (2 * depth); tree++) {
    for (let row = 0; row < rowCount; row++) {
      let leaf = 0;
      for (let at = 2 * depth * tree; at < 2 * depth * (tree + 1); at += 2) {
        leaf = 2 * leaf + +(bins[splits[at] * stride + row] > splits[at + 1]);
      }
      for (let output = 0; output < outputs; output++) {
        margins[output * stride + row] += leaves[((tree * outputs + output) << depth) + leaf];
      }
    }
  }
}
