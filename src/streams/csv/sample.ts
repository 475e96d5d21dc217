import { FILE_LIMITS } from "../limits.js";
import { isMissingNumber } from "../numbers/numbers.js";
import { RecordSplitter } from "./records.js";

const SAMPLE_ROWS = 1_000;

export type Cells = readonly string[];

/** The first rows of a text that are not blank, as far as they can be read. */
export function leadingRows(text: string, delimiter: string, width: number, most: number): Cells[] {
  const records = new RecordSplitter(delimiter, 1, width);
  records.add(text, true);
  const rows: Cells[] = [];
  for (let seen = 0; seen < SAMPLE_ROWS && rows.length < most && records.next(); seen++) {
    if (!records.record.isBlankFrom(0)) rows.push(records.record.cells());
  }
  return rows;
}

/** A column's cells that are not missing. */
export function valuesAt(rows: readonly Cells[], position: number): string[] {
  return rows.map((row) => row[position] ?? "").filter((cell) => !isMissingNumber(cell));
}

/** The rows that arrived with the header, so that a slow pipe is not kept waiting. Most files never need them split. */
export class Sample {
  /** Whether a cell could be a whole number of more digits than a double keeps. */
  readonly mayHoldLongIds: boolean;
  readonly #text: string;
  #rows: Cells[] | undefined;

  constructor(
    body: string,
    private readonly delimiter: string,
    private readonly width: number,
    private readonly header: Cells,
  ) {
    this.#text = body.slice(0, body.indexOf("\n", FILE_LIMITS.csvSampleLength) + 1 || undefined);
    this.mayHoldLongIds = /(?<![.\d])\d{16}/.test(this.#text);
  }

  /** Without repeats of the header. */
  get rows(): Cells[] {
    const { header } = this;
    this.#rows ??= leadingRows(this.#text, this.delimiter, this.width, SAMPLE_ROWS).filter(
      (row) => header.length === 0 || header.some((name, position) => name !== row[position]),
    );
    return this.#rows;
  }

  valuesAt(position: number): string[] {
    return valuesAt(this.rows, position);
  }
}
