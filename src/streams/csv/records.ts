import { FileError } from "../file-error.js";
import { FILE_LIMITS } from "../limits.js";
import { countLineBreaks } from "../text-blocks.js";
import { CsvRecord, OPEN_QUOTE } from "./record.js";

/** Splits blocks of lines into records, which a quoted line break can carry from one block into the next. */
export class RecordSplitter {
  /** The one that `next` came to. */
  readonly record: CsvRecord;
  /** Where the next record starts in the text. */
  offset = 0;
  /** Set when `next` has stopped at a quote that cannot be read. */
  fault: number | undefined;
  text = "";
  private isLast = false;

  constructor(
    private readonly delimiter: string,
    /** That of the next record. */
    public line: number,
    /** The number of cells that a row should have, if it is known. */
    private readonly width?: number,
  ) {
    this.record = new CsvRecord(delimiter);
  }

  /** The text that is not split yet. */
  get rest(): string {
    return this.text.slice(this.offset);
  }

  add(block: string, isLast: boolean): void {
    // `join` makes one flat string.
    this.text = this.offset < this.text.length ? [this.rest, block].join("") : block;
    this.offset = 0;
    this.isLast = isLast;
  }

  /** Whether there is another whole record. */
  next(): boolean {
    const { record, text, offset } = this;
    if (offset === text.length) return false;
    let end = record.scan(text, offset, true);
    let lines = 1;
    if (end < 0 || record.hasQuotes) {
      if (end === OPEN_QUOTE && !this.isLast && text.length - offset <= FILE_LIMITS.rowLength) return false;
      if (this.delimiter === "\t" && this.hasBareQuotes(end)) end = record.scan(text, offset, false);
      if (end < 0) {
        this.fault = end;
        return false;
      }
      lines = countLineBreaks(text.slice(offset, end));
    }
    record.line = this.line;
    this.line += lines;
    this.offset = end;
    return true;
  }

  refuseFault(file: string, columns: readonly (string | undefined)[]): void {
    if (this.fault === undefined) return;
    const { starts, width } = this.record;
    const line = this.line + countLineBreaks(this.text.slice(this.offset, starts[width]));
    let reason = 'the quote that opens this cell is not closed at its end; in CSV, a quote inside quotes is ""';
    if (this.fault === OPEN_QUOTE) {
      reason = this.isLast
        ? "the quote that opens this cell is never closed"
        : `the row is longer than ${FILE_LIMITS.rowLength} characters; look for a quote that is never closed`;
    }
    throw new FileError(reason, file, line, columns[width]);
  }

  /**
   * Spreadsheets quote the cells of a TSV, and most other programs never do. Quotes are text where the line is a row
   * without them, and with them it is none, or swallows lines that are all rows too.
   */
  private hasBareQuotes(end: number): boolean {
    const { text, offset, width } = this;
    const lineEnd = text.indexOf("\n", offset);
    if (end === lineEnd + 1 && this.record.width === (width ?? this.record.width)) return false;
    const first = text.slice(offset, lineEnd).split("\t").length;
    if (first !== (width ?? first) || (first === 1 && end >= 0)) return false;
    if (end < 0 || this.record.width !== (width ?? this.record.width)) return true;
    const lines = text.slice(offset, end).split("\n");
    return lines.every((line) => line === "" || line.split("\t").length === first);
  }
}
