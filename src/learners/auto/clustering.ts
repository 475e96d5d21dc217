import type { Saved } from "../../storage/saved.js";
import type { Scores } from "../parts/scores.js";

/** A row is compared with the last dozen or so, and both with a level that follows what moves over hours. */
const NEAR_RATE = 0.1;
const LEVEL_RATE = 0.002;
/** The sums fade by this at each chunk. */
const DECAY = 0.995;
/** A covariance below this share of the variance may be chance. */
const BY_CHANCE = 0.02;

/** How much one class's probability runs on from row to row. A model's bias does not show in it. */
export class Clustering {
  private near = 0;
  private level = 0;
  private covariance = 0;
  private variance = 0;
  private rows = 0;

  follow({ block, stride, count }: Scores, label: number): void {
    const probabilities = block.view;
    let { near, level, covariance, variance, rows } = this;
    for (let at = label * stride, end = at + count; at < end; at++) {
      const probability = probabilities[at];
      const rate = 1 / ++rows;
      level += Math.max(rate, LEVEL_RATE) * (probability - level);
      covariance += (probability - level) * (near - level);
      variance += (probability - level) ** 2;
      near += Math.max(rate, NEAR_RATE) * (probability - near);
    }
    Object.assign(this, { near, level, covariance, variance, rows });
  }

  /** The covariance of a row with those just before it. It is NaN before the first row. */
  get strength(): number {
    return (Math.max(0, this.covariance) + BY_CHANCE * this.variance) / this.rows;
  }

  fade(): void {
    this.covariance *= DECAY;
    this.variance *= DECAY;
    this.rows *= DECAY;
  }

  save(): number[] {
    return [this.near, this.level, this.covariance, this.variance, this.rows];
  }

  restore(saved: Saved): void {
    [this.near, this.level, this.covariance, this.variance, this.rows] = saved.numbers(5, [-1e30, 1e30]);
    saved.check(this.rows >= 0 && this.variance >= 0, "is negative");
  }
}
