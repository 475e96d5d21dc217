import type { Comparison } from "../estimators/histograms.js";

/** The paper's equation 3: the mean over a subspace of (sqrt 2 - d) / sqrt 2. `first` is where the class starts. */
export function hellingerWeight({ distances }: Comparison, first: number, subspace: readonly number[]): number {
  const values = distances.view;
  let total = 0;
  for (const column of subspace) total += values[first + column];
  return Math.max(0, 1 - total / (Math.SQRT2 * Math.max(1, subspace.length)));
}

/**
 * Whether one class's squared distance in a subspace is over `factor` times what sampling alone would give. A fixed
 * threshold on the weight cannot tell drift: with none the weight is near 0.5 for a handful of rare rows, and with
 * strong drift it stays near 1 on sparse words.
 */
export function exceedsNoise(
  { distances, noise }: Comparison,
  first: number,
  subspace: readonly number[],
  factor: number,
): boolean {
  const found = distances.view;
  const expected = noise.view;
  let excess = 0;
  for (const column of subspace) excess += found[first + column] ** 2 - factor * expected[first + column];
  // The margin is for rounding, where both sums are zero.
  return excess > 1e-4;
}
