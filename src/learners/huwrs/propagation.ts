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
interface Offer {
  readonly label: number;
  readonly shelf: Shelf;
  readonly first: number;
  readonly count: number;
  /** The weight that would make the class as heavy as the heaviest. */
  readonly room: number;
}

/** Instance propagation for one chunk: the paper's Algorithm 1. */
export class Propagation {
  private readonly offers: Offer[] = [];
  private readonly fallbackWeight: number;

  /** Appends the archived rare rows to `pool`, which holds the hybrid batch. `lent` of them are in that already. */
  constructor(
    private readonly options: Pick<HuwrsIpOptions, "selection" | "selectAbove">,
    private readonly pool: Batch,
    chunkWeight: number,
    archive: Archive,
    rare: readonly boolean[],
    lent: readonly number[],
  ) {
    this.fallbackWeight = FALLBACK_SHARE * chunkWeight;
    const sizes = pool.classWeights();
    const largest = Math.max(...sizes);
    archive.shelves.forEach((shelf, label) => {
      const count = shelf.rows.count - lent[label];
      const room = largest - sizes[label];
      if (!rare[label] || count === 0 || room === 0) return;
      this.offers.push({ label, shelf, first: pool.count, count, room });
      pool.appendRange(shelf.rows, 0, count);
    });
  }

  /** Equal priors: with the true ones, hardly any rare row would pass the threshold. */
  fitOn(hybridBatch: Histograms): void {
    bayes.fit(hybridBatch, new Array<number>(hybridBatch.classCount).fill(1));
    posteriors.reset(this.pool);
  }

  /** Appends to `rows`, after its first `count`, the rare rows for one member, and returns the new count. */
  selectRareRows(binned: BinnedRows, subspace: Ints, subspaceSize: number, rows: Ints, count: number): number {
    const byBayes = this.options.selection === "naive-bayes" && this.offers.length > 0;
    if (byBayes) bayes.posteriors(binned, subspace, subspaceSize, posteriors, this.offers[0].first);
    let end = count;
    for (const offer of this.offers) {
      const { offers } = offer.shelf;
      for (let row = 0; row < offer.count; row++) offers[row]++;
      const start = end;
      if (byBayes) end = take(offer, this.options.selectAbove, offer.room, rows, end);
      if (end === start) end = take(offer, -1, Math.min(offer.room, this.fallbackWeight), rows, end);
    }
    return end;
  }
}

/** Takes, latest first, rows that are more likely than `threshold` to be of their own class, until they weigh `limit`. */
function take({ label, shelf, first, count }: Offer, threshold: number, limit: number, rows: Ints, at: number): number {
  const chosen = rows.view;
  const probabilities = posteriors.block.view;
  const own = label * posteriors.stride + first;
  const weights = shelf.rows.weights.view;
  let end = at;
  for (let row = count - 1, taken = 0; row >= 0 && taken < limit; row--) {
    // Without a branch, since which rows pass is unpredictable.
    const passes = Number(probabilities[own + row] > threshold);
    chosen[end] = first + row;
    shelf.reuses[row] += passes;
    end += passes;
    taken += passes * weights[row];
  }
  return end;
}
