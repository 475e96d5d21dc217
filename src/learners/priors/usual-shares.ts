import type { Batch } from "../../features/batch.js";
import { normalise, sum } from "../../math/arithmetic.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";

const RARE_ROWS = 2_000;
const LEAST_KEPT = 0.98;

/**
 * The classes' shares over a stretch long enough to be a fair sample however the labels are batched: it holds
 * thousands of rare rows, and at least dozens of chunks.
 */
export class UsualShares {
  /** Faded rows by class, and their summed weights. */
  rows: number[] = [];
  weights: number[] = [];

  update(chunk: Batch): void {
    const kept = Math.max(LEAST_KEPT, 1 - (this.rareShare * chunk.count) / RARE_ROWS);
    this.rows = chunk.classSizes().map((size, label) => size + kept * (this.rows[label] ?? 0));
    this.weights = chunk.classWeights().map((weight, label) => weight + kept * (this.weights[label] ?? 0));
  }

  get shares(): number[] {
    return normalise(this.weights);
  }

  get commonest(): number {
    return this.weights.indexOf(Math.max(...this.weights));
  }

  /** The share of rows, whatever their weights, that are not of the class with the most. */
  get rareShare(): number {
    return 1 - Math.max(0, ...this.rows) / sum(this.rows) || 0;
  }

  /** Learners divide weights by it, so that only their ratios matter. */
  get meanWeight(): number {
    return sum(this.weights) / sum(this.rows) || 1;
  }

  save(): State {
    return { rows: this.rows, weights: this.weights };
  }

  restore(saved: Saved, classCount: number): void {
    this.rows = saved.at("rows").numbers(classCount, COUNT);
    this.weights = saved.at("weights").numbers(classCount, [0, 1e30]);
  }
}
