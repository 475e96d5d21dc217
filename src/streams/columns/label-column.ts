import { LIMITS } from "../../features/limits.js";
import { FileError, quote, quoteList } from "../file-error.js";
import type { Reading } from "../format-reader.js";
import { isMissing, parseDecimal } from "../numbers/numbers.js";
import { isOutcomeName, type LikelyLabel } from "./likely-label.js";
import { isWeightColumn } from "./weight-column.js";

/** A column that was taken only for being the last is doubted at so many values. */
const DOUBTFUL_CLASSES = 100;
const DOUBTFUL_NUMBERS = 10;

/** What a column with no name is called. Positions count from 0. */
export function positionalName(position: number): string {
  return `column ${position + 1}`;
}

export function isPositionalName(name: string): boolean {
  return /^column [1-9]\d*$/i.test(name);
}

/** The column that a name such as `column 3` points to. */
export function nameAtPosition(name: string, columns: readonly string[]): string | undefined {
  return isPositionalName(name) ? columns[Number(name.slice("column ".length)) - 1] : undefined;
}

/** Puts names in place of the positions to ignore. A model remembers those of another file, so its fields are kept. */
export function withIgnoredNames(reading: Reading, columns: readonly string[]): Reading {
  const named = (name: string): string => {
    const placed = columns.includes(name) ? undefined : nameAtPosition(name, columns);
    return placed === undefined || reading.fields.has(placed) ? name : placed;
  };
  return { ...reading, ignore: new Set([...reading.ignore].map(named)) };
}

export function hasLabelName(column: string): boolean {
  return /^(class|label)$/i.test(column);
}

/** The column that the caller named, or else the one called `class` or `label`. */
export function findNamedLabel(columns: readonly string[], reading: Reading, line: number): string | undefined {
  const { label } = reading;
  if (typeof label === "string") {
    if (columns.includes(label)) return label;
    return columns.find((column) => column.toLowerCase() === label.toLowerCase());
  }
  const named = columns.filter(
    (column) => hasLabelName(column) && !reading.ignore.has(column) && !(label === false && reading.fields.has(column)),
  );
  if (named.length <= 1) return named[0];
  if (label === false) return undefined;
  throw new FileError(`any of ${quoteList(named)} could be the label; choose one with --label`, reading.file, line);
}

/** The named label column, else the last that is neither ignored nor the weight. */
export function chooseLabel(columns: readonly string[], reading: Reading, line: number): string | undefined {
  const named = findNamedLabel(columns, reading, line);
  if (named !== undefined || reading.label === false) return named;
  if (reading.label === undefined) return lastColumn(columns, reading, line);
  const placed = nameAtPosition(reading.label, columns);
  if (placed !== undefined) return placed;
  const reason = `there is no label column ${quote(reading.label)}; the columns are ${quoteList(columns)}`;
  throw new FileError(reason, reading.file, line);
}

function lastColumn(columns: readonly string[], reading: Reading, line: number): string | undefined {
  const candidates = columns.filter((name) => !reading.ignore.has(name) && !isWeightColumn(name, reading.weight));
  const [last, likely] = [candidates.at(-1), candidates.findLast(isOutcomeName)];
  if (likely !== undefined && likely !== last) {
    reading.warn(
      `the last column is taken as the label; if that is wrong, name another, as in --label ${quote(likely)}`,
      line,
      last,
    );
  }
  return last;
}

/** Turns the cells of the label column into class names. */
export class LabelReader {
  readonly #bySpelling = new Map<string, string | null>([
    ["", null],
    ["?", null],
  ]);
  readonly #byPlainForm = new Map<string, string>();
  #numeric: boolean | undefined;
  #values = 0;

  constructor(
    private readonly reading: Reading,
    private readonly findLikely?: () => LikelyLabel | undefined,
  ) {}

  read(text: string, line: number, column: string): string | null {
    let label = this.#bySpelling.get(text);
    if (label === undefined) {
      label = this.#admit(text, line, column);
      this.#bySpelling.set(text, label);
    }
    return label;
  }

  #admit(text: string, line: number, column: string): string | null {
    // Long or countless values are ids, amounts or text: the wrong column was taken.
    if (text.length > LIMITS.nameLength) {
      throw this.#tooMany(`${LIMITS.nameLength} characters`, line, column);
    }
    if (++this.#values > LIMITS.classes) throw this.#tooMany(`${LIMITS.classes} different values`, line, column);
    if (this.#values === DOUBTFUL_CLASSES + 1) this.#doubtColumn(line, column);
    if (this.#values === DOUBTFUL_NUMBERS + 1 && this.#numeric) this.#doubtNumbers(line, column);
    if (isMissing(text)) {
      this.reading.warn(`rows labelled ${quote(text)} are taken to have no label`, line, column);
      return null;
    }
    const value = parseDecimal(text.replace(/,00?$/, ""));
    // Beyond the safe integers, two codes could round to one class.
    const isExact = Math.abs(value) <= Number.MAX_SAFE_INTEGER;
    this.#numeric ??= isExact;
    const label = this.#numeric && isExact ? String(value) : text.normalize();
    const plain = label.toLowerCase().replace(/\.$/, "");
    const twin = this.#byPlainForm.get(plain) ?? label;
    this.#byPlainForm.set(plain, twin);
    if (twin !== label) {
      this.reading.warn(
        `${quote(label)} and ${quote(twin)} differ only in case or a full stop, but are two classes`,
        line,
        column,
      );
    }
    return label;
  }

  #betterColumn(column: string): LikelyLabel | undefined {
    return this.reading.label === undefined && !hasLabelName(column) ? this.findLikely?.() : undefined;
  }

  #doubtNumbers(line: number, column: string): void {
    const likely = this.#betterColumn(column);
    if (!likely?.hasClassNames) return;
    this.reading.warn(`the last column is taken as the label, but holds many numbers; ${remedy(likely)}`, line, column);
  }

  #doubtColumn(line: number, column: string): void {
    const likely = this.#betterColumn(column);
    if (likely === undefined) return;
    const reason = `the last column is taken as the label, but has over ${DOUBTFUL_CLASSES} values; ${remedy(likely)}`;
    if (likely.isPlain) throw new FileError(reason, this.reading.file, line, column);
    this.reading.warn(reason, line, column);
  }

  #tooMany(what: string, line: number, column: string): FileError {
    const reason = `over ${what} are too many for a label; ${remedy(this.findLikely?.())}`;
    return new FileError(reason, this.reading.file, line, column);
  }
}

function remedy(likely: LikelyLabel | undefined): string {
  return `choose the column with --label${likely ? `, most likely --label ${quote(likely.name)}` : ""}`;
}
