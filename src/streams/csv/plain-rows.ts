import { EXACT_DIGITS, POWERS_OF_TEN } from "../numbers.js";

/** In `targets`: the cell is left to the caller, or is of no use. */
export const AS_TEXT = -1;
export const UNUSED = -2;

/**
 * Reads runs of lines that have no quotes, the right number of cells and a plain number, such as `-12.5`, among them.
 * The numbers go from the text into a table's buffer in one pass, and the other cells are listed.
 */
export class PlainRows {
  /** For each cell of a row, where its column starts in the buffer. */
  readonly targets: Int32Array;
  /** For each listed cell, four numbers: its row, position, start and end. */
  listed = new Int32Array(0);
  listedLength = 0;
  /** Where the last run ended in the text. */
  offset = 0;
  /** Bytes are quicker to read than a string's characters. */
  private bytes = new Uint8Array(0);
  private length = 0;

  constructor(
    width: number,
    private readonly delimiter: number,
  ) {
    this.targets = new Int32Array(width);
  }

  /** Whether the text can be read this way: only in ASCII is a byte's place that of its character. */
  load(text: string, mostRows: number): boolean {
    if (this.bytes.length < text.length) this.bytes = new Uint8Array(2 * text.length);
    const mostListed = 4 * (mostRows + 1) * this.targets.length;
    if (this.listed.length < mostListed) this.listed = new Int32Array(2 * mostListed);
    const { read, written } = new TextEncoder().encodeInto(text, this.bytes);
    this.length = written;
    return read === written && read === text.length;
  }

  /** Returns the row after the run. `mark` is the decimal mark's code, or -1 while that is unknown. */
  read(from: number, firstRow: number, numbers: Float64Array, mark: number): number {
    const { bytes, length, targets, listed, delimiter } = this;
    const powers = POWERS_OF_TEN;
    const exactDigits = EXACT_DIGITS;
    const last = targets.length - 1;
    let row = firstRow;
    let count = 0;
    let at = from;
    this.offset = from;
    this.listedLength = 0;
    // The codes are spelt out, since a module's constants cost a load each: 10 \n, 34 ", 45 -, 48 to 57 the digits.
    while (at < length) {
      let hasNumber = false;
      for (let position = 0; position <= last; position++) {
        const start = at;
        const target = targets[position];
        const ending = position === last ? 10 : delimiter;
        let code = bytes[at];
        const sign = code === 45 ? -1 : 1;
        if (code === 45) code = bytes[++at];
        const first = at;
        let value = 0;
        let decimals = 0;
        for (; code >= 48 && code <= 57; code = bytes[++at]) value = value * 10 + (code - 48);
        if (code === mark && at > first) {
          for (code = bytes[++at]; code >= 48 && code <= 57; code = bytes[++at], decimals++) {
            value = value * 10 + (code - 48);
          }
        }
        if (code === ending && target >= 0 && at > first && at - first <= exactDigits) {
          // Adding zero turns -0 into 0.
          numbers[target + row] = (sign * value) / powers[decimals] + 0;
          hasNumber = true;
        } else {
          while (code !== delimiter && code !== 10 && code !== 34) code = bytes[++at];
          if (code !== ending) return row;
          if (target !== UNUSED) {
            listed[count++] = row;
            listed[count++] = position;
            listed[count++] = start;
            listed[count++] = at;
          }
        }
        at++;
      }
      // It may be blank, or the header again.
      if (!hasNumber) return row;
      row++;
      this.offset = at;
      this.listedLength = count;
    }
    return row;
  }
}
