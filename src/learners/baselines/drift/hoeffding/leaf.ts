import { sum } from "../../../../math/arithmetic.js";
import { log } from "../../../../math/exp-log.js";
import type { State } from "../../../../storage/container.js";
import { COUNT, FINITE, type Range, type Saved } from "../../../../storage/saved.js";
import type { Arena } from "../../../../wasm/heap.js";
import type { Vectors } from "../bases/feature-space.js";
import { CELL, FeatureStatistics, LEAST_VARIANCE, MEAN, Pooled, VARIANCE } from "./feature-statistics.js";
import { chooseSplit, type Split } from "./splitting.js";

/** The weight that a leaf takes in between attempts to split. */
const GRACE = 200;
/** Each class borrows this many rows' worth of all classes' statistics. */
const SMOOTHING_ROWS = 1;
/** Keeps the prior of a class that the leaf has not met above zero. */
const PRIOR_ROWS = 0.01;
/** Past this, weights are halved, so that f32 cells still register a row. */
const MOST_WEIGHT = 2 ** 22;
const WEIGHT: Range = [0, 1e9];
/** A running product is folded into its logarithm before it can leave this range. */
const LARGE = 1e100;

const pooled = new Pooled();

/** An adaptive naive Bayes leaf: it answers by naive Bayes unless its majority class has been right more often. */
export class Leaf {
  /** Each class's weight since the leaf was made. */
  private seen: number[] = [];
  private sinceAttempt = 0;
  /** The weight of the rows that naive Bayes got right, less those that the majority class did. */
  private bayesLead = 0;
  /** Derived: each class's log prior, and its log likelihood of a row of zeros. */
  private logs: { priors: number[]; zeros: number[] } | undefined;
  readonly statistics: FeatureStatistics;

  constructor(
    arena: Arena,
    /** Each class's weight on this side of the parent's split. */
    private inherited: number[] = [],
  ) {
    this.statistics = new FeatureStatistics(arena);
  }

  extend(featureCount: number, classCount: number): this {
    this.statistics.extend(featureCount, CELL * classCount);
    while (this.seen.length < classCount) this.seen.push(0);
    while (this.inherited.length < classCount) this.inherited.push(0);
    this.logs = undefined;
    return this;
  }

  /** Credits whichever of its two ways to answer gets a row right that it has not yet learned. */
  judge(vectors: Vectors, row: number, label: number, weight: number, out: Float64Array): void {
    const { priors } = this.currentLogs();
    this.bayes(vectors, row, out);
    this.bayesLead += weight * (Number(isHighest(out, label)) - Number(isHighest(priors, label)));
  }

  /** Returns the split that it should now give way to, if any. */
  learn(
    { starts, features, values }: Vectors,
    row: number,
    label: number,
    weight: number,
    mayGrow: boolean,
  ): Split | undefined {
    const { statistics } = this;
    const cells = statistics.block.view;
    for (let at = starts[row]; at < starts[row + 1]; at += 2)
      statistics.add(features[at], label, values[at], weight, cells);
    this.seen[label] += weight;
    this.logs = undefined;
    this.sinceAttempt += weight;
    if (this.sinceAttempt < GRACE) return undefined;
    this.sinceAttempt = 0;
    if (sum(this.seen) > MOST_WEIGHT) {
      statistics.halveWeights();
      this.seen = this.seen.map((own) => own / 2);
    }
    return mayGrow ? chooseSplit(statistics, this.seen) : undefined;
  }

  /** Each class's weight on the side of a split that `low` leaves. */
  beyond(low: readonly number[]): number[] {
    return this.seen.map((own, label) => Math.max(0, own - low[label]));
  }

  /** Sets `out` to each class's log score. */
  score(vectors: Vectors, row: number, out: Float64Array): void {
    if (this.bayesLead >= 0) this.bayes(vectors, row, out);
    else out.set(this.currentLogs().priors);
  }

  save(): State {
    const { seen, inherited, sinceAttempt, bayesLead } = this;
    return { seen, inherited, sinceAttempt, bayesLead, statistics: this.statistics.save() };
  }

  restore(saved: Saved, featureCount: number, classCount: number): this {
    this.seen = saved.at("seen").numbers(classCount, WEIGHT);
    this.inherited = saved.at("inherited").numbers(classCount, WEIGHT);
    this.sinceAttempt = saved.at("sinceAttempt").integer(COUNT);
    this.bayesLead = saved.at("bayesLead").number(FINITE);
    const cells = CELL * classCount;
    this.statistics.restore(saved.at("statistics"), [featureCount, featureCount], [cells, cells]);
    saved.check(this.statistics.isSound, "has a negative weight or variance");
    return this;
  }

  /** Starts from a row of zeros and corrects for each feature that is not, so a row costs only its entries. */
  private bayes({ starts, features, values }: Vectors, row: number, out: Float64Array): void {
    const { seen } = this;
    const { priors, zeros } = this.currentLogs();
    const { lanes, block } = this.statistics;
    const cells = block.view;
    const perRow = 1 / (sum(seen) + 1);
    const products = startProducts(seen.length);
    for (let label = 0; label < seen.length; label++) out[label] = priors[label] + zeros[label];
    for (let entry = starts[row], end = starts[row + 1]; entry < end; entry += 2) {
      const first = features[entry] * lanes;
      const { weight, mean, variance } = pooled.of(cells, first, seen.length);
      if (weight === 0) continue;
      const borrowed = borrowedPresence(weight, perRow);
      for (let label = 0, at = first; label < seen.length; label++, at += CELL) {
        let factor = (cells[at] + borrowed) / absence(seen[label], cells[at], borrowed);
        if (variance >= LEAST_VARIANCE) {
          const rate = SMOOTHING_ROWS / (cells[at] + SMOOTHING_ROWS);
          const offset = values[entry] - (cells[at + MEAN] + rate * (mean - cells[at + MEAN]));
          const precision = 1 / ((1 - rate) * cells[at + VARIANCE] + rate * variance);
          out[label] -= (offset * offset * precision) / 2;
          factor *= Math.sqrt(precision);
        }
        multiply(products, label, factor, out);
      }
    }
    for (let label = 0; label < seen.length; label++) out[label] += log(products[label]);
  }

  private currentLogs(): { priors: number[]; zeros: number[] } {
    this.logs ??= {
      priors: this.seen.map((own, label) => log(own + this.inherited[label] + PRIOR_ROWS)),
      zeros: this.zeroLikelihoods(),
    };
    return this.logs;
  }

  private zeroLikelihoods(): number[] {
    const { seen } = this;
    const { lanes, block, rowCount } = this.statistics;
    const cells = block.view;
    const perRow = 1 / (sum(seen) + 1);
    const products = startProducts(seen.length);
    const logs = new Float64Array(seen.length);
    for (let first = 0; first < rowCount * lanes; first += lanes) {
      const { weight } = pooled.of(cells, first, seen.length);
      if (weight === 0) continue;
      const borrowed = borrowedPresence(weight, perRow);
      for (let label = 0, at = first; label < seen.length; label++, at += CELL) {
        multiply(products, label, absence(seen[label], cells[at], borrowed) / (seen[label] + SMOOTHING_ROWS), logs);
      }
    }
    return seen.map((_, label) => logs[label] + log(products[label]));
  }
}

/** The part of the borrowed rows in which a feature is not zero. */
function borrowedPresence(presentWeight: number, perRow: number): number {
  return SMOOTHING_ROWS * Math.min((presentWeight + 0.5) * perRow, 1 - 1e-9);
}

/** The weight of a class's rows, borrowed ones included, in which a feature is zero. */
function absence(classWeight: number, presentWeight: number, borrowed: number): number {
  return Math.max(0, classWeight - presentWeight) + SMOOTHING_ROWS - borrowed;
}

let runningProducts = new Float64Array(2);

function startProducts(classCount: number): Float64Array {
  if (runningProducts.length < classCount) runningProducts = new Float64Array(classCount);
  for (let label = 0; label < classCount; label++) runningProducts[label] = 1;
  return runningProducts;
}

/** Multiplying is far quicker than adding logarithms. */
function multiply(products: Float64Array, label: number, factor: number, logs: Float64Array): void {
  products[label] *= factor;
  if (products[label] < LARGE && products[label] > 1 / LARGE) return;
  logs[label] += log(products[label]);
  products[label] = 1;
}

function isHighest(scores: ArrayLike<number>, label: number): boolean {
  for (let other = 0; other < scores.length; other++) if (scores[other] > scores[label]) return false;
  return true;
}
