import type { Shape } from "../../features/batch.js";
import { normalise } from "../../math/arithmetic.js";
import { COUNT, type Saved } from "../../storage/saved.js";

/** Slow enough that a few chunks without the common class do not make it the rare one. */
const DEFAULT_DECAY = 0.9;

/** Decayed class counts: which classes are rare is a property of the stream so far, not of one chunk. */
export class ClassShares {
  counts: number[] = [];

  constructor(private readonly decay = DEFAULT_DECAY) {}

  update(classSizes: readonly number[]): void {
    this.counts = classSizes.map((size, label) => size + this.decay * (this.counts[label] ?? 0));
  }

  get shares(): number[] {
    return normalise(this.counts);
  }

  /** For each class, whether it has less than an even share. Of two classes, that is the smaller. */
  get rare(): boolean[] {
    return this.shares.map((share) => share < 1 / this.counts.length);
  }

  save(): number[] {
    return this.counts;
  }

  restore(saved: Saved, { classCount }: Shape): void {
    this.counts = saved.numbers([0, classCount], COUNT);
  }
}

/**
 * Whether a chunk's rarer rows are mostly of classes that had hardly been seen before it. Its scores then show only
 * that the model knew no better, and say nothing about how to treat the scores to come.
 */
export function floodsNewClass(seen: readonly number[], classSizes: ArrayLike<number>): boolean {
  const commonest = seen.indexOf(Math.max(...seen));
  let balance = 0;
  for (let label = 0; label < classSizes.length; label++) {
    if (label !== commonest)
      balance += classSizes[label] > 1.5 * (seen[label] ?? 0) ? classSizes[label] : -classSizes[label];
  }
  return balance > 0;
}
