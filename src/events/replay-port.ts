import type { Label } from "../features/row.js";
import type { Prediction } from "../model/predictor.js";

/** How long each label is held back. A `duration` is text such as `7d`, so that a caller needs no code to read it. */
export type LabelDelay = { readonly rows: number } | { readonly milliseconds: number } | { readonly duration: string };

export interface Replayed {
  readonly predictions: Prediction[];
  /** Each event's time in Unix milliseconds, if the model reads one. */
  readonly times: (number | undefined)[];
  /** How many of them, from the first, were scored before any label had come. */
  readonly beforeLabels: number;
}

/** Plays a labelled log to a model as it would have happened live: each label comes only after its delay. */
export interface LogReplay {
  /** A `RowError` counts rows from the start of the call, which has then changed nothing. */
  push(events: readonly unknown[], labels: readonly (Label | null)[], weights?: ArrayLike<unknown>): Replayed;
  /** Gives the labels that are still held back. */
  finish(): void;
}

/** Registered, since the ES module and CommonJS builds each have their own classes, and may be used together. */
export const START_REPLAY = Symbol.for("skewstream.startReplay");

export interface Replayable {
  [START_REPLAY](delay: LabelDelay): LogReplay;
}

/** Whether it is an `EventClassifier`. Asking so loads none of that class's code. */
export function isReplayable(model: unknown): model is Replayable {
  return typeof model === "object" && model !== null && START_REPLAY in model;
}
