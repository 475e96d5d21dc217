import { hasLabelName, positionalName } from "../columns/label-column.js";
import { FileError, quote } from "../file-error.js";
import type { Reading } from "../format-reader.js";
import { isAmount, isMissingNumber } from "../numbers/numbers.js";
import { type Cells, type Sample, valuesAt } from "./sample.js";

const DATE = /^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b/;
/** Of five words or more. */
const SENTENCE = /^(\S+\s+){4}\S/;
const LEAST_ROWS_BELOW = 5;

/** The number of cells up to the last that is not blank. */
export function countFilled(cells: Cells): number {
  return cells.findLastIndex(Boolean) + 1;
}

/** Whether the caller or convention has a column of this name. Without a header, its position names it. */
export function isExpected(cell: string, reading: Reading, position?: number): boolean {
  const { label, fields, ignore, header } = reading;
  const name = header === false && position !== undefined ? positionalName(position) : cell;
  return hasLabelName(name) || name === label || fields.has(name) || ignore.has(name);
}

/** Whether a word stands above a column of numbers, as a name does. */
export function headsNumbers(first: Cells, rows: readonly Cells[]): boolean {
  return first.some((cell, position) => headsNumbersAt(cell, position, rows));
}

function headsNumbersAt(cell: string, position: number, rows: readonly Cells[]): boolean {
  if (isMissingNumber(cell) || isAmount(cell)) return false;
  const values = valuesAt(rows, position);
  return values.length > 0 && values.every(isAmount);
}

/** Whether a row under the header holds more names, or units: it has no number, and tops several columns of them. */
export function isSecondHeader([row = [], ...rows]: readonly Cells[]): boolean {
  if (rows.length < LEAST_ROWS_BELOW || row.some(isAmount)) return false;
  return row.filter((cell, position) => headsNumbersAt(cell, position, rows)).length > 1;
}

/** Refuses a header that is plainly a row of data, and warns of one that may be. */
export function checkIsHeader(
  names: Cells,
  following: readonly Cells[],
  sample: Sample,
  reading: Reading,
  line: number,
): void {
  if (reading.header || names.some((name) => isExpected(name, reading))) return;
  const numbers = names.filter(isAmount);
  // Data frames number their unnamed columns from 0.
  if (numbers.length > 1 && numbers.every((name, index) => name === String(index))) return;
  const remedy = "give --no-header if it is one, or confirm the header by giving --label one of its names";
  const refusal = new FileError(`this looks like a row, not column names; ${remedy}`, reading.file, line);
  if (2 * names.filter((name, index) => isAmount(name) && name !== String(index)).length >= names.length) throw refusal;
  if (headsNumbers(names, following)) return;
  const data = sample.rows;
  if (headsNumbers(names, data)) return;

  const recurring = names.filter((name, position) => valuesAt(data, position).includes(name));
  const alike = names.filter((name, position) => {
    if (recurring.includes(name)) return false;
    const values = valuesAt(data, position);
    return isAmount(name) || [DATE, SENTENCE].some((form) => form.test(name) && values.some((cell) => form.test(cell)));
  });
  // A column may be named for one of its values, as "spam" is, so that alone proves nothing.
  if (recurring.length > 0 && recurring.length + alike.length > 1) throw refusal;
  const sign = recurring[0] ?? alike[0];
  if (sign !== undefined)
    reading.warn(`this may be a row, as ${quote(sign)} is like the values below; ${remedy}`, line);
}
