import { describe } from "../../features/refusal.js";
import type { Label, Prediction } from "../../index.js";
import type { Rows } from "../../streams/table.js";
import type { ScoreSheet, Scores } from "../score-sheet.js";

export interface EvaluationOptions {
  /** Rows in a chunk, for a learner of your own. Default 500. A `Classifier` has its own, which this may only repeat. */
  chunkSize?: number;
  /**
   * Holds each label back until this many more rows have been predicted. Default 0. For an `EventClassifier` it may be a
   * time in `s`, `m`, `h` or `d`, such as `"7d"`.
   */
  delay?: number | string;
  /** How many rows a day the daily metrics pick. Default 100. */
  topK?: number;
  /**
   * Called for each predicted row, in order; for an `EventClassifier`, from the first that is scored. `actual` is `null`
   * for a row with no label.
   */
  onPrediction?: (prediction: Prediction, actual: Label | null) => void;
}

export interface EvaluationResult extends Scores {
  learner: string;
  /** All rows evaluated, the first chunk's and the unlabelled ones included. */
  rows: number;
  unlabelled: number;
  /** The time spent in the model's methods. */
  seconds: number;
}

export interface ProtocolOptions extends Omit<EvaluationOptions, "chunkSize"> {
  /** Called for each scored row, with its position in the stream and its classes by their index in `sheet`. */
  onScored?: (position: number, actual: number, predicted: number | null) => void;
  /** Called for each predicted row, scored or not, with its time in Unix milliseconds if the model reads one. */
  onPredicted?: (position: number, time?: number) => void;
}

/** The work of an `Evaluation`, open to the report. It decides when a model sees each row and each label. */
export interface Protocol {
  readonly sheet: ScoreSheet;
  push(rows: Rows, labels: readonly (Label | null | undefined)[], weights?: ArrayLike<unknown>): void;
  finish(): void;
  result(): EvaluationResult;
}

export function rowDelay(delay: number | undefined): number {
  const rows = delay ?? 0;
  if (Number.isSafeInteger(rows) && rows >= 0) return rows;
  throw new TypeError(`option "delay" must be a whole number from 0 or a time such as "7d", not ${describe(delay)}`);
}

export function checkBatch(
  hasEnded: boolean,
  rows: Rows,
  labels: ArrayLike<unknown>,
  weights: ArrayLike<unknown> | undefined,
): void {
  if (hasEnded) throw new Error("the evaluation has ended, and takes no more rows");
  if (rows.length !== labels.length) throw new RangeError(`got ${rows.length} rows but ${labels.length} labels`);
  if (weights !== undefined && weights.length !== rows.length) {
    throw new RangeError(`got ${rows.length} rows but ${weights.length} weights`);
  }
}

export function knownLabel(label: Label | null | undefined): Label | null {
  return Number.isNaN(label) ? null : (label ?? null);
}
