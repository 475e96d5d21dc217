import type { Batch } from "../../features/batch.js";
import { sequence, sum } from "../../math/arithmetic.js";
import type { Scores } from "../scoring/scores.js";

/**
 * Adaptive selection: which trees stay, given their accuracy on the new chunk. Drift is a mean more than `margin`
 * above the minimum. Without drift all stay; with it, those at or above the mean. Trees are compared with each
 * other, so a change that hurts them all alike drops none until a newer tree has been verified.
 */
export function selectTrees(accuracies: readonly number[], margin: number): boolean[] {
  const mean = sum(accuracies) / accuracies.length;
  const drift = mean - Math.min(...accuracies) > margin;
  // Rounding can put the mean of equal accuracies above them all.
  return accuracies.map((accuracy) => !drift || accuracy >= mean - 1e-12);
}

/** For each row, whether its highest score is another class's. */
export function misclassifiedRows(chunk: Batch, scores: Scores): boolean[] {
  const labels = chunk.labels.view;
  return sequence(chunk.count).map((row) => scores.best(row) !== labels[row]);
}

/** The share of the weight that is right, or with "balanced" the mean of that share over the classes present. */
export function accuracyOf(chunk: Batch, scores: Scores, weighting: "accuracy" | "balanced"): number {
  const labels = chunk.labels.view;
  const weights = chunk.weights.view;
  const sizes = chunk.classWeights();
  const right = sizes.map(() => 0);
  for (let row = 0; row < chunk.count; row++) if (scores.best(row) === labels[row]) right[labels[row]] += weights[row];
  if (weighting === "accuracy") return sum(right) / sum(sizes);
  const recalls = sizes.flatMap((size, label) => (size > 0 ? [right[label] / size] : []));
  return sum(recalls) / recalls.length;
}
