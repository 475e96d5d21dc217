import { quote } from "../file-error.js";
import type { Reading } from "../format-reader.js";

/** Digits that a double would round, so that two ids could become one. */
export function isLongInteger(text: string): boolean {
  return text.length > 15 && /^[+-]?\d+$/.test(text) && !Number.isSafeInteger(Number(text));
}

/** For a column that began with numbers, and so cannot turn into categories. */
export function warnOfRounding(text: string, reading: Reading, line: number, column: string): void {
  const remedy = `if the column holds ids, pass --field ${quote(`${column}=category`)}`;
  reading.warn(`${text.slice(0, 60)} is rounded, as earlier values made this a number column; ${remedy}`, line, column);
}
