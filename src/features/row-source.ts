import type { Batch } from "./batch.js";
import { describe } from "./refusal.js";
import { isList } from "./type-guards.js";

/** The forms in which a call gives its rows. A batch holds rows that the same encoder found familiar. */
export type RowSource = RowList | ColumnSet | Batch;

/** What a call says of its rows, with an item for each. Without weights, every row counts as one. */
export interface Labelling {
  readonly labels: ArrayLike<unknown>;
  readonly weights?: ArrayLike<unknown>;
}

/** Starts the name of a field that the library derives, and that no user gave. */
export const DERIVED_MARK = "\0";

/** A flat record, with derived numbers that are a run of bytes. An object with a key for each would be far slower. */
export class ExtendedRow {
  constructor(
    readonly fields: Readonly<Record<string, unknown>>,
    readonly derivedNames: readonly string[],
    readonly codes: Uint8Array,
    readonly firstCode: number,
    readonly codeCount: number,
  ) {}
}

export class RowList {
  readonly rows: ArrayLike<unknown>;

  constructor(rows: unknown) {
    if (!Array.isArray(rows)) throw new TypeError(`rows must be an array, not ${describe(rows)}`);
    this.rows = rows;
  }

  get count(): number {
    return this.rows.length;
  }
}

export class ColumnSet {
  constructor(
    readonly names: readonly string[],
    readonly columns: readonly ArrayLike<unknown>[],
    readonly count: number,
  ) {}

  row(index: number): object {
    return Object.fromEntries(this.names.map((name, column) => [name, this.columns[column][index]]));
  }
}

export function checkedColumns(given: unknown): ColumnSet {
  if (typeof given !== "object" || given === null || ArrayBuffer.isView(given)) {
    throw new TypeError(`columns must be a record or an array of arrays, not ${describe(given)}`);
  }
  const names = Object.keys(given);
  const columns: ArrayLike<unknown>[] = Object.values(given);
  if (names.length === 0) throw new TypeError("columns must hold at least one column");
  const count = columns[0]?.length;
  columns.forEach((column, index) => {
    const name = describe(names[index]);
    if (!isList(column)) throw new TypeError(`column ${name} must be an array, not ${describe(column)}`);
    if (column.length !== count) {
      throw new TypeError(`column ${name} has ${column.length} rows, but the first has ${count}`);
    }
  });
  return new ColumnSet(names, columns, count);
}
