import { isRecord } from "../../features/type-guards.js";
import { type Rows, rowObjects } from "../../streams/table.js";

const SAMPLE_ROWS = 1000;
/** Fewer values show no pattern. */
const MIN_VALUES = 30;
/** Sampling stops past this many: such a file is a table of features, and would be slow to sample. */
const MAX_COLUMNS = 200;
/** Longer text is neither a time nor an id. */
const MAX_VALUE_LENGTH = 100;
const MAX_NAME_LENGTH = 60;
const MAX_DEPTH = 4;

export type Cell = string | number;

export interface Column {
  readonly name: string;
  /** The name's words in lower case: `userId` and `user_id` give the same. */
  readonly words: readonly string[];
  /** In the file's order, without the missing ones. */
  readonly values: readonly Cell[];
  /** The share of rows that have a value. */
  readonly filled: number;
}

/** A file's first rows, by column. */
export class ColumnSample {
  /** `null` for a column that can be neither a time nor an id. */
  readonly #values = new Map<string, Cell[] | null>();
  #rows = 0;

  add(rows: Rows): void {
    for (let at = 0; at < rows.length; at++) {
      if (this.#rows === SAMPLE_ROWS || this.#values.size > MAX_COLUMNS) return;
      const [row] = rowObjects(rows, at, at + 1);
      this.#rows++;
      if (isRecord(row)) this.#addFields(row, "", 1);
    }
  }

  columns(): Column[] {
    return [...this.#values].flatMap(([name, values]) =>
      values === null || values.length < MIN_VALUES || name.length > MAX_NAME_LENGTH
        ? []
        : [{ name, words: wordsOf(name), values, filled: values.length / this.#rows }],
    );
  }

  #addFields(record: Readonly<Record<string, unknown>>, prefix: string, depth: number): void {
    for (const [key, value] of Object.entries(record)) {
      if (this.#values.size > MAX_COLUMNS) return;
      const name = prefix + key;
      if (isRecord(value)) {
        if (depth < MAX_DEPTH) this.#addFields(value, `${name}.`, depth + 1);
      } else if (!isMissing(value)) {
        if (!isCell(value)) this.#values.set(name, null);
        else if (this.#values.has(name)) this.#values.get(name)?.push(value);
        else this.#values.set(name, [value]);
      }
    }
  }
}

export function shareOf<T>(values: readonly T[], test: (value: T, index: number) => boolean): number {
  return values.filter(test).length / values.length;
}

function wordsOf(name: string): string[] {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  return spaced.toLowerCase().match(/\p{L}+/gu) ?? [];
}

function isMissing(value: unknown): boolean {
  return value === null || value === undefined || value === "" || Number.isNaN(value);
}

function isCell(value: unknown): value is Cell {
  return typeof value === "number" || (typeof value === "string" && value.length <= MAX_VALUE_LENGTH);
}
