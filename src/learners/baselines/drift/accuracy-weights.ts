import type { Batch } from "../../../features/batch.js";
import { normalise, sum } from "../../../math/arithmetic.js";
import type { Scores } from "../../scoring/scores.js";

/** MSEi: the mean of (1 - the probability given to the true class)². */
export function meanSquareError({ labels, count }: Batch, { block, stride }: Scores): number {
  const truth = labels.view;
  const scores = block.view;
  let total = 0;
  for (let row = 0; row < count; row++) {
    const miss = 1 - scores[truth[row] * stride + row];
    total += miss * miss;
  }
  return total / count;
}

/**
 * MSEr: the error of guessing by the classes' shares. A class that the chunk lacks counts as one row, which is the ε
 * of AUE: otherwise a chunk of one class would hand the whole vote to a model that knows no other.
 */
export function guessingError(classSizes: readonly number[]): number {
  return sum(normalise(classSizes.map((size) => Math.max(size, 1))).map((share) => share * (1 - share) * (1 - share)));
}

export function aweWeight(guessing: number, error: number): number {
  return Math.max(0, guessing - error);
}

export function aueWeight(guessing: number, error: number): number {
  // While the stream has had only one class, both errors are zero.
  return 1 / (guessing + error + 1e-9);
}
