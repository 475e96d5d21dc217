import type { Table } from "./table.js";

/** Fills a table a cell at a time. Within it, a column must hold only numbers or only strings. */
export class TableBuilder {
  /** Column after column. One buffer is far quicker to make, and to hand to a thread, than one a column. */
  readonly numbers: Float64Array;
  readonly #strings: (string | null)[][] = [];

  constructor(
    private readonly names: readonly string[],
    private readonly mostRows: number,
  ) {
    this.numbers = new Float64Array(names.length * mostRows);
  }

  set(row: number, place: number, value: number | string | null): void {
    if (typeof value === "string") {
      this.#strings[place] ??= new Array(this.mostRows).fill(null);
      this.#strings[place][row] = value;
    } else {
      // Adding zero turns -0 into 0.
      this.numbers[place * this.mostRows + row] = (value ?? Number.NaN) + 0;
    }
  }

  /** Where a column starts in `numbers`. */
  startOf(place: number): number {
    return place * this.mostRows;
  }

  finish(length: number): Table {
    const { names, mostRows } = this;
    const columns = names.map(
      (_, place) =>
        this.#strings[place]?.slice(0, length) ?? this.numbers.subarray(place * mostRows, place * mostRows + length),
    );
    return { names, columns, length };
  }
}
