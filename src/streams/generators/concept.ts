import { log } from "../../math/exp-log.js";
import type { Random } from "../../math/random.js";

export type GeneratedRow = Record<string, number | string>;

/** Draws a row of the given class, as the concept stands at that position in the stream. */
export type Concept = (rare: boolean, position: number, random: Random) => GeneratedRow;

export interface ConceptSettings {
  /** Which of the generator's concepts, from 0. */
  readonly index: number;
  readonly features: number;
  /** Movement in 1,000 rows. */
  readonly speed: number;
  /** The concept's own numbers, so that it is the same whenever it returns. */
  readonly random: Random;
}

/** Six decimals keep files short. */
export function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}

/** The fields x1, x2, ... */
export function numberedFields(values: readonly number[]): GeneratedRow {
  const row: GeneratedRow = {};
  for (let index = 0; index < values.length; index++) row[`x${index + 1}`] = values[index];
  return row;
}

export function drawUntil<Drawn>(draw: () => Drawn, accept: (drawn: Drawn) => boolean): Drawn {
  for (;;) {
    const drawn = draw();
    if (accept(drawn)) return drawn;
  }
}

/** A standard normal number, by Marsaglia's polar method. */
export function normal(random: Random): number {
  for (;;) {
    const x = 2 * random.fraction() - 1;
    const y = 2 * random.fraction() - 1;
    const square = x * x + y * y;
    if (square > 0 && square < 1) return x * Math.sqrt((-2 * log(square)) / square);
  }
}
