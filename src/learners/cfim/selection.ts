import { sum } from "../parts/arithmetic.js";

/**
 * Adaptive selection: which trees stay, given their accuracy on the new chunk. Drift is a mean more than `margin`
 * above the minimum. Without drift all stay; with it, those at or above the mean.
 */
export function selectTrees(accuracies: readonly number[], margin: number): boolean[] {
  const mean = sum(accuracies) / accuracies.length;
  const drift = mean - Math.min(...accuracies) > margin;
  // Rounding can put the mean of equal accuracies above them all.
  return accuracies.map((accuracy) => !drift || accuracy >= mean - 1e-12);
}

/** The share of the weight that is right, or with "balanced" the mean of that share over the classes present. */
export function accuracyOf(
  rightByClass: readonly number[],
  classSizes: readonly number[],
  weighting: "accuracy" | "balanced",
): number {
  if (weighting === "accuracy") return sum(rightByClass) / sum(classSizes);
  const recalls = classSizes.flatMap((size, label) => (size > 0 ? [rightByClass[label] / size] : []));
  return sum(recalls) / recalls.length;
}

/** How many common rows may stay, for rare rows to make up `ratio` of the training set. */
export function commonRowsAllowed(rareRows: number, ratio: number): number {
  return rareRows === 0 || ratio === 0 ? Number.POSITIVE_INFINITY : Math.round((rareRows * (1 - ratio)) / ratio);
}
