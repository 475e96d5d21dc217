import type { FieldValue, Row } from "../features/row.js";
import { ColumnSet, RowList, type RowSource } from "../features/row-source.js";
import { RowTemplate } from "./row-template.js";

/** Numbers, with NaN for a missing one, or any other values, with `null`. Columns may share a buffer. */
export type TableColumn = Float64Array | FieldValue[];

/** Records by column, with no object for each. It is plain data, which can go to another thread. */
export interface Table {
  readonly names: readonly string[];
  /** One for each name, and each of them `length` long. A column's type may differ from one table to the next. */
  readonly columns: readonly TableColumn[];
  /** The number of rows. */
  readonly length: number;
}

export type Rows = readonly Row[] | Table;

/** The rows from `from` up to `to`. */
export interface RowRange {
  readonly rows: Rows;
  readonly from: number;
  readonly to: number;
}

export function isTable(rows: Rows): rows is Table {
  return "names" in rows && !Array.isArray(rows);
}

export function sourceOf(rows: Rows): RowSource {
  return isTable(rows) ? new ColumnSet(rows.names, rows.columns, rows.length) : new RowList(rows);
}

const templates = new WeakMap<readonly string[], RowTemplate>();

/** An object for each row of the range. */
export function rowObjects(rows: Rows, from = 0, to = rows.length): Row[] {
  if (!isTable(rows)) return Array.prototype.slice.call(rows, from, to);
  const { names, columns } = rows;
  const template = templates.get(names) ?? new RowTemplate(names);
  templates.set(names, template);
  const records = new Array<Row>(Math.max(0, to - from));
  for (let row = from; row < to; row++) records[row - from] = template.createFrom(columns, row);
  return records;
}

export function keepColumns({ names, columns, length }: Table, isKept: (name: string) => boolean): Table {
  return { names: names.filter(isKept), columns: columns.filter((_, place) => isKept(names[place])), length };
}

/** A copy of the ranges, one after another. They must all be of objects, or all of tables with the same columns. */
export function joinRanges(ranges: readonly RowRange[]): Rows {
  const first = ranges.at(0)?.rows ?? [];
  if (!isTable(first)) {
    const joined: Row[] = [];
    for (const { rows, from, to } of ranges) for (let row = from; row < to; row++) joined.push((rows as Row[])[row]);
    return joined;
  }
  const length = ranges.reduce((total, { from, to }) => total + to - from, 0);
  const numbers = new Float64Array(length * first.names.length);
  const columns = first.names.map((_, place): TableColumn => {
    const columnOf = ({ rows }: RowRange): TableColumn => (rows as Table).columns[place];
    if (ranges.some((range) => Array.isArray(columnOf(range)))) {
      const values: FieldValue[] = [];
      for (const range of ranges) {
        const column = columnOf(range);
        for (let row = range.from; row < range.to; row++) values.push(Number.isNaN(column[row]) ? null : column[row]);
      }
      return values;
    }
    let at = place * length;
    for (const range of ranges) {
      const column = columnOf(range) as Float64Array;
      for (let row = range.from; row < range.to; row++) numbers[at++] = column[row];
    }
    return numbers.subarray(place * length, at);
  });
  return { names: first.names, columns, length };
}

/** The rows whose label is not `null`. */
export function labelledRows(rows: Rows, labels: readonly unknown[]): Rows {
  if (!labels.includes(null)) return rows;
  return joinRanges(labels.flatMap((label, row) => (label === null ? [] : [{ rows, from: row, to: row + 1 }])));
}
