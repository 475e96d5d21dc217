import { exp } from "../../../math/exp-log.js";
import type { Random } from "../../../math/random.js";

/** A Poisson(mean) weight for each row. If all come out zero they become one, so that there is something to learn. */
export function poissonWeights(count: number, mean: number, random: Random): Uint8Array {
  const chanceOfZero = exp(-mean);
  const weights = new Uint8Array(count);
  for (let row = 0; row < count; row++) {
    let chance = chanceOfZero;
    for (let left = random.fraction() - chance; left > 0; left -= chance) chance *= mean / ++weights[row];
  }
  return weights.some((weight) => weight > 0) ? weights : weights.fill(1);
}
