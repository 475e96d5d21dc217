import { type Label, type Row, RowError } from "../../features/row.js";
import {
  type Failure,
  type FeedbackRequest,
  type FeedbackSettings,
  type Id,
  type LearnRequest,
  ServiceError,
} from "../service.js";

/** Rows that a replica has predicted. The lists go together. */
export interface Scores {
  readonly rows: readonly Row[];
  /** A row without one is only observed, and joins history. */
  readonly ids: readonly (Id | null)[];
  readonly predicted: readonly (Label | null)[];
  readonly standsFor?: readonly number[];
  /** Each row's history as it was scored, in base64, under the model that was installed at `since`. */
  readonly codes?: readonly string[];
  readonly since?: number;
  /** In Unix milliseconds, as are all times here. */
  readonly time?: number;
}

/** A waiting row as format 1 stored it. */
export type RecalledRow = readonly [id: string, time: number, predicted: Label | null, row: Row];

/** An entry of a model's log. */
export type Command =
  | ({ readonly type: "learn" } & LearnRequest)
  | ({ readonly type: "feedback" } & FeedbackRequest)
  | ({ readonly type: "remember" } & Scores)
  | { readonly type: "expire"; readonly time: number }
  | { readonly type: "create"; readonly options: Record<string, unknown>; readonly feedback?: FeedbackSettings }
  | { readonly type: "install"; readonly save: Uint8Array; readonly undoAfter?: number }
  | { readonly type: "decide"; readonly decision: unknown }
  | { readonly type: "keep" }
  | { readonly type: "recall"; readonly learned: readonly string[]; readonly waiting: readonly RecalledRow[] };

/** What came of a command. Ids are given by their places in it. */
export interface Outcome {
  readonly error?: { failure: Failure; message: string; row?: number; field?: string };
  readonly created?: boolean;
  readonly duplicates?: number[];
  readonly unknown?: number[];
  readonly corrected?: number[];
}

/** These are rare, and their callers wait until the result is stored. */
export function isAdministration({ type }: { readonly type: string }): boolean {
  return ["create", "install", "delete", "decide", "keep"].includes(type);
}

export function rowCountOf(command: Command): number {
  return "labels" in command ? command.labels.length : "rows" in command ? command.rows.length : 0;
}

/** Any other error is ours, and not the command's. */
export function refusalOf(error: unknown): Outcome {
  if (error instanceof RowError) {
    return { error: { failure: "invalid", message: error.reason, row: error.row, field: error.field } };
  }
  if (error instanceof ServiceError) return { error: { failure: error.failure, message: error.message } };
  throw error;
}

export function unlessRefused<Result extends Outcome>(outcome: Result): Result {
  if (outcome.error === undefined) return outcome;
  const { failure, message, row, field } = outcome.error;
  throw row === undefined ? new ServiceError(failure, message) : new RowError(message, row, field);
}
