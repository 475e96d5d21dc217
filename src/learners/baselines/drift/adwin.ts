import { sum } from "../../../math/arithmetic.js";
import { log } from "../../../math/exp-log.js";
import type { State } from "../../../storage/container.js";
import { COUNT, type Saved } from "../../../storage/saved.js";

const DELTA = 0.002;
const BUCKETS_PER_SIZE = 5;
const TEST_EVERY = 32;
/** Rows on each side of a cut. */
const LEAST_SIDE = 5;
const MAX_LEVELS = 50;

/**
 * A window of errors, each 0 or 1, that drops its older part when that differs from the rest: Bifet and Gavaldà,
 * "Learning from Time-Changing Data with Adaptive Windowing", SDM 2007.
 */
export class Adwin {
  width = 0;
  private errors = 0;
  private sinceTest = 0;
  /** Level n holds buckets of 2^n rows, oldest first, each as its number of errors. */
  private levels: number[][] = [];

  get mean(): number {
    return this.width === 0 ? 0 : this.errors / this.width;
  }

  /** Returns whether it found that the error has risen. */
  add(error: number): boolean {
    this.insert(error);
    if (++this.sinceTest < TEST_EVERY) return false;
    this.sinceTest = 0;
    const before = this.mean;
    while (this.hasCut()) this.dropOldest();
    return this.mean > before;
  }

  save(): State {
    return { sinceTest: this.sinceTest, levels: this.levels };
  }

  restore(saved: Saved): this {
    this.sinceTest = saved.at("sinceTest").integer(COUNT);
    this.levels = saved
      .at("levels")
      .list([0, MAX_LEVELS])
      .map((buckets, level) => buckets.list([1, BUCKETS_PER_SIZE]).map((bucket) => bucket.integer([0, 2 ** level])));
    this.width = sum(this.levels.map((buckets, level) => buckets.length * 2 ** level));
    this.errors = sum(this.levels.flat());
    return this;
  }

  private insert(error: number): void {
    const { levels } = this;
    this.width++;
    this.errors += error;
    for (let level = 0, bucket = error; ; level++) {
      levels[level] ??= [];
      if (levels[level].push(bucket) <= BUCKETS_PER_SIZE) return;
      bucket = sum(levels[level].splice(0, 2));
    }
  }

  /** Whether, at some bucket's end, the means of the two sides differ by more than ε_cut. */
  private hasCut(): boolean {
    const { levels, width, errors, mean } = this;
    const confidence = log((2 * log(width)) / DELTA);
    let olderRows = 0;
    let olderErrors = 0;
    for (let level = levels.length - 1, size = 2 ** level; level >= 0; level--, size /= 2) {
      for (const bucket of levels[level]) {
        olderRows += size;
        olderErrors += bucket;
        const newerRows = width - olderRows;
        if (Math.min(olderRows, newerRows) < LEAST_SIDE) continue;
        const spread = (1 / olderRows + 1 / newerRows) * confidence;
        const cut = Math.sqrt(2 * spread * mean * (1 - mean)) + (2 / 3) * spread;
        if (Math.abs(olderErrors / olderRows - (errors - olderErrors) / newerRows) > cut) return true;
      }
    }
    return false;
  }

  private dropOldest(): void {
    const top = this.levels.length - 1;
    this.width -= 2 ** top;
    this.errors -= this.levels[top].splice(0, 1)[0];
    if (this.levels[top].length === 0) this.levels.pop();
  }
}
