import type { Batch } from "../../features/batch.js";
import { sequence } from "../../math/arithmetic.js";
import { exp, log } from "../../math/exp-log.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import type { UsualShares } from "../priors/usual-shares.js";

/** After this many chunks of common rows alone, the rare class is taken to be gone. */
const LONGEST_WAIT = 200;

/** How a labelled chunk stands to a fair one. */
export interface ChunkCoverage {
  /** The time that it covers, in fair chunks. Rare rows alone cover none, since they come in batches. */
  readonly chunks: number;
  readonly hasRareRows: boolean;
  /** The rare rows of a fair chunk. */
  readonly fairRareRows: number;
  /** Brings its weights to a mean of 1. */
  readonly perWeight: number;
}

export function coverageOf(chunk: Batch, usual: UsualShares, chunkSize: number): ChunkCoverage {
  const { commonest, rareShare, meanWeight } = usual;
  const commonRows = chunk.classSizes()[commonest];
  const isMixed = commonRows > 0 && commonRows < chunk.count;
  return {
    chunks: isMixed ? chunk.count / chunkSize : commonRows / chunkSize,
    hasRareRows: commonRows < chunk.count,
    fairRareRows: rareShare * chunkSize,
    perWeight: 1 / meanWeight,
  };
}

/**
 * Fading sums over a stretch of labelled rows that is a fair sample however the labels are batched. Chunks of common
 * rows alone wait until the rare rows of their time have come, or they would favour a member that never flags anything.
 */
export class Evidence {
  total: number[];
  waiting: number[];
  private waited = 0;
  /** What one fair chunk leaves of the total. */
  decay: number;

  /** It remembers this many fair chunks, or this many rare rows if those take longer to come. */
  constructor(
    size: number,
    private readonly memory: { readonly chunks: number; readonly rareRows: number },
  ) {
    this.total = sequence(size).fill(0);
    this.waiting = [...this.total];
    this.decay = 1 - 1 / memory.chunks;
  }

  /** Returns whether the total has changed. */
  add(sums: ArrayLike<number>, { chunks, hasRareRows, fairRareRows, perWeight }: ChunkCoverage): boolean {
    const { total, waiting, memory } = this;
    for (let at = 0; at < waiting.length; at++) waiting[at] += perWeight * sums[at];
    this.waited += chunks;
    if (!hasRareRows && this.waited < LONGEST_WAIT) return false;
    this.decay = 1 - 1 / Math.min(LONGEST_WAIT, Math.max(memory.chunks, memory.rareRows / fairRareRows));
    const kept = exp(this.waited * log(this.decay));
    for (let at = 0; at < total.length; at++) total[at] = kept * total[at] + waiting[at];
    this.dropWaiting();
    return true;
  }

  dropWaiting(): void {
    this.waiting.fill(0);
    this.waited = 0;
  }

  forget(kept: number): void {
    [this.total, this.waiting] = [this.total, this.waiting].map((sums) => sums.map((sum) => kept * sum));
  }

  save(): State {
    const { total, waiting, waited } = this;
    return { total, waiting, waited };
  }

  restore(saved: Saved): void {
    [this.total, this.waiting] = ["total", "waiting"].map((key) =>
      saved.at(key).numbers(this.total.length, [-1e30, 1e30]),
    );
    this.waited = saved.at("waited").number(COUNT);
  }
}
