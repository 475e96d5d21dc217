import { sum } from "../../../math/arithmetic.js";
import { exp, log } from "../../../math/exp-log.js";
import type { State } from "../../../storage/container.js";
import { COUNT, type Saved } from "../../../storage/saved.js";
import type { Scores } from "../../scoring/scores.js";
import type { LearnppNieOptions } from "./options.js";

/** No errors at all would earn an infinite weight. */
const LEAST_ERROR = 0.01;

/** The mean of each class's share of misses, over the classes that have rows. */
export function perClassError(scores: Pick<Scores, "best">, rowsByClass: readonly (readonly number[])[]): number {
  const errors = rowsByClass.flatMap((rows, label) =>
    rows.length === 0 ? [] : [rows.filter((row) => scores.best(row) !== label).length / rows.length],
  );
  return sum(errors) / errors.length;
}

/** A sub-ensemble's errors on every chunk since its own, averaged so that the later ones count most. */
export class TrackRecord {
  /** Chunks scored, its own included. */
  chunks = 0;
  /** The weighted mean of error / (1 - error). */
  private odds = 1;
  private totalEmphasis = 0;

  /** Zero for one that has never done better than chance. */
  get weight(): number {
    return log(1 / this.odds);
  }

  add(error: number, { ageSlope, ageMidpoint }: Pick<LearnppNieOptions, "ageSlope" | "ageMidpoint">): void {
    // An error over a half would earn a negative weight.
    const bounded = Math.min(Math.max(error, LEAST_ERROR), 0.5);
    // Past 40 the sigmoid is 1 to the last bit.
    const emphasis = 1 / (1 + exp(-Math.min(40, ageSlope * (this.chunks - ageMidpoint))));
    this.chunks++;
    this.totalEmphasis += emphasis;
    const share = emphasis / this.totalEmphasis;
    // The bounds undo only rounding.
    this.odds = Math.min(1, Math.max(LEAST_ERROR, (1 - share) * this.odds + (share * bounded) / (1 - bounded)));
  }

  save(): State {
    const { chunks, odds, totalEmphasis } = this;
    return { chunks, odds, totalEmphasis };
  }

  restore(saved: Saved): this {
    this.chunks = saved.at("chunks").integer([1, COUNT[1]]);
    this.odds = saved.at("odds").number([LEAST_ERROR, 1]);
    this.totalEmphasis = saved.at("totalEmphasis").number([0, this.chunks]);
    return this;
  }
}
