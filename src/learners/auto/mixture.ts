import type { State } from "../../storage/container.js";
import { type Saved, SHARE } from "../../storage/saved.js";
import { normalise, sequence } from "../parts/arithmetic.js";
import { exp, log } from "../parts/exp-log.js";
import { FairEvidence } from "./fair-evidence.js";

const DECAY = 0.9;
/** The pull toward the starting weights: a share of the best voter's loss, plus a row's worth. */
const RIDGE = 0.02;
const SWEEPS = 6;

/**
 * The convex weights with the least recent Brier loss. That loss is a quadratic in the weights, so one small matrix
 * holds all of its history, and a chunk counts by the size of its errors: an easy one changes nothing.
 */
export class Mixture {
  weights: number[];
  /** Of the products of the voters' errors. */
  readonly evidence: FairEvidence;
  /** Its total, when last reweighed. */
  private products: number[] = [];

  /** `trust` is each voter's starting weight. */
  constructor(public trust: number[]) {
    this.weights = normalise(trust);
    this.evidence = new FairEvidence(trust.length ** 2, DECAY);
  }

  reweigh(voting: readonly boolean[]): void {
    this.products = this.evidence.total;
    this.weights = this.solve(voting);
  }

  /** The recent Brier loss. */
  get loss(): number {
    return this.lossOf(this.weights);
  }

  /** How much recent loss would rise without one voter, allowing for how few chunks it has voted on. */
  worth(voter: number, voting: readonly boolean[], chunks: number): number {
    const others = voting.map((votes, index) => votes && index !== voter);
    return (this.lossOf(this.solve(others)) - this.loss) / (1 - exp(chunks * log(DECAY)));
  }

  save(predictOnly: boolean): State {
    const { weights, trust, evidence } = this;
    return predictOnly ? { weights } : { weights, trust, evidence: evidence.save() };
  }

  restore(saved: Saved, voting: readonly boolean[], predictOnly: boolean): void {
    this.weights = saved.at("weights").numbers(voting.length, SHARE);
    saved.check(
      this.weights.some((weight, voter) => voting[voter] && weight > 0.01),
      "gives no voter any weight",
    );
    if (predictOnly) return;
    if (!saved.at("trust").isAbsent) this.trust = saved.at("trust").numbers(voting.length, [1e-4, 1]);
    this.evidence.restore(saved.at("evidence"));
  }

  private lossOf(weights: readonly number[]): number {
    const size = weights.length;
    return this.products.reduce(
      (total, product, at) => total + product * weights[at % size] * weights[Math.floor(at / size)],
      0,
    );
  }

  /** Moves weight within one pair of voters at a time, each time by the amount that is exactly best. */
  private solve(voting: readonly boolean[]): number[] {
    const { products } = this;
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
