import type { Batch } from "../../features/batch.js";
import { type Ints, scratch } from "../../wasm/heap.js";
import { BayesTables } from "../estimators/bayes-tables.js";
import type { Histograms } from "../estimators/histograms.js";
import type { BinnedRows } from "../preprocessing/grid.js";
import type { Archive } from "../sampling/archive.js";
import { Scores } from "../scoring/scores.js";
import type { HuwrsIpOptions } from "./options.js";

const bayes = new BayesTables(scratch);
const posteriors = new Scores(scratch);

/** The fallback takes this share of a chunk's weight from the latest rare rows. */
const FALLBACK_SHARE = 0.2;

/** Gives, class by class, the places in the pool of the archived rows that suit a subspace. */
type InstanceSelect = (subspace: Ints, subspaceSize: number) => number[][];

/**
 * Algorithm 1 for one chunk. It appends the archived rare rows to `pool`, which holds the hybrid batch, and so `lent`
 * of them already. Once the pool is binned, the function returned trains naive Bayes on the hybrid batch's histograms.
 */
export function propagate(
  { selection, selectAbove, minRareRows, maxFill, preset }: HuwrsIpOptions,
  pool: Batch,
  chunkWeight: number,
  archive: Archive,
  rare: readonly boolean[],
  lent: readonly number[],
): (hybridBatch: Histograms, binned: BinnedRows) => InstanceSelect {
  const byBayes = selection !== "latest";
  const firstArchived = pool.count;
  const sizes = pool.classSizes();
  const totals = pool.classWeights();

  const selectors = archive.byClass.map(({ rows, trials, reuses }, label) => {
    const room = maxFill * (Math.max(...totals) - totals[label]);
    const first = pool.count;
    const count = rare[label] && room > 0 ? rows.count - lent[label] : 0;
    pool.appendRange(rows, 0, count);
    // Naive Bayes knows too little from a handful of rows, so the latest make up their number whatever they score.
    const firstExempt = count + sizes[label] - minRareRows;

    const takeLatest = (threshold: number, limit: number): number[] => {
      const probabilities = posteriors.block.view;
      const weights = rows.weights.view;
      const taken: number[] = [];
      for (let row = count - 1, weight = 0; row >= 0 && weight < limit; row--) {
        if (row >= firstExempt || probabilities[label * posteriors.stride + first + row] > threshold) {
          taken.push(first + row);
          reuses[row]++;
          weight += weights[row];
        }
      }
      return taken;
    };
    return (): number[] => {
      for (let row = 0; row < count; row++) trials[row]++;
      const likely = takeLatest(selectAbove, byBayes ? room : 0);
      return likely.length > 0 ? likely : takeLatest(-1, Math.min(room, FALLBACK_SHARE * chunkWeight));
    };
  });

  return (hybridBatch, binned) => {
    // The paper's priors are the batch's shares, with which few rare rows pass the threshold.
    bayes.fit(hybridBatch, preset ? totals : totals.map(() => 1));
    posteriors.reset(pool);
    return (subspace, subspaceSize) => {
      if (byBayes) bayes.posteriors(binned, subspace, subspaceSize, posteriors, firstArchived);
      return selectors.map((select) => select());
    };
  };
}
