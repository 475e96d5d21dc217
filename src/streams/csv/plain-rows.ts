import { EXACT_DIGITS, POWERS_OF_TEN } from "../numbers/numbers.js";

/** In `targets`: the cell is listed, is of no use, or is the label. */
export const AS_TEXT = -1;
export const UNUSED = -2;
export const LABEL = -3;

/** V8 compiles a long loop twice: once while it runs, and again for the next call. */
export const RUN_ROWS = 32;

/**
 * Reads runs of lines that have no quotes, the right number of cells and a plain number, such as `-12.5`, among them.
 * The numbers go from the text into a table's buffer in one pass, and the other cells are listed.
 */
export class PlainRows {
  /** For each cell of a row, where its column starts in the buffer. */
  readonly targets: Int32Array;
  /** For each listed cell, four numbers: its row in the run, position, start and end. */
  readonly listed: Int32Array;
  listedLength = 0;
  /** For each row of the run, where its label starts and ends. */
  readonly labelSpans = new Int32Array(2 * RUN_ROWS);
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
    this.listed = new Int32Array(4 * width * RUN_ROWS);
  }

  /** Whether the text can be read this way: only in ASCII is a byte's place that of its character. */
  load(text: string): boolean {
    if (this.bytes.length < text.length) this.bytes = new Uint8Array(2 * text.length);
    const { read, written } = new TextEncoder().encodeInto(text, this.bytes);
    this.length = written;
    return read === written && read === text.length;
  }

  /** Returns the number of rows read. `mark` is the decimal mark's code, or -1 while that is unknown. */
  read(from: number, firstRow: number, numbers: Float64Array, mark: number): number {
    const { bytes, length, targets, listed, labelSpans, delimiter } = this;
    const last = targets.length - 1;
    let rows = 0;
    let count = 0;
    let at = from;
    let wholeEnd = from;
    let wholeCount = 0;
    // The codes are spelt out, since a module's constants cost a load each: 10 \n, 34 ", 45 -, 48-57 digits, 63 ?.
    lines: for (; at < length && rows < RUN_ROWS; rows++) {
      let hasNumber = false;
      for (let position = 0; position <= last; position++, at++) {
        const start = at;
        const target = targets[position];
        const ending = position === last ? 10 : delimiter;
        let code = bytes[at];
        if (target >= 0) {
          const sign = code === 45 ? 1 : 0;
          const first = at + sign;
          let point = -1;
          let value = 0;
          for (at = first; ; at++) {
            code = bytes[at];
            if (code >= 48 && code <= 57) value = value * 10 + (code - 48);
            else if (code === mark) {
              if (point >= 0 || at === first) break;
              point = at;
            } else break;
          }
          if (code === ending && at > first && at - first <= EXACT_DIGITS) {
            if (point >= 0) value /= POWERS_OF_TEN[at - 1 - point];
            numbers[target + firstRow + rows] = value - 2 * sign * value;
            hasNumber = true;
            continue;
          }
        }
        while (code !== delimiter && code !== 10 && code !== 34) code = bytes[++at];
        if (code !== ending) break lines;
        // Until the mark is known, a column has to count its missing cells.
        if (target >= 0 && mark >= 0 && at - start === (bytes[start] === 63 ? 1 : 0)) {
          numbers[target + firstRow + rows] = Number.NaN;
        } else if (target === LABEL) {
          labelSpans[2 * rows] = start;
          labelSpans[2 * rows + 1] = at;
        } else if (target !== UNUSED) {
          listed[count++] = rows;
          listed[count++] = position;
          listed[count++] = start;
          listed[count++] = at;
        }
      }
      // It may be blank, or the header again.
      if (!hasNumber) break;
      wholeEnd = at;
      wholeCount = count;
    }
    this.offset = wholeEnd;
    this.listedLength = wholeCount;
    return rows;
  }
}
