import { Batch } from "../../features/batch.js";
import { scratch } from "../../wasm/heap.js";
import { Scores } from "./scores.js";

const keptRows = new Batch(scratch);
const keptVotes: Scores[] = [];
/** Whose votes are kept. One store serves all models, so a model holds no more for having predicted. */
let keeper: symbol | undefined;

/** Single rows are not worth the copying. */
const LEAST_ROWS = 2;
const MOST_ROWS = 4_096;

/**
 * Rows are usually predicted, then observed, then learned, and each step polls the voters. This keeps the first poll
 * for the other two. It is only a cache: it answers for identical rows, and never changes a result.
 */
export class RecentVotes {
  private version = Symbol();

  constructor(private readonly chunkSize: number) {}

  /** To be called when any voter changes. */
  expire(): void {
    this.version = Symbol();
  }

  /** Keeps up to a chunk's worth of rows. `votes` has a gap for each voter that gave none. */
  keep(rows: Batch, votes: readonly (Scores | undefined)[]): void {
    if (rows.count < LEAST_ROWS || this.chunkSize > MOST_ROWS) return;
    if (!this.holdsLike(rows)) {
      keeper = undefined;
      keptRows.reset(rows);
    }
    const at = keptRows.count;
    if (at + rows.count > this.chunkSize) return;
    keeper = undefined;
    keptRows.append(rows);
    votes.forEach((scores, voter) => {
      keptVotes[voter] ??= new Scores(scratch);
      if (scores)
        keptVotes[voter]
          .resize({ count: this.chunkSize, classCount: rows.classCount })
          .copyRows(at, scores, 0, rows.count);
    });
    keeper = this.version;
  }

  /** Fills in `votes` if these are the rows that were kept last. */
  recall(rows: Batch, votes: readonly (Scores | undefined)[]): boolean {
    if (!this.holdsLike(rows) || !keptRows.endsWith(rows)) return false;
    votes.forEach((scores, voter) => {
      scores?.reset(rows).copyRows(0, keptVotes[voter], keptRows.count - rows.count, rows.count);
    });
    return true;
  }

  private holdsLike({ width, classCount }: Batch): boolean {
    // Working space is freed when memory runs out.
    const isIntact = keeper === this.version && keptRows.offsets.capacity > 0;
    return isIntact && keptRows.width === width && keptRows.classCount === classCount;
  }
}
