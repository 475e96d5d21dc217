import type { Classes } from "../../features/classes.js";
import type { Label, Prediction } from "../../index.js";
import type { ClassList, PackedPredictions, ScoreSheet } from "../score-sheet.js";
import type { Answers } from "./runner.js";

export function listClasses({ labels, names }: Classes): ClassList {
  const order = Object.values(Object.fromEntries(names.map((name, index) => [name, index])));
  return { labels: [...labels], names: [...names], order };
}

export class Forecast implements Answers, PackedPredictions {
  constructor(
    readonly classes: ClassList,
    readonly probabilities: Float64Array,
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
