import type { Shape } from "../../features/batch.js";
import { log } from "../../math/exp-log.js";
import { type Saved, SHARE } from "../../storage/saved.js";
import type { Scores } from "../scoring/scores.js";

/** One filter follows bursts of a few rows, and one swings that last some dozens. */
export const RATES = [0.3, 0.03];
/** No class is ever ruled out. */
const FLOOR = 0.01;

/**
 * Follows the classes' current shares without labels, by online EM: each row's probabilities are corrected for the
 * shares estimated so far, and then move those shares.
 */
export class ShareTracker {
  private estimates: number[][] = RATES.map(() => []);

  /** `trainedOn` are the shares that the probabilities assume. */
  follow({ block, stride, classCount }: Scores, from: number, to: number, trainedOn: readonly number[]): void {
    const probabilities = block.view;
    const perBase = new Array<number>(classCount);
    const corrected = new Array<number>(classCount);
    for (let label = 0; label < classCount; label++) perBase[label] = 1 / ((trainedOn[label] ?? 0) + FLOOR);
    RATES.forEach((rate, filter) => {
      const shares = this.estimates[filter];
      while (shares.length < classCount) shares.push(trainedOn[shares.length] ?? 0);
      for (let row = from; row < to; row++) {
        let total = 1e-30;
        for (let label = 0; label < classCount; label++) {
          corrected[label] = probabilities[label * stride + row] * (shares[label] + FLOOR) * perBase[label];
          total += corrected[label];
        }
        const step = rate / total;
        // The constant keeps an absent class's share from turning denormal, and slow.
        for (let label = 0; label < classCount; label++)
          shares[label] += step * corrected[label] - rate * shares[label] + 1e-30;
      }
    });
  }

  /** For one filter, the log of each class's current share over its usual one. */
  shifts(filter: number, usual: readonly number[]): number[] {
    return this.estimates[filter].map((share, label) => log((share + FLOOR) / ((usual[label] ?? 0) + FLOOR)));
  }

  clear(): void {
    this.estimates = RATES.map(() => []);
  }

  save(): number[][] {
    return this.estimates;
  }

  restore(saved: Saved, { classCount }: Shape): void {
    this.estimates = saved.list(RATES.length).map((item) => item.numbers([0, classCount], SHARE));
  }
}
