import { exp } from "../../math/exp-log.js";
import type { Random } from "../../math/random.js";

/** Beyond this, the sigmoid is nearer to 0 or 1 than two random fractions are to each other. */
const SATURATED = 40;

/** The chance that a row follows the new concept: 1 / (1 + e^(-4 (row - position) / width)), or a step at width 0. */
export function sigmoid(row: number, position: number, width: number): number {
  if (width === 0) return Number(row >= position);
  return 1 / (1 + exp(Math.max(-SATURATED, Math.min(SATURATED, (4 * (position - row)) / width))));
}

/** How many changes lie behind a row's concept. They fall at each multiple of `every` below `rows`. */
export function changesAt(row: number, rows: number, every: number, width: number, random: Random): number {
  const last = Math.ceil(rows / every) - 1;
  const draw = random.fraction();
  // One draw serves every change, so that each follows its own sigmoid even where they overlap.
  let changes = Math.floor(row / every);
  while (changes > 0 && draw >= sigmoid(row, changes * every, width)) changes--;
  while (changes < last && draw < sigmoid(row, (changes + 1) * every, width)) changes++;
  return changes;
}

/** The shares stand at even steps from the first row to the last, with straight lines between. */
export function shareAt(row: number, rows: number, shares: readonly number[]): number {
  const place = (row / Math.max(1, rows - 1)) * (shares.length - 1);
  const before = Math.floor(place);
  return shares[before] + (place - before) * (shares[Math.ceil(place)] - shares[before]);
}
