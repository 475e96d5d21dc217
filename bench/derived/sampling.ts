import type { Random } from "../../src/math/random.js";
import { normal } from "../../src/streams/generators/concept.js";
import { vectorOf } from "../../src/streams/generators/vectors.js";

export function normals(length: number, deviation: number, random: Random): number[] {
  return vectorOf(length, () => deviation * normal(random));
}

/** The next value of an AR(1) series whose values are standard normal. */
export function autoregress(last: number, correlation: number, random: Random): number {
  return correlation * last + Math.sqrt(1 - correlation ** 2) * normal(random);
}

/** From 0, the most common, to `levels` - 1, with shares that fall roughly as 1 / rank. */
export function zipf(levels: number, random: Random): number {
  return Math.floor((levels + 1) ** random.fraction()) - 1;
}

/** As an instrument or a form would record it. */
export function recorded(value: number, decimals: number): number {
  return Math.round(value * 10 ** decimals) / 10 ** decimals;
}

/** Noise that makes the chance of passing a cut-off a logistic function of the score. */
export function logisticNoise(random: Random): number {
  const fraction = random.fraction() + 2 ** -33;
  return Math.log(fraction / (1 - fraction));
}

/** Gives `rare` to that share of the rows with the highest risks. */
export function labelHighest(risks: readonly number[], share: number, rare: string, common: string): string[] {
  const cutoff = Float64Array.from(risks).sort()[Math.floor(risks.length * (1 - share))];
  return risks.map((risk) => (risk >= cutoff ? rare : common));
}
