import { LabelReader, positionalName } from "../columns/label-column.js";
import { findLikelyLabel } from "../columns/likely-label.js";
import { FileError, quote } from "../file-error.js";
import type { LabelledBatch, Reading } from "../format-reader.js";
import { FILE_LIMITS } from "../limits.js";
import { isNumber, NumberReader } from "../numbers/numbers.js";
import type { Table } from "../table.js";
import { TableBuilder } from "../table-builder.js";
import { countLineBreaks } from "../text-blocks.js";
import { Column } from "./column.js";
import type { Header } from "./header.js";
import { AS_TEXT, LABEL, PlainRows, RUN_ROWS, UNUSED } from "./plain-rows.js";
import type { CsvRecord } from "./record.js";
import { RecordSplitter } from "./records.js";

/** After so many rows in a row that are not plain, the rest of their block is not tried. */
const MOST_MISSES = 8;

/** The rows of one block. */
interface Draft {
  /** How much of the file had been read with them. */
  end: number;
  builder: TableBuilder;
  labels: (string | null)[];
  lines: number[];
  /** The cells that only later ones can explain. */
  waiting: { row: number; place: number; text: string }[];
}

/** Reads the rows below a header into tables. */
export class CsvBody {
  private readonly records: RecordSplitter;
  private readonly numbers: NumberReader;
  private readonly labels: LabelReader;
  private readonly labelPosition: number;
  private readonly columns: Column[];
  private readonly names: string[];
  /** Held back while the first of them has a cell that waits. */
  private readonly drafts: Draft[] = [];
  private readonly plainRows: PlainRows;
  /** For each cell of a row, its place in `columns`. */
  private readonly places: number[] = [];
  private readonly hasNumericName: boolean;
  private lengthRead = 0;
  private rowCount = 0;
  private sawStrayCell = false;

  constructor(
    private readonly header: Header,
    private readonly reading: Reading,
  ) {
    const { delimiter, names, skipped, labelColumn, ignored, sample } = header;
    this.records = new RecordSplitter(delimiter, header.bodyLine, header.width);
    this.numbers = new NumberReader({ ...reading, hasSemicolons: delimiter === ";" });
    this.columns = names
      .map((name, at) => new Column(name, skipped + at, sample, this.numbers, reading))
      .filter(({ name }) => name !== labelColumn && !ignored.has(name));
    this.hasNumericName = header.written.some(isNumber);
    this.plainRows = new PlainRows(skipped + names.length, delimiter.charCodeAt(0));
    for (const [place, { position }] of this.columns.entries()) this.places[position] = place;
    this.names = this.columns.map(({ name }) => name);
    this.labelPosition = labelColumn === undefined ? -1 : skipped + names.indexOf(labelColumn);
    this.labels = new LabelReader(reading, () =>
      findLikelyLabel(this.names, (place) => sample.valuesAt(this.columns[place].position)),
    );
  }

  /** The batches that are complete after this text. */
  *read(text: string, ended: boolean): Generator<LabelledBatch<Table>> {
    const { drafts, records, header } = this;
    this.lengthRead += text.length;
    records.add(text, ended);
    drafts.push(this.readRecords());
    records.refuseFault(this.reading.file, header.skipped ? [undefined, ...header.names] : header.names);
    while (drafts.length > 0 && this.complete(drafts[0], ended)) {
      const [{ builder, labels, lines }] = drafts.splice(0, 1);
      yield { rows: builder.finish(lines.length), labels, lines, labelColumn: header.labelColumn };
    }
  }

  private readRecords(): Draft {
    const { records, header } = this;
    const { record, text } = records;
    // A row takes a line, and a character for each cell.
    const mostRows = Math.min(countLineBreaks(text), Math.floor(text.length / header.leastWidth));
    const builder = new TableBuilder(this.names, mostRows);
    const draft: Draft = { end: this.lengthRead, builder, labels: [], lines: [], waiting: [] };
    let triesPlain = this.mayBePlain(text) && this.plainRows.load(text);
    for (let misses = 0; ; ) {
      if (triesPlain) {
        misses = this.readPlainRows(draft) ? 0 : misses + 1;
        triesPlain = misses < MOST_MISSES;
      }
      if (!records.next()) break;
      if (this.isRow(record)) this.readRow(record, draft);
    }
    this.rowCount += draft.lines.length;
    return draft;
  }

  private mayBePlain(text: string): boolean {
    const { written, delimiter } = this.header;
    // A repeat of a header that has a number in it would pass for a row.
    return delimiter !== " " && !(this.hasNumericName && text.includes(written.join(delimiter)));
  }

  /** Returns whether there were any. */
  private readPlainRows(draft: Draft): boolean {
    const { records, plainRows } = this;
    const { builder, lines } = draft;
    const firstRow = lines.length;
    const mark = this.aim(builder);
    for (let rows = RUN_ROWS; rows === RUN_ROWS; ) {
      const row = lines.length;
      rows = plainRows.read(records.offset, row, builder.numbers, mark);
      records.offset = plainRows.offset;
      this.readLabels(draft, rows);
      if (plainRows.listedLength > 0) this.readListed(draft, row);
    }
    return lines.length > firstRow;
  }

  /** Points the plain rows at the columns known to hold numbers. Returns the code of the decimal mark. */
  private aim(builder: TableBuilder): number {
    const { targets } = this.plainRows;
    targets.fill(UNUSED);
    if (this.labelPosition >= 0) targets[this.labelPosition] = LABEL;
    this.columns.forEach(({ position, holdsNumbers }, place) => {
      targets[position] = holdsNumbers ? builder.startOf(place) : AS_TEXT;
    });
    const mark = this.numbers.mark === "point" ? "." : ",";
    return this.numbers.mark === undefined || mark === this.header.delimiter ? -1 : mark.charCodeAt(0);
  }

  private readLabels({ lines, labels }: Draft, rows: number): void {
    const { records, labelPosition } = this;
    const spans = this.plainRows.labelSpans;
    for (let at = 0; at < 2 * rows; at += 2) {
      const line = records.line++;
      lines.push(line);
      labels.push(labelPosition < 0 ? null : this.readLabel(records.text.slice(spans[at], spans[at + 1]).trim(), line));
    }
  }

  private readListed(draft: Draft, firstRow: number): void {
    const { listed, listedLength } = this.plainRows;
    const { text } = this.records;
    for (let at = 0; at < listedLength; at += 4) {
      const cell = text.slice(listed[at + 2], listed[at + 3]).trim();
      this.readCell(cell, draft, firstRow + listed[at], this.places[listed[at + 1]]);
    }
  }

  private readRow(record: CsvRecord, draft: Draft): void {
    const { columns, numbers } = this;
    const { text, starts, width, line } = record;
    const row = draft.lines.push(line) - 1;
    for (let place = 0; place < columns.length; place++) {
      const { position, holdsNumbers } = columns[place];
      const mayBePlain = holdsNumbers && position < width;
      const value = mayBePlain ? numbers.readPlain(text, starts[position], starts[position + 1] - 1) : Number.NaN;
      if (Number.isNaN(value)) this.readCell(record.cell(position), draft, row, place);
      else draft.builder.set(row, place, value);
    }
    draft.labels.push(this.labelPosition < 0 ? null : this.readLabel(record.cell(this.labelPosition), line));
  }

  private readLabel(text: string, line: number): string | null {
    return this.labels.read(text, line, this.header.labelColumn as string);
  }

  private readCell(text: string, { builder, lines, waiting }: Draft, row: number, place: number): void {
    const value = this.columns[place].read(text, lines[row]);
    if (value === undefined) waiting.push({ row, place, text });
    else builder.set(row, place, value);
  }

  /** Fills in the cells that have waited, if all of them can be read or must be. */
  private complete({ end, builder, lines, waiting }: Draft, ended: boolean): boolean {
    const cannotWait = ended || this.lengthRead - end > FILE_LIMITS.csvLookAhead;
    if (!cannotWait && !waiting.every(({ place, text }) => this.columns[place].canRead(text))) return false;
    for (const { row, place, text } of waiting) {
      const column = this.columns[place];
      const value = column.canRead(text)
        ? column.read(text, lines[row])
        : column.readUnexplained(text, lines[row], this.rowCount, ended);
      builder.set(row, place, value ?? null);
    }
    return true;
  }

  private isRow(record: CsvRecord): boolean {
    const { written, names, skipped, leastWidth, width } = this.header;
    if (record.isBlankFrom(0)) return false;
    if (written.length > 1 && written.every((name, position) => name === record.cell(position))) {
      this.reading.warn("skipped a repeat of the header", record.line);
      return false;
    }
    if (record.width < leastWidth || record.width > width) throw this.raggedError(record);
    if (!this.sawStrayCell && !record.isBlankFrom(skipped + names.length)) this.warnOfStrayCell(record);
    return true;
  }

  private warnOfStrayCell(record: CsvRecord): void {
    const { names, skipped, ignored } = this.header;
    const cells = record.cells().slice(skipped);
    const stray = cells.findIndex((cell, at) => at >= names.length && cell !== "" && !ignored.has(positionalName(at)));
    if (stray < 0) return;
    this.sawStrayCell = true;
    const name = positionalName(stray);
    const reason = "unnamed last columns that are empty in the first rows are left out";
    this.reading.warn(`${reason}; keep this one with --field ${quote(`${name}=text`)}`, record.line, name);
  }

  private raggedError({ width, line }: CsvRecord): FileError {
    const { names, written, delimiter, skipped, leastWidth } = this.header;
    const isShort = width < leastWidth;
    const model = written.length > 0 && !skipped ? `the header on line ${this.header.line}` : "the first row";
    const found = `found ${width} cell${width === 1 ? "" : "s"} where ${model} has ${leastWidth}`;
    const hint = isShort ? "" : `; a cell that holds ${JSON.stringify(delimiter)} needs quotes around it`;
    return new FileError(found + hint, this.reading.file, line, isShort ? names[width - skipped] : names.at(-1));
  }
}
