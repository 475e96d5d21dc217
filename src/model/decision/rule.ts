import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import type { ScoredChunk, ScoreHistogram } from "./score-histogram.js";

/** Turns probabilities, row after row, into classes. `positive` is a class's index, or -1 if it has not come yet. */
export interface Rule {
  /** The class of the row whose probabilities begin at `start`. */
  choose(probabilities: Float64Array, start: number, classCount: number, positive: number): number;
  /** The probability from which the positive class is chosen, or `null` if no one number decides that. */
  threshold(classCount: number, positive: number): number | null;
  /** Called on a rule that is set on a trained model, with the scores of recent labelled rows. */
  warmStart?(outcomes: ScoreHistogram, positive: number): void;
  update?(chunk: ScoredChunk, positive: number): void;
  save?(predictOnly: boolean): State;
  restore?(saved: Saved, classCount: number, predictOnly: boolean): void;
}

/** The most probable class other than `except`, the first of equals. */
function likeliest(probabilities: Float64Array, start: number, classCount: number, except: number): number {
  let best = except === 0 && classCount > 1 ? 1 : 0;
  for (let label = best + 1; label < classCount; label++) {
    if (label !== except && probabilities[start + label] > probabilities[start + best]) best = label;
  }
  return best;
}

export const argmax: Rule = {
  choose: (probabilities, start, classCount) => likeliest(probabilities, start, classCount, -1),
  threshold: (classCount) => (classCount === 2 ? 0.5 : null),
};

/** Chooses the positive class from a probability on, and below it the likeliest of the others. */
export class Cutoff implements Rule {
  constructor(private readonly least: number) {}

  choose(probabilities: Float64Array, start: number, classCount: number, positive: number): number {
    if (positive >= 0 && probabilities[start + positive] >= this.threshold(classCount, positive)) return positive;
    return likeliest(probabilities, start, classCount, positive);
  }

  threshold(_classCount: number, _positive: number): number {
    return this.least;
  }
}
