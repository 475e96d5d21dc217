import { truthOf } from "../../features/truth.js";
import { FileError, quote } from "../file-error.js";
import type { Reading } from "../format-reader.js";
import { parseAmount } from "./amounts.js";

const MISSING = /^(\??|#?n\/a|na|<na>|nan|null|\\N|#(div\/0|value|ref|num|null|spill|calc)!|#name\?)$/i;
const NO_NUMBER = /^([-–—.]|--|none)$/i;
const INFINITE = /^[+-]?(inf(inity)?|∞)$/i;
const OTHER_BASE = /^0[xob]/i;
const DECIMAL_COMMA = /^[+-]?\d*,\d+(e[+-]?\d+)?$/i;
const GROUP_OR_DECIMALS = /^[+-]?[1-9]\d{0,2}\.\d{3}$/;

const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const NINE = 57;

/** Up to 15 digits and their power of ten are both exact doubles, so that one division rounds correctly. */
export const EXACT_DIGITS = 15;
export const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

type DecimalMark = NonNullable<Reading["decimal"]>;

/** Takes trimmed text, as do the functions below. */
export function isMissing(text: string): boolean {
  return MISSING.test(text);
}

/** Also `-` and `None`, which among labels or categories are values. */
export function isMissingNumber(text: string): boolean {
  return MISSING.test(text) || NO_NUMBER.test(text);
}

/** A number written with a decimal point or none; otherwise NaN. */
export function parseDecimal(text: string): number {
  // `Number` also takes "" and "0x1F". The character test keeps the pattern off the common path.
  return text === "" || (text.charCodeAt(1) > NINE && OTHER_BASE.test(text)) ? Number.NaN : Number(text);
}

/** A whole number written in digits alone; otherwise -1. */
export function parseIndex(text: string): number {
  return /^\d+$/.test(text) ? Number(text) : -1;
}

export function isNumber(text: string): boolean {
  return !Number.isNaN(parseDecimal(text)) || DECIMAL_COMMA.test(text) || INFINITE.test(text);
}

/** Also such as `$5`, `12%` or `1,234.50`. */
export function isAmount(text: string): boolean {
  return isNumber(text) || parseAmount(text) !== undefined;
}

export interface NumberConventions extends Pick<Reading, "file" | "decimal" | "warn"> {
  /** Spreadsheets write semicolons where the comma is taken by decimals, so `1.250` may be a whole number. */
  hasSemicolons?: boolean;
}

/** Reads the number cells of one file, and holds the file to one decimal mark: the other separates thousands. */
export class NumberReader {
  /** As given, or as the first number that can be read in only one way has shown. */
  mark: DecimalMark | undefined;
  #sawInfinity = false;

  constructor(readonly conventions: NumberConventions) {
    this.mark = conventions.decimal;
  }

  /** The common case, such as `-12.5`, in one pass and faster than `Number`; NaN for whatever needs `read`. */
  readPlain(text: string, from = 0, end = text.length): number {
    if (end === from || end - from > EXACT_DIGITS) return Number.NaN;
    const start = text.charCodeAt(from) === MINUS ? from + 1 : from;
    let digits = 0;
    let point = -1;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= NINE) digits = digits * 10 + (code - ZERO);
      else if (code === POINT && point < 0 && at > start && this.mark === "point") point = at;
      else return Number.NaN;
    }
    if (end === start) return Number.NaN;
    const size = point < 0 ? digits : digits / POWERS_OF_TEN[end - 1 - point];
    return start === from ? size : -size;
  }

  read(text: string, line: number, column: string): number | null {
    const value = this.readIfClear(text, line, column);
    if (value === undefined) throw new FileError(describeDoubt(text), this.conventions.file, line, column);
    return value;
  }

  /** `undefined` for such as `1,250`, while the decimal mark is unknown. */
  readIfClear(text: string, line: number, column: string): number | null | undefined {
    const plain = parseDecimal(text);
    if (Number.isFinite(plain) && (this.mark === "point" || !text.includes("."))) return plain;
    if (isMissingNumber(text)) return null;
    const truth = truthOf(text);
    if (truth !== undefined) return truth;
    const value = INFINITE.test(text) ? Number.POSITIVE_INFINITY : this.#readMarked(text, plain, line, column);
    return value === undefined || Number.isFinite(value) ? value : this.readInfinity(text, line, column);
  }

  readInfinity(text: string, line: number, column: string): null {
    const { warn } = this.conventions;
    if (!this.#sawInfinity) warn(`${quote(text)} and any other infinite value are read as missing`, line, column);
    this.#sawInfinity = true;
    return null;
  }

  #readMarked(text: string, plain: number, line: number, column: string): number | undefined {
    const amount =
      Number.isNaN(plain) || GROUP_OR_DECIMALS.test(text)
        ? parseAmount(text)
        : { point: plain, comma: text.includes(".") ? Number.NaN : plain, isMoney: false };
    if (amount === undefined) {
      const reason = `${quote(text)} is not a number; if the column holds words, declare its kind as category or text`;
      throw new FileError(`${reason} with --field`, this.conventions.file, line, column);
    }
    const { point, comma, isMoney } = amount;
    if (point === comma) return point;
    if (this.mark === undefined) {
      if (Number.isNaN(point)) this.mark = "comma";
      else if (Number.isNaN(comma)) this.mark = "point";
      else if (!this.conventions.hasSemicolons && (isMoney ? /^\D*[$£]/ : /^[^,]*$/).test(text)) this.mark = "point";
      else return undefined;
    }
    if (!Number.isNaN(amount[this.mark])) return amount[this.mark];
    const [source, remedy] = this.conventions.decimal
      ? ["--decimal gives", "give the other mark"]
      : ["earlier numbers show", "give the file's one decimal mark with --decimal"];
    const reason = `${quote(text)} is no number with the decimal ${this.mark} that ${source}; ${remedy}`;
    throw new FileError(
      `${reason}, or read the column as a category with --field`,
      this.conventions.file,
      line,
      column,
    );
  }
}

export function describeDoubt(text: string): string {
  const mark = text.includes(",") ? "comma" : "point";
  return `the ${mark} in ${quote(text)} could mark decimals or thousands; give --decimal point or --decimal comma`;
}
