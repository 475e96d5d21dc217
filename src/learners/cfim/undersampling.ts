import { Batch } from "../../features/batch.js";
import { sequence, sum } from "../../math/arithmetic.js";
import type { Random } from "../../math/random.js";
import { scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import type { CfimOptions } from "./options.js";

const undersampled = new Batch(scratch);

/**
 * The training set, with few enough of `pool`'s common rows for rare ones to make up `rareRatio`. `pool` holds the
 * set's first rows, or all. The result holds until the next call.
 */
export function undersample(
  training: Batch,
  pool: Batch,
  rare: readonly boolean[],
  { rareRatio, minCommonRows }: CfimOptions,
  random: Random,
): Batch {
  // A copy, since a view would not outlive the heap's growth below.
  const labels = training.labels.read(training.count);
  const rows = sequence(training.count);
  const isCandidate = (row: number): boolean => !rare[labels[row]] && row < pool.count;
  const rareCount = rows.filter((row) => rare[labels[row]]).length;
  if (rareCount === 0 || rareRatio === 0) return training;
  // The floor keeps one stray label from cutting every later training set down to a handful of rows.
  const allowed = Math.max(minCommonRows, Math.round((rareCount * (1 - rareRatio)) / rareRatio));
  const commonWeight = sum(pool.classWeights().filter((_, label) => !rare[label]));
  const allowedWeight = (allowed * sum(training.classWeights().filter((_, label) => rare[label]))) / rareCount;
  if (commonWeight <= allowedWeight) return training;
  const candidates = rows.filter(isCandidate);
  // A heavy row stands for many, some of which a sample would keep. So it is lightened sooner than dropped.
  const keptCount = Math.max(allowed, (allowedWeight * candidates.length) / commonWeight);
  undersampled.reset(training).appendRows(training, random.sample(candidates, keptCount));
  kernels().scale(undersampled.weights.pointer, undersampled.count, allowedWeight / sum(undersampled.classWeights()));
  return undersampled.appendRows(
    training,
    rows.filter((row) => !isCandidate(row)),
  );
}
