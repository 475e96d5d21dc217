import { describe } from "../features/refusal.js";
import type { Label } from "../features/row.js";
import { DailyTop } from "./daily-top.js";
import { Ranking } from "./ranking.js";
import { Tally } from "./tally.js";

/** A metric is `null` where it is undefined, such as ROC AUC when all rows are of one class. */
export interface Metrics {
  accuracy: number | null;
  kappa: number | null;
  gMean: number | null;
  precision: number | null;
  recall: number | null;
  f1: number | null;
  rocAuc: number | null;
  averagePrecision: number | null;
  logLoss: number | null;
  brier: number | null;
  meanChunkAccuracy: number | null;
  meanChunkKappa: number | null;
  /** The share of rows predicted as the positive class, or with more than two classes as any but the commonest. */
  flaggedShare: number | null;
  /** Of each UTC day's `topK` rows most likely to be positive, the share that are. `null` if rows have no times. */
  dailyPrecision: number | null;
  /** The share of positive rows that are among their day's `topK`. `null` if rows have no times. */
  dailyRecall: number | null;
}

export interface Scores {
  /** The number of rows scored. */
  scored: number;
  /** The scored rows, counted by actual class. */
  classes: Record<string, number>;
  /**
   * The class that precision, recall, F1 and the two areas describe; `null` where they are means over classes,
   * or where all rows are of one class and none was named.
   */
  positive: string | null;
  metrics: Metrics;
}

export interface ScoredClass {
  readonly name: string;
  readonly index: number;
  readonly ranking: Ranking;
}

/** A model's classes at one moment. */
export interface ClassList {
  readonly labels: readonly Label[];
  readonly names: readonly string[];
  /** Their indices in the order of a prediction's keys, where names such as "0" come first. Sums follow it. */
  readonly order: readonly number[];
}

/** Predictions with no object for each. */
export interface PackedPredictions {
  readonly classes: ClassList;
  /** Row after row. */
  readonly probabilities: Float64Array;
  /** Each row's label, by index. */
  readonly chosen: Int32Array;
}

type RowListener = (actual: number, predicted: number | null) => void;
type Probabilities = Readonly<Record<string, number>>;

/** A class with fewer rows has too noisy an area to count as much as the others in a mean. */
export const MIN_RANKED_ROWS = 20;
/** Other tools sum probabilities in single precision, which can land just above 1. */
const MAX_PROBABILITY = 1 + 1e-6;
const DEFAULT_TOP_K = 100;

/** The counts and scores behind a `Scorer`, with what an evaluation and its report need besides. */
export class ScoreSheet {
  private readonly namedPositive: string | undefined;
  private readonly classes = new Map<string, ScoredClass>();
  readonly pooled = new Tally();
  private readonly daily: DailyTop;
  private chunk = new Tally();
  private readonly chunkAccuracies: number[] = [];
  private readonly chunkKappas: number[] = [];
  private logLossSum = 0;
  private squaredErrorSum = 0;
  private sawProbabilities = false;
  private sawBareLabel = false;
  // The row being added. Rows nearly always list their classes in one order, so the last row's save the look-ups.
  private readonly rowClasses: ScoredClass[] = [];
  private readonly rowScores: number[] = [];
  /** The list that `rowClasses` stands for, if the last row was of a forecast, and its classes by their index there. */
  private listed: ClassList | undefined;
  private listedClasses: ScoredClass[] = [];
  /** No property, so that a copy for another thread goes without it. */
  readonly #onRow: RowListener | undefined;

  /** `onRow` gets each row's classes by index. `topK` is how many rows a day the daily metrics pick. */
  constructor(
    positive: Label | undefined,
    onRow?: RowListener,
    readonly topK: number = DEFAULT_TOP_K,
  ) {
    if (!Number.isSafeInteger(topK) || topK < 1) {
      throw new TypeError(`option "topK" must be a whole number from 1, not ${describe(topK)}`);
    }
    this.#onRow = onRow;
    this.daily = new DailyTop(topK);
    this.namedPositive = positive?.toString();
  }

  /** `names` are the keys of `probabilities`: listing keys such as "0" is slow, so rows that share them share a list. */
  add(actual: Label, label: Label | null, probabilities: Probabilities, names: readonly string[], time?: number): void {
    if (actual === null || actual === undefined) throw new TypeError("a row with no actual label cannot be scored");
    if (time !== undefined && !Number.isFinite(time)) {
      throw new TypeError(`a row's time must be a number of Unix milliseconds, not ${describe(time)}`);
    }
    const count = this.readRow(probabilities, names);
    if (count === 0 && label !== null) this.sawBareLabel = true;
    const truth = this.classNamed(String(actual));
    this.countRow(truth, label === null ? null : this.classNamed(String(label)).index, count, time);
  }

  /** As `add` would take that row's prediction. */
  addForecast(actual: Label, { classes, probabilities, chosen }: PackedPredictions, row: number): void {
    const { names, order } = classes;
    const count = order.length;
    for (let k = 0; k < count; k++) {
      this.rowScores[k] = checkProbability(probabilities[row * count + order[k]], names[order[k]]);
    }
    if (this.listed !== classes) {
      for (let k = 0; k < count; k++) this.rowClasses[k] = this.classNamed(names[order[k]]);
      this.listedClasses = names.map((name) => this.classNamed(name));
      this.listed = classes;
    }
    const truth = this.classNamed(typeof actual === "string" ? actual : String(actual));
    this.countRow(truth, count === 0 ? null : this.listedClasses[chosen[row]].index, count, undefined);
  }

  /** The row's `count` probabilities are in `rowScores`. */
  private countRow(truth: ScoredClass, predicted: number | null, count: number, time: number | undefined): void {
    if (count > 0) this.sawProbabilities = true;
    this.pooled.add(truth.index, predicted);
    this.chunk.add(truth.index, predicted);
    this.#onRow?.(truth.index, predicted);
    if (time !== undefined) this.addToDay(time, truth, count);

    let truthScore = 0;
    for (let k = 0; k < count; k++) {
      const score = this.rowScores[k];
      const isTruth = this.rowClasses[k] === truth;
      this.rowClasses[k].ranking.add(score, isTruth);
      if (isTruth) truthScore = score;
      else this.squaredErrorSum += score * score;
    }
    this.squaredErrorSum += (1 - truthScore) ** 2;
    // Clipped as in scikit-learn, so that one confident mistake does not make the loss infinite.
    this.logLossSum -= Math.log(Math.min(Math.max(truthScore, Number.EPSILON), 1 - Number.EPSILON));
  }

  endChunk(): void {
    this.chunkAccuracies.push(this.chunk.accuracy());
    this.chunkKappas.push(this.chunk.kappa());
    this.chunk = new Tally();
  }

  /** The classes that have rows, rarest first. */
  present(): ScoredClass[] {
    const rowsOf = ({ index }: ScoredClass) => this.pooled.rowsOf(index);
    return [...this.classes.values()]
      .filter((each) => rowsOf(each) > 0)
      .sort((a, b) => rowsOf(a) - rowsOf(b) || (a.name < b.name ? -1 : 1));
  }

  /** The class of this name, or with `null` those whose areas count in a mean. None, with nothing to rank. */
  ranked(name: string | null): ScoredClass[] {
    const present = this.present();
    if (!this.hasProbabilities || present.length < 2) return [];
    return present.filter((each) =>
      name === null ? this.pooled.rowsOf(each.index) >= MIN_RANKED_ROWS : each.name === name,
    );
  }

  /** A figure from only the rows that have them would not compare with another learner's. */
  private get hasProbabilities(): boolean {
    return this.sawProbabilities && !this.sawBareLabel;
  }

  result(): Scores {
    const { pooled, hasProbabilities } = this;
    const rowsOf = ({ index }: ScoredClass) => pooled.rowsOf(index);
    const present = this.present();
    const binary = present.length <= 2;
    // A lone class is not the rarer, and no prediction of it can be a false alarm.
    const isContested = present.length > 1;
    const positive = binary ? (this.namedPositive ?? (isContested ? present[0].name : null)) : null;
    const described = binary ? present.filter(({ name }) => name === positive) : present;
    const areas = this.ranked(positive).map((each) => each.ranking.areas(rowsOf(each), pooled.rows - rowsOf(each)));
    const meanLogRecall = mean(present.map(({ index }) => Math.log(pooled.recall(index))));
    const dailyClass = this.dailyClass();
    const daily = dailyClass && this.daily.rates(dailyClass.index);

    return {
      scored: pooled.rows,
      classes: Object.fromEntries(present.map((each) => [each.name, rowsOf(each)])),
      positive,
      metrics: {
        accuracy: defined(pooled.accuracy()),
        kappa: defined(pooled.kappa()),
        gMean: meanLogRecall === null || !isContested ? null : Math.exp(meanLogRecall),
        precision: isContested ? mean(described.map(({ index }) => pooled.precision(index))) : null,
        recall: mean(described.map(({ index }) => pooled.recall(index))),
        f1: isContested ? mean(described.map(({ index }) => pooled.f1(index))) : null,
        rocAuc: mean(areas.map((area) => area.rocAuc)),
        averagePrecision: mean(areas.map((area) => area.averagePrecision)),
        logLoss: hasProbabilities ? this.logLossSum / pooled.rows : null,
        // Two classes have the same error, and by convention it is counted once.
        brier: hasProbabilities ? this.squaredErrorSum / pooled.rows / (binary ? 2 : 1) : null,
        meanChunkAccuracy: mean([...this.chunkAccuracies, this.chunk.accuracy()]),
        meanChunkKappa: mean([...this.chunkKappas, this.chunk.kappa()]),
        flaggedShare: defined(this.flaggedRows(positive, present.at(-1)) / pooled.rows),
        dailyPrecision: daily ? defined(daily.precision) : null,
        dailyRecall: daily ? defined(daily.recall) : null,
      },
    };
  }

  /** The class by whose probability each day's rows are picked. */
  dailyClass(): ScoredClass | undefined {
    const present = this.hasProbabilities ? this.present() : [];
    if (this.namedPositive !== undefined) return present.find(({ name }) => name === this.namedPositive);
    return present.length > 1 ? present[0] : undefined;
  }

  private flaggedRows(positive: string | null, commonest: ScoredClass | undefined): number {
    return [...this.classes.values()]
      .filter((each) => (positive === null ? each !== commonest : each.name === positive))
      .reduce((sum, { index }) => sum + this.pooled.predictionsOf(index), 0);
  }

  private addToDay(time: number, truth: ScoredClass, count: number): void {
    const day = this.daily.dayAt(time);
    day.addRow(truth.index);
    for (let k = 0; k < count; k++) {
      const each = this.rowClasses[k];
      // With none named, any class may end up the rarest.
      if (this.namedPositive !== undefined && each.name !== this.namedPositive) continue;
      day.topOf(each.index).add(this.rowScores[k], each === truth);
    }
  }

  /** Checks the whole row before any of it is counted, so that a refused row leaves the scores as they were. */
  private readRow(probabilities: Probabilities, names: readonly string[]): number {
    this.listed = undefined;
    let count = 0;
    for (const name of names) {
      const score = checkProbability(probabilities[name], name);
      if (this.rowClasses[count]?.name !== name) this.rowClasses[count] = this.classNamed(name);
      this.rowScores[count++] = score;
    }
    return count;
  }

  private classNamed(name: string): ScoredClass {
    let found = this.classes.get(name);
    if (!found) {
      found = { name, index: this.classes.size, ranking: new Ranking() };
      this.classes.set(name, found);
    }
    return found;
  }
}

export function isProbability(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= MAX_PROBABILITY;
}

function checkProbability(score: number, name: string): number {
  if (isProbability(score)) return score;
  throw new RangeError(`the probability of ${JSON.stringify(name)} must be a number from 0 to 1, not ${score}`);
}

function defined(value: number): number | null {
  return Number.isNaN(value) ? null : value;
}

/** Skips the values that are 0/0. */
export function mean(values: readonly number[]): number | null {
  const known = values.filter((value) => !Number.isNaN(value));
  return defined(known.reduce((sum, value) => sum + value, 0) / known.length);
}
