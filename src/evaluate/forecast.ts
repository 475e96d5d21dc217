import type { Classes } from "../features/classes.js";
import type { Label, Prediction } from "../index.js";
import type { Answers } from "./runner.js";
import type { ScoreSheet } from "./score-sheet.js";

/** A model's classes at one moment. */
export interface ClassList {
  readonly labels: readonly Label[];
  readonly names: readonly string[];
  /** Their indices in the order of a prediction's keys, where names such as "0" come first. Sums follow it. */
  readonly order: readonly number[];
}

export function listClasses({ labels, names }: Classes): ClassList {
  const order = Object.values(Object.fromEntries(names.map((name, index) => [name, index])));
  return { labels: [...labels], names: [...names], order };
}

/** Predictions with no object for each. */
export class Forecast implements Answers {
  constructor(
    readonly classes: ClassList,
    /** Row after row. */
    readonly probabilities: Float64Array,
    /** Each row's label, by index. */
    readonly chosen: Int32Array,
  ) {}

  score(sheet: ScoreSheet, row: number, actual: Label): void {
    sheet.addForecast(actual, this, row);
  }

  prediction(row: number): Prediction {
    const { labels, names } = this.classes;
    const entries = names.map((name, index) => [name, this.probabilities[row * names.length + index]]);
    return { label: labels[this.chosen[row]] ?? null, probabilities: Object.fromEntries(entries) };
  }
}
