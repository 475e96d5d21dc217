import { describe } from "./refusal.js";
import { isList } from "./sparse-writer.js";

/** The two forms in which a call gives its rows. */
export type RowSource = RowList | ColumnSet;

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

  row(index: number): unknown {
    return this.rows[index];
  }
}

export class ColumnSet {
  readonly names: string[];
  readonly columns: ArrayLike<unknown>[];
  readonly count: number;

  constructor(columns: unknown) {
    if (typeof columns !== "object" || columns === null || ArrayBuffer.isView(columns)) {
      throw new TypeError(`columns must be a record or an array of arrays, not ${describe(columns)}`);
    }
    this.names = Object.keys(columns);
    this.columns = Object.values(columns);
    if (this.names.length === 0) throw new TypeError("columns must hold at least one column");
    this.count = this.columns[0]?.length;
    this.columns.forEach((column, index) => {
      const name = describe(this.names[index]);
      if (!isList(column)) throw new TypeError(`column ${name} must be an array, not ${describe(column)}`);
      if (column.length !== this.count) {
        throw new TypeError(`column ${name} has ${column.length} rows, but the first has ${this.count}`);
      }
    });
  }

  row(index: number): unknown {
    return Object.fromEntries(this.names.map((name, column) => [name, this.columns[column][index]]));
  }
}
