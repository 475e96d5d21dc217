import { FileError } from "../file-error.js";
import type { FormatReader, LabelledBatch, Reading } from "../format-reader.js";
import { chooseLabel, LabelReader } from "../label-column.js";
import { NumberReader } from "../numbers.js";
import type { Table } from "../table.js";
import { TableBuilder } from "../table-builder.js";
import { countLineBreaks } from "../text-blocks.js";
import { isBlank, prepareToParse, trimCell } from "./cells.js";
import { Column } from "./column.js";
import { findHeader, type Header } from "./header.js";
import type { CsvRecord } from "./record.js";
import { RecordSplitter } from "./records.js";

/** The header picks among `delimiters`. The earlier wins a tie, and a file of one column takes the last. */
export function csvReader(delimiters: readonly string[]): FormatReader {
  return async function* (blocks, reading) {
    let head = "";
    let table: CsvBody | undefined;
    const start = (header: Header) => {
      table = new CsvBody(header, reading);
      return table.read(head.slice(header.bodyOffset));
    };
    for await (const { text } of blocks) {
      await prepareToParse(text);
      if (table) {
        yield table.read(text);
        continue;
      }
      head += text;
      const header = findHeader(head, delimiters, reading, false);
      if (header) yield start(header);
    }
    if (!table) {
      const header = findHeader(head, delimiters, reading, true);
      if (!header) throw new FileError("it is empty", reading.file);
      yield start(header);
    }
    table?.finish();
  };
}

class CsvBody {
  readonly #records: RecordSplitter;
  readonly #labelColumn: string | undefined;
  readonly #labelPosition: number;
  readonly #labels: LabelReader;
  readonly #columns: Column[];
  readonly #names: string[];
  #hasRows = false;

  constructor(
    private readonly header: Header,
    private readonly reading: Reading,
  ) {
    const { delimiter, names } = header;
    this.#records = new RecordSplitter(reading.file, delimiter, names, header.bodyLine);
    this.#labelColumn = chooseLabel(names, reading, header.line);
    this.#labelPosition = this.#labelColumn === undefined ? -1 : names.indexOf(this.#labelColumn);
    this.#labels = new LabelReader(reading);
    // Spreadsheets write semicolons where the comma is taken by decimals.
    const numbers = new NumberReader(reading.file, delimiter === ";");
    this.#columns = names
      .map((name, position) => new Column(name, position, numbers, reading))
      .filter(({ name }) => name !== this.#labelColumn && !reading.ignore.has(name));
    this.#names = this.#columns.map(({ name }) => name);
  }

  read(text: string): LabelledBatch<Table> {
    // A row takes a line, and a character for each cell. One more may have started in an earlier text.
    const mostRows = 1 + Math.min(countLineBreaks(text), Math.floor(text.length / this.header.names.length));
    const builder = new TableBuilder(this.#names, mostRows);
    const labels: (string | null)[] = [];
    const lines: number[] = [];
    const columns = this.#columns;
    this.#records.split(text, (record) => {
      if (!this.#isRow(record)) return;
      for (let place = 0; place < columns.length; place++)
        builder.set(lines.length, place, columns[place].read(record));
      labels.push(this.#readLabel(record));
      lines.push(record.line);
      this.#hasRows = true;
    });
    return { rows: builder.finish(lines.length), labels, lines, labelColumn: this.#labelColumn };
  }

  finish(): void {
    this.#records.finish();
  }

  #readLabel(record: CsvRecord): string | null {
    const column = this.#labelColumn;
    return column === undefined
      ? null
      : this.#labels.read(trimCell(record.cell(this.#labelPosition)), record.line, column);
  }

  #isRow(record: CsvRecord): boolean {
    const { names, width } = this.header;
    if (isBlankFrom(record, 0)) return false;
    if (record.width !== names.length && !(record.width === width && isBlankFrom(record, names.length))) {
      throw this.#raggedError(record);
    }
    if (names.length > 1 && spells(record, names)) {
      this.reading.warn("skipped a repeat of the header", record.line);
      return false;
    }
    return true;
  }

  #raggedError({ width, line }: CsvRecord): FileError {
    const { names, delimiter } = this.header;
    const isShort = width < names.length;
    const hints = [`found ${width} cell${width === 1 ? "" : "s"} where the header names ${names.length}`];
    if (!isShort) hints.push(`quote a cell that holds ${JSON.stringify(delimiter)}, with no space before the quote`);
    if (!this.#hasRows) hints.push(`if line ${this.header.line} is not the header, remove it`);
    return new FileError(hints.join("; "), this.reading.file, line, isShort ? names[width] : names.at(-1));
  }
}

function isBlankFrom(record: CsvRecord, first: number): boolean {
  for (let position = first; position < record.width; position++) if (!isBlank(record.cell(position))) return false;
  return true;
}

function spells(record: CsvRecord, names: readonly string[]): boolean {
  return names.every((name, position) => name === trimCell(record.cell(position)));
}
