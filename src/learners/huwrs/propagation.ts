import type { Batch } from "../../features/batch.js";
import { type Ints, scratch } from "../../wasm/heap.js";
import type { Archive, Shelf } from "../parts/archive.js";
import { BayesTables } from "../parts/bayes-tables.js";
import type { BinnedRows } from "../parts/grid.js";
import type { Histograms } from "../parts/histograms.js";
import { Scores } from "../parts/scores.js";
import type { HuwrsIpOptions } from "./options.js";

const bayes = new BayesTables(scratch);
const posteriors = new Scores(scratch);

/** The fallback takes this share of a chunk's weight from the latest rare rows. */
const FALLBACK_SHARE = 0.2;

/** One rare class's archived rows, which lie in the pool from `first` on, oldest first. */
interface Candidates {
  readonly label: number;
  readonly shelf: Shelf;
  readonly first: number;
  readonly count: number;
  /** How many of the latest pass whatever their score. Naive Bayes fitted on a handful of rows knows too little. */
  readonly exempt: number;
  /** The weight that would make the class `balance` times as heavy as the heaviest. */
  readonly room: number;
}

/** Instance propagation for one chunk: the paper's Algorithm 1. */
export class Propagation {
  private readonly candidates: Candidates[] = [];
  private readonly priors: number[];
  private readonly fallbackWeight: number;

  /** Appends the archived rare rows to `pool`, which holds the hybrid batch. `lent` of them are in that already. */
  constructor(
    private readonly options: HuwrsIpOptions,
    private readonly pool: Batch,
    chunkWeight: number,
    archive: Archive,
    rare: readonly boolean[],
    lent: readonly number[],
  ) {
    const sizes = pool.classSizes();
    const weights = pool.classWeights();
    this.priors = options.equalPriors ? weights.map(() => 1) : weights;
    this.fallbackWeight = FALLBACK_SHARE * chunkWeight;
    archive.shelves.forEach((shelf, label) => {
      const count = shelf.rows.count - lent[label];
      const room = options.balance * Math.max(...weights) - weights[label];
      if (!rare[label] || count === 0 || room <= 0) return;
      this.candidates.push({
        label,
        shelf,
        first: pool.count,
        count,
        exempt: options.minRareRows - sizes[label],
        room,
      });
      pool.appendRange(shelf.rows, 0, count);
    });
  }

  /** Trains the naive Bayes classifier. One fit serves every subspace. */
  fitOn(hybridBatch: Histograms): void {
    bayes.fit(hybridBatch, this.priors);
    posteriors.reset(this.pool);
  }

  /** For one member: the archived rare rows that score above the threshold or, if there are none, the latest. */
  selectRareRows(binned: BinnedRows, subspace: Ints, subspaceSize: number): number[] {
    const byBayes = this.options.selection === "naive-bayes" && this.candidates.length > 0;
    if (byBayes) bayes.posteriors(binned, subspace, subspaceSize, posteriors, this.candidates[0].first);
    const selected: number[] = [];
    for (const own of this.candidates) {
      const { offers } = own.shelf;
      for (let row = 0; row < own.count; row++) offers[row]++;
      const before = selected.length;
      if (byBayes) take(own, this.options.selectAbove, own.room, selected);
      if (selected.length === before) take(own, -1, Math.min(own.room, this.fallbackWeight), selected);
    }
    return selected;
  }
}

/** Takes, latest first, rows that are more likely than `threshold` to be of their own class, until they weigh `limit`. */
function take(
  { label, shelf, first, count, exempt }: Candidates,
  threshold: number,
  limit: number,
  selected: number[],
): void {
  const probabilities = posteriors.block.view;
  const own = label * posteriors.stride + first;
  const weights = shelf.rows.weights.view;
  for (let row = count - 1, taken = 0; row >= 0 && taken < limit; row--) {
    if (count - row <= exempt || probabilities[own + row] > threshold) {
      selected.push(first + row);
      shelf.reuses[row]++;
      taken += weights[row];
    }
  }
}
