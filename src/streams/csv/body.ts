import { FileError, quote } from "../file-error.js";
import type { LabelledBatch, Reading } from "../format-reader.js";
import { LabelReader, positionalName } from "../label-column.js";
import { findLikelyLabel } from "../likely-label.js";
import { FILE_LIMITS } from "../limits.js";
import { NumberReader } from "../numbers.js";
import type { Table } from "../table.js";
import { TableBuilder } from "../table-builder.js";
import { countLineBreaks } from "../text-blocks.js";
import { Column } from "./column.js";
import { valuesAt } from "./first-row.js";
import type { Header } from "./header.js";
import { type CsvRecord, NO_MARK } from "./record.js";
import { RecordSplitter } from "./records.js";

/** The rows of one block. */
interface Draft {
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
  private readonly firstName: number;
  private heldLength = 0;
  private rowCount = 0;
  private sawStrayCell = false;

  constructor(
    private readonly header: Header,
    private readonly reading: Reading,
  ) {
    const { delimiter, names, skipped, labelColumn, ignored, sample } = header;
    this.records = new RecordSplitter(delimiter, header.bodyLine, header.width);
    this.numbers = new NumberReader(reading.file, { ...reading, hasSemicolons: delimiter === ";" });
    this.columns = names
      .map((name, at) => new Column(name, skipped + at, () => valuesAt(sample, at), this.numbers, reading))
      .filter(({ name }) => name !== labelColumn && !ignored.has(name));
    this.firstName = Number(header.written[0]);
    this.names = this.columns.map(({ name }) => name);
    this.labelPosition = labelColumn === undefined ? -1 : skipped + names.indexOf(labelColumn);
    this.labels = new LabelReader(reading, () =>
      findLikelyLabel(this.names, (place) => valuesAt(sample, this.columns[place].position - skipped)),
    );
  }

  /** The batches that are complete after this text. */
  *read(text: string, ended: boolean): Generator<LabelledBatch<Table>> {
    const { drafts, records, header } = this;
    records.add(text, ended);
    drafts.push(this.readRecords());
    records.refuseFault(this.reading.file, header.skipped ? [undefined, ...header.names] : header.names);
    this.heldLength += text.length;
    const cannotWait = ended || this.heldLength > FILE_LIMITS.csvLookAhead;
    while (drafts.length > 0 && this.complete(drafts[0], cannotWait, ended)) {
      const [{ builder, labels, lines }] = drafts.splice(0, 1);
      yield { rows: builder.finish(lines.length), labels, lines, labelColumn: header.labelColumn };
    }
    if (drafts.length === 0) this.heldLength = 0;
  }

  private readRecords(): Draft {
    const { records, header } = this;
    const { record, rest } = records;
    // A row takes a line, and a character for each cell.
    const mostRows = Math.min(countLineBreaks(rest), Math.floor(rest.length / header.leastWidth));
    const draft: Draft = { builder: new TableBuilder(this.names, mostRows), labels: [], lines: [], waiting: [] };
    while (records.next()) if (this.isRow(record)) this.readRow(record, draft);
    this.rowCount += draft.lines.length;
    return draft;
  }

  private readRow(record: CsvRecord, draft: Draft): void {
    const { columns } = this;
    const { builder, labels, lines } = draft;
    const { values, width, line } = record;
    const row = lines.length;
    for (let place = 0; place < columns.length; place++) {
      const { position, holdsNumbers } = columns[place];
      const value = position < width ? values[position] : Number.NaN;
      if (holdsNumbers === true && !Number.isNaN(value)) builder.setNumber(row, place, value);
      else this.readCell(record, draft, place);
    }
    const { labelColumn } = this.header;
    labels.push(labelColumn === undefined ? null : this.labels.read(record.cell(this.labelPosition), line, labelColumn));
    lines.push(line);
  }

  private readCell(record: CsvRecord, { builder, lines, waiting }: Draft, place: number): void {
    const column = this.columns[place];
    const text = record.cell(column.position);
    const value = column.read(text, record.line);
    if (value === undefined) waiting.push({ row: lines.length, place, text });
    else builder.set(lines.length, place, value);
    if (record.mark === NO_MARK && this.numbers.mark !== undefined) {
      const mark = this.numbers.mark === "point" ? "." : ",";
      if (mark !== this.header.delimiter) record.mark = mark.charCodeAt(0);
    }
  }

  /** Fills in the cells that have waited, if all of them can be read or must be. */
  private complete({ builder, lines, waiting }: Draft, cannotWait: boolean, ended: boolean): boolean {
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
    const first = record.values[0];
    // A number that is not the first name rules out both a blank row and the header.
    if (record.width === skipped + names.length && !Number.isNaN(first) && first !== this.firstName) return true;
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
