import { describe } from "../features/refusal.js";
import type { Label } from "../index.js";
import type { Rows } from "../streams/table.js";
import type { EvaluationOptions, EvaluationResult } from "./evaluation.js";
import type { ScoreSheet } from "./score-sheet.js";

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
