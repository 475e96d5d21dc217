import type { Stream } from "../suite.js";

/** A driver's last arguments, each `name` or `name=value`. */
export type Settings = readonly string[];

export interface Search {
  /** The first candidate is the peer's defaults. */
  candidates(kind: Stream["kind"]): Settings[];
  /** The candidates are compared on this many chunks from the stream's start. */
  chunks(kind: Stream["kind"], classes: number): number;
}

/** Every way to take one choice from each axis. */
function grid(...axes: readonly (readonly Settings[])[]): Settings[] {
  return axes.reduce<Settings[]>((all, axis) => all.flatMap((some) => axis.map((more) => [...some, ...more])), [[]]);
}

const WEIGHTS = [[], ["balanced"]];
const WINDOWS = [[], ["window=2"]];

/** A refit costs ten times as much on raw text, and once more for each class. */
function refitChunks(kind: Stream["kind"], classes: number): number {
  if (classes > 50) return 5;
  return kind === "text" || classes > 2 ? 15 : 100;
}

export const LIGHTGBM_SEARCH: Search = {
  candidates: () => grid([[], ["small"]], WEIGHTS, WINDOWS),
  chunks: refitChunks,
};

export const LOGISTIC_SEARCH: Search = {
  candidates: () => grid([[], ["C=100"]], WEIGHTS, WINDOWS),
  chunks: refitChunks,
};

/** The default, a higher rate, a rate that never decays, and coin betting, which needs none. */
const VW_UPDATES = [[], ["--learning_rate=5"], ["--learning_rate=0.1", "--power_t=0"], ["--coin"]];

/** Word vectors have no order, and too many pairs. */
const VW_PAIRS: Record<Stream["kind"], Settings[]> = {
  table: [[], ["--quadratic=::"]],
  words: [[]],
  text: [[], ["--ngram=2", "--bit_precision=22"]],
};

export const VW_SEARCH: Search = {
  candidates: (kind) => grid(VW_PAIRS[kind], VW_UPDATES),
  chunks: (kind, classes) => (kind === "text" || classes > 2 ? 15 : 100),
};
