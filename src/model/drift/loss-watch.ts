import type { Batch } from "../../features/batch.js";
import type { Scores } from "../../learners/scoring/scores.js";
import type { State } from "../../storage/container.js";
import { FINITE, type Saved, SHARE } from "../../storage/saved.js";

const STANDARD_ERRORS = 5;
const LEAST_RISE = 0.02;
const LEVEL_RATE = 1 / 4;
const SWING_RATE = 1 / 16;
/** A change can take this many windows to show in full, and a new learner to steady. */
const SETTLING_WINDOWS = 3;
/** A longer chunk is sampled evenly. */
const MOST_ROWS = 2_000;

/** Looks for a rise in out-of-sample loss, (1 - p)² for the true class's share p: bounded, so no one row can alarm. */
export class LossWatch {
  /** Sums over the window being filled: of weights and their squares, and of weighted losses and squared losses. */
  private weight = 0;
  private weightSquares = 0;
  private total = 0;
  private squares = 0;
  /** Running means over earlier windows: of the loss, of its variance among rows, and of its squared rises. */
  private level = 0;
  private variance = 0;
  private swing = 0;
  private settling = SETTLING_WINDOWS;

  add(chunk: Batch, { block, stride, classCount }: Scores): void {
    const [scores, labels, weights] = [block.view, chunk.labels.view, chunk.weights.view];
    const step = Math.ceil(chunk.count / MOST_ROWS);
    let { weight, weightSquares, total, squares } = this;
    for (let row = 0; row < chunk.count; row += step) {
      let all = 0;
      for (let label = 0; label < classCount; label++) all += scores[label * stride + row];
      const miss = 1 - (scores[labels[row] * stride + row] / all || 0);
      const loss = miss * miss;
      const own = weights[row];
      weight += own;
      weightSquares += own * own;
      total += own * loss;
      squares += own * loss * loss;
    }
    this.weight = weight;
    this.weightSquares = weightSquares;
    this.total = total;
    this.squares = squares;
  }

  /** Ends the window, and returns whether its loss rose. */
  close(): boolean {
    const { weight } = this;
    if (weight === 0) return false;
    // Kish's effective sample size.
    const rows = (weight * weight) / this.weightSquares;
    const mean = this.total / weight;
    const variance = Math.max(0, this.squares / weight - mean * mean);
    this.weight = this.weightSquares = this.total = this.squares = 0;
    if (this.settling > 0) {
      // The level starts at its worst, so that an uneven recovery is no new rise.
      if (this.settling-- === SETTLING_WINDOWS || mean > this.level) [this.level, this.variance] = [mean, variance];
      return false;
    }
    const rise = mean - this.level;
    // Bursts of hard rows swing a real stream's loss by more than sampling would.
    const squaredError = Math.max((variance + this.variance) / 2 / rows, this.swing);
    const limit = STANDARD_ERRORS * Math.sqrt(squaredError) + LEAST_RISE;
    this.swing += SWING_RATE * (Math.min(Math.max(0, rise), limit) ** 2 - this.swing);
    this.level += LEVEL_RATE * rise;
    this.variance += LEVEL_RATE * (variance - this.variance);
    return rise > limit;
  }

  restart(): void {
    this.settling = SETTLING_WINDOWS;
  }

  save(): State {
    const { weight, weightSquares, total, squares, level, variance, swing, settling } = this;
    return { weight, weightSquares, total, squares, level, variance, swing, settling };
  }

  restore(saved: Saved): void {
    for (const sum of ["weight", "weightSquares"] as const) this[sum] = saved.at(sum).number([0, FINITE[1]]);
    for (const sum of ["total", "squares"] as const) this[sum] = saved.at(sum).number([0, this.weight]);
    for (const mean of ["level", "variance", "swing"] as const) this[mean] = saved.at(mean).number(SHARE);
    this.settling = saved.at("settling").integer([0, SETTLING_WINDOWS]);
  }
}
