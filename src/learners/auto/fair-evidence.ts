import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import type { Floats } from "../../wasm/heap.js";
import { sequence } from "../parts/arithmetic.js";
import { exp, log } from "../parts/exp-log.js";
import type { Side } from "./sides.js";

/**
 * Sums over recent rows, as they would be had the classes come in their usual shares. Each side keeps its own means,
 * which fade only as more of that side comes, so the order of the classes does not matter.
 */
export class FairEvidence {
  /** By side, for a row of weight 1. */
  means: number[][];
  /** By side, how many fair chunks' worth it has seen, after fading. */
  private chunks = [0, 0];
  private fairWeights = [0, 0];

  /** `decay` is for each fair chunk. */
  constructor(
    size: number,
    private readonly decay: number,
  ) {
    this.means = [0, 1].map(() => sequence(size).fill(0));
  }

  /** It counts only as far as both sides have been seen. */
  get total(): number[] {
    const chunks = Math.min(...this.chunks);
    const [first, second] = this.fairWeights.map((weight) => chunks * weight);
    return this.means[0].map((mean, at) => first * mean + second * this.means[1][at]);
  }

  /** Of the rows that the total stands for. */
  get weight(): number {
    return Math.min(...this.chunks) * (this.fairWeights[0] + this.fairWeights[1]);
  }

  add(sides: readonly Side[], sumsOver: (rowWeights: Floats) => ArrayLike<number>): void {
    sides.forEach(({ rowWeights, weight, fairWeight }, side) => {
      this.fairWeights[side] = fairWeight;
      const kept = exp((weight / fairWeight) * log(this.decay));
      if (kept >= 1) return;
      const added = (1 - kept) / (1 - this.decay);
      this.chunks[side] = kept * this.chunks[side] + added;
      const [rate, sums, means] = [added / this.chunks[side], sumsOver(rowWeights), this.means[side]];
      for (let at = 0; at < means.length; at++) means[at] += rate * (sums[at] / weight - means[at]);
    });
  }

  forget(kept: number): void {
    this.chunks = this.chunks.map((chunks) => kept * chunks);
  }

  /** For when another class becomes the common one: both sides start from the mean of all rows. */
  pool(): void {
    const [first, second] = this.fairWeights;
    const mean = this.means[0].map((own, at) => (first * own + second * this.means[1][at]) / (first + second) || 0);
    this.means = [mean, [...mean]];
    this.chunks.fill(Math.min(...this.chunks));
  }

  save(): State {
    const { means, chunks, fairWeights } = this;
    return { means, chunks, fairWeights };
  }

  restore(saved: Saved): void {
    const sides = saved.at("means").list(2);
    this.means = sides.map((item) => item.numbers(this.means[0].length, [-1e15, 1e15]));
    this.chunks = saved.at("chunks").numbers(2, [0, 1.001 / (1 - this.decay)]);
    this.fairWeights = saved.at("fairWeights").numbers(2, [0, 1e6]);
  }
}
