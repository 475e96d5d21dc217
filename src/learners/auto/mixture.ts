import type { Batch } from "../../features/batch.js";
import { normalise, sequence, sum } from "../../math/arithmetic.js";
import { exp, log } from "../../math/exp-log.js";
import type { State } from "../../storage/container.js";
import { type Saved, SHARE } from "../../storage/saved.js";
import type { Scores } from "../scoring/scores.js";
import { errorProducts } from "../scoring/statistics.js";
import { type ChunkCoverage, Evidence } from "./evidence.js";

const MIXTURE_MEMORY = { chunks: 10, rareRows: 200 };
/** The pull toward the starting weights: a share of the best voter's loss, plus a row's worth. */
const RIDGE = 0.02;
const SWEEPS = 6;

/**
 * The convex weights with the least recent Brier loss. That loss is a quadratic in the weights, so one small matrix
 * holds all of its history, and a chunk counts by the size of its errors: an easy one changes nothing.
 * The weights are fitted together, so a weak voter gains weight if its errors differ from the others'.
 */
export class Mixture {
  weights: number[];
  /** Of the products of the voters' errors, followed by the loss of guessing by class shares. */
  readonly evidence: Evidence;

  /** `trust` is each voter's starting weight. */
  constructor(public trust: number[]) {
    this.weights = normalise(trust);
    this.evidence = new Evidence(trust.length ** 2 + 1, MIXTURE_MEMORY);
  }

  /** Returns whether there is new evidence to reweigh by. */
  review(forecasts: readonly Scores[], chunk: Batch, usualShares: readonly number[], coverage: ChunkCoverage): boolean {
    // Errors about a rarer class count for more. Two classes share their errors, so this matters only with more.
    const byClass = normalise(usualShares.map((share) => 1 / (share + 0.001))).map(
      (weight) => weight * usualShares.length,
    );
    const weights = chunk.classWeights();
    const total = sum(weights);
    const guessing = sum(
      usualShares.map((share, label) => byClass[label] * (total * share * share + weights[label] * (1 - 2 * share))),
    );
    return this.evidence.add([...errorProducts(forecasts, chunk, byClass), guessing], coverage);
  }

  reweigh(voting: readonly boolean[]): void {
    this.weights = this.solve(voting);
  }

  /** The recent Brier loss. */
  get loss(): number {
    return this.lossOf(this.weights);
  }

  /** How much lower that is than the loss of guessing. */
  get gain(): number {
    return Math.max(0, this.evidence.total[this.weights.length ** 2] - this.loss);
  }

  /** How much recent loss would rise without one voter, allowing for how few chunks it has voted on. */
  worth(voter: number, voting: readonly boolean[], chunks: number): number {
    const others = voting.map((votes, index) => votes && index !== voter);
    return (this.lossOf(this.solve(others)) - this.loss) / (1 - exp(chunks * log(this.evidence.decay)));
  }

  save(predictOnly: boolean): State {
    const { weights, trust, evidence } = this;
    return predictOnly ? { weights } : { weights, trust, evidence: evidence.save() };
  }

  restore(saved: Saved, voting: readonly boolean[], predictOnly: boolean): void {
    this.weights = saved.at("weights").numbers(voting.length, SHARE);
    saved.check(
      Math.abs(sum(this.weights) - 1) < 1e-9 && this.weights.every((weight, voter) => voting[voter] || weight === 0),
      "does not share a weight of 1 among the voters",
    );
    if (predictOnly) return;
    if (!saved.at("trust").isAbsent) this.trust = saved.at("trust").numbers(voting.length, [1e-4, 1]);
    this.evidence.restore(saved.at("evidence"));
  }

  private lossOf(weights: readonly number[]): number {
    const size = weights.length;
    const products = this.evidence.total;
    let loss = 0;
    for (let at = 0; at < size * size; at++) loss += products[at] * weights[at % size] * weights[Math.floor(at / size)];
    return loss;
  }

  /** Moves weight within one pair of voters at a time, each time by the amount that is exactly best. */
  private solve(voting: readonly boolean[]): number[] {
    const products = this.evidence.total;
    const size = voting.length;
    const voters = sequence(size).filter((voter) => voting[voter]);
    const start = normalise(this.trust.map((trust, voter) => (voting[voter] ? trust : 0)));
    const ridge = 1 + RIDGE * Math.abs(Math.min(...voters.map((voter) => products[voter * size + voter])));
    const weights = [...start];
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (const a of voters) {
        for (const b of voters) {
          if (b >= a) break;
          let slope = ridge * (weights[a] - start[a] - weights[b] + start[b]);
          for (const other of voters)
            slope += (products[a * size + other] - products[b * size + other]) * weights[other];
          const curvature =
            Math.abs(products[a * size + a] + products[b * size + b] - 2 * products[a * size + b]) + 2 * ridge;
          const moved = Math.max(-weights[a], Math.min(weights[b], -slope / curvature));
          weights[a] += moved;
          weights[b] -= moved;
        }
      }
    }
    return weights;
  }
}
