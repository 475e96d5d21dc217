import { flatten } from "../../features/flatten.js";
import { Refusal } from "../../features/refusal.js";
import type { FieldValue, NestedValue, Row } from "../../features/row.js";
import { LabelReader } from "../columns/label-column.js";
import { findLikelyLabelIn } from "../columns/likely-label.js";
import { FileError } from "../file-error.js";
import type { LabelledBatch } from "../format-reader.js";
import { NumberReader } from "../numbers/numbers.js";
import type { Rows, Table, TableColumn } from "../table.js";
import { nestedLabel, type Selection } from "./selection.js";

/** A run of one column's rows. */
export type Cells = TableColumn | unknown[];

/** Makes batches of the selected columns' cells: tables, unless a column is nested. */
export class BatchMaker {
  readonly #labels: LabelReader;
  readonly #numbers: NumberReader;
  readonly #labelPlace: number;
  readonly #names: string[];
  readonly #isFlat: boolean;
  #lastRows: Rows = [];

  constructor(private readonly selection: Selection) {
    const { columns, label, reading } = selection;
    this.#labels = new LabelReader(reading, () => findLikelyLabelIn(this.#lastRows));
    this.#numbers = new NumberReader(reading);
    this.#labelPlace = columns.findIndex(({ name }) => name === label);
    this.#names = columns.map(({ name }) => name).filter((name) => name !== label);
    this.#isFlat = !columns.some(({ isNested }) => isNested);
  }

  make(cells: readonly Cells[], firstRow: number, length: number): LabelledBatch<Row[] | Table> {
    const lines = new Array<number>(length);
    for (let row = 0; row < length; row++) lines[row] = firstRow + row;
    const { rows, labelCells } = this.#isFlat
      ? this.#table(cells as TableColumn[], lines)
      : this.#records(cells, lines);
    this.#lastRows = rows;
    return { rows, labels: this.#readLabels(labelCells, lines), lines, labelColumn: this.selection.label };
  }

  #table(cells: readonly TableColumn[], lines: readonly number[]): { rows: Table; labelCells: Cells } {
    const names = this.#names;
    const columns = cells
      .filter((_, place) => place !== this.#labelPlace)
      .map((column, place) =>
        Array.isArray(column) && this.selection.reading.fields.get(names[place]) === "number"
          ? column.map((value, row) => this.#asDeclared(value, names[place], lines[row]) as FieldValue)
          : column,
      );
    return { rows: { names, columns, length: lines.length }, labelCells: cells[this.#labelPlace] ?? [] };
  }

  #records(cells: readonly Cells[], lines: readonly number[]): { rows: Row[]; labelCells: Cells } {
    const { selection } = this;
    const labelCells: unknown[] = [];
    const rows = lines.map((line, row) => {
      const record = Object.fromEntries(selection.columns.map(({ name }, place) => [name, cells[place][row]]));
      const fields: [string, NestedValue][] = [];
      for (const [name, value] of Object.entries(this.#flatten(record, line))) {
        if (name === selection.label) labelCells[row] = value;
        else if (selection.keeps(name)) fields.push([name, this.#asDeclared(value as NestedValue, name, line)]);
      }
      return Object.fromEntries(fields);
    });
    return { rows, labelCells };
  }

  #flatten(record: object, line: number): Record<string, unknown> {
    try {
      return flatten(record);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new FileError(
        `${error.message}; leave the column out with --ignore`,
        this.selection.reading.file,
        line,
        error.field,
      );
    }
  }

  #asDeclared(value: NestedValue, name: string, line: number): NestedValue {
    if (Number.isNaN(value)) return null;
    const kind = this.selection.reading.fields.get(name);
    if (kind === "number") return typeof value === "string" ? this.#numbers.read(value.trim(), line, name) : value;
    return kind !== undefined && typeof value === "number" ? String(value) : value;
  }

  #readLabels(cells: Cells, lines: readonly number[]): (string | null)[] {
    const { label: column = "", reading } = this.selection;
    const labels = new Array<string | null>(lines.length);
    for (let row = 0; row < lines.length; row++) {
      const cell = cells[row] ?? null;
      if (row > 0 && cell === cells[row - 1]) labels[row] = labels[row - 1];
      else if (cell === null) labels[row] = null;
      else if (typeof cell === "object") throw nestedLabel(reading.file, column, lines[row]);
      else labels[row] = this.#labels.read(String(cell).trim(), lines[row], column);
    }
    return labels;
  }
}
