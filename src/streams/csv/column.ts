import { FileError, quote } from "../file-error.js";
import type { Reading } from "../format-reader.js";
import { isLongInteger } from "../numbers/long-integers.js";
import {
  describeDoubt,
  isAmount,
  isMissing,
  isMissingNumber,
  isNumber,
  type NumberReader,
} from "../numbers/numbers.js";
import type { Sample } from "./sample.js";

/** So many numbers straight after a column's first value suggest that it was a slip. */
const NUMBERS_BEFORE_WARNING = 3;

const INTEGER = /^[+-]?\d+$/;
/** It can pass for a number with its thousands marked. */
const IP_ADDRESS = /^[12]?\d?\d(\.[12]\d\d){3}$/;

export type Cell = number | string | null;

interface Doubt {
  word: string;
  line: number;
  numbersSince: number;
}

/** Reads one column's cells as numbers or as strings: as declared, or else as its first value suggests. */
export class Column {
  holdsNumbers: boolean | undefined;
  #doubt: Doubt | undefined;
  /** Whether `-` and `None` wait for a value that shows the column's kind. */
  #waitsForKind = true;
  /** Cells that were missing, or had to wait for the decimal mark. */
  #unclearCells = 0;
  #warnsOfRounding: boolean;

  constructor(
    readonly name: string,
    readonly position: number,
    private readonly sample: Sample,
    private readonly numbers: NumberReader,
    private readonly reading: Reading,
  ) {
    const kind = reading.fields.get(name);
    this.holdsNumbers = kind === undefined ? undefined : kind === "number";
    this.#warnsOfRounding = kind === undefined;
  }

  /** Whether a cell for which `read` gave `undefined` can be read by now. */
  canRead(text: string): boolean {
    return isMissingNumber(text) ? this.holdsNumbers !== undefined : this.numbers.mark !== undefined;
  }

  /** `undefined` if only later cells can tell what this one is. */
  read(text: string, line: number): Cell | undefined {
    if (this.holdsNumbers === undefined) {
      if (isMissingNumber(text)) {
        this.#unclearCells++;
        return isMissing(text) || !this.#waitsForKind ? null : undefined;
      }
      this.#decide(text, line);
    } else if (this.#doubt) {
      this.#review(text, this.#doubt);
    }
    if (!this.holdsNumbers) return text || null;
    const value = text === "" ? null : this.numbers.readIfClear(text, line, this.name);
    if (typeof value !== "number") this.#unclearCells++;
    else if (value > Number.MAX_SAFE_INTEGER && this.#warnsOfRounding && INTEGER.test(text)) {
      this.#warnsOfRounding = false;
      this.#warn(`${quote(text)} is rounded, as the column holds numbers`, "category", line);
    }
    return value;
  }

  /** Reads a cell that none of the `rows` so far has explained. */
  readUnexplained(text: string, line: number, rows: number, ended: boolean): Cell {
    if (isMissingNumber(text)) {
      this.#waitsForKind = false;
      return ended ? text : null;
    }
    // Where every number has just three digits after its mark, they are most likely decimals.
    if (this.#unclearCells < rows || !this.numbers.conventions.hasSemicolons) {
      throw new FileError(describeDoubt(text), this.reading.file, line, this.name);
    }
    this.reading.warn(`${describeDoubt(text)}; it is read as a decimal mark`, line, this.name);
    this.numbers.mark = text.includes(",") ? "comma" : "point";
    return this.numbers.read(text, line, this.name);
  }

  #decide(text: string, line: number): void {
    if (isNumber(text)) {
      this.holdsNumbers = !this.#holdsIds(text, line);
      return;
    }
    const values = isAmount(text) ? [text, ...this.sample.valuesAt(this.position)] : [];
    this.holdsNumbers = values.every(isAmount) && values.some((value) => !IP_ADDRESS.test(value));
    if (!this.holdsNumbers) this.#doubt = { word: text, line, numbersSince: 0 };
  }

  /** Whole numbers, some with more digits than a double keeps. */
  #holdsIds(first: string, line: number): boolean {
    if (!this.sample.mayHoldLongIds || !INTEGER.test(first)) return false;
    const values = [first, ...this.sample.valuesAt(this.position)];
    const long = values.filter(isLongInteger);
    if (long.length === 0 || !values.every((value) => INTEGER.test(value))) return false;
    if (2 * long.length < values.length) {
      this.#warn(`${quote(long[0])} is too long for a number, so the column is read as strings`, "number", line);
    }
    return true;
  }

  #review(text: string, doubt: Doubt): void {
    if (isMissingNumber(text)) return;
    if (isAmount(text) && !IP_ADDRESS.test(text)) {
      if (++doubt.numbersSince < NUMBERS_BEFORE_WARNING) return;
      const word = isAmount(doubt.word)
        ? this.sample.valuesAt(this.position).find((value) => !isAmount(value))
        : undefined;
      const cause = `${quote(word ?? doubt.word)} stands among numbers, so the column is read as strings`;
      this.#warn(cause, "category", doubt.line);
    }
    this.#doubt = undefined;
  }

  #warn(cause: string, kind: string, line: number): void {
    this.reading.warn(`${cause}; declare its kind, as in --field ${quote(`${this.name}=${kind}`)}`, line, this.name);
  }
}
