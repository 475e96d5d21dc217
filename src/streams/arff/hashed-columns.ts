import { saltOf } from "../../features/keys.js";
import type { SparseVector } from "../../features/row.js";
import type { Cells } from "./cells.js";
import type { Column } from "./column.js";

/** Gives each name its own 32-bit index. The order of the names makes no difference. */
export function indexNames(names: Iterable<string>): Map<string, number> {
  const indices = new Map<string, number>();
  const taken = new Set<number>();
  // A name that loses its hash tries again after all the others, so that it displaces none of them.
  // It therefore has another index in a file that lacks its rival, which 32 bits make rare.
  for (let waiting = [...names].sort(), round = 0; waiting.length > 0; round++) {
    const losers: string[] = [];
    for (const name of waiting) {
      const index = saltOf(round === 0 ? name : `${round}\0${name}`) >>> 0;
      if (taken.has(index)) losers.push(name);
      else indices.set(name, index);
      taken.add(index);
    }
    waiting = losers;
  }
  return indices;
}

/** Packs number columns into one sparse vector, at a cost that follows a row's non-zeros. */
export class HashedColumns {
  readonly #byPosition = new Map<number, { column: Column; index: number }>();
  /** Such as `{1,0}`, where leaving a value out means 1. */
  readonly #nonZeroIfOmitted: number[];

  /** `allNames` includes ignored attributes, so that leaving one out moves no other. */
  constructor(columns: readonly Column[], allNames: Iterable<string>) {
    const indices = indexNames(allNames);
    for (const column of columns) {
      this.#byPosition.set(column.position, { column, index: indices.get(column.name) as number });
    }
    this.#nonZeroIfOmitted = columns.filter(({ omitted }) => omitted !== "0").map(({ position }) => position);
  }

  /** What even an empty row holds. */
  get leastEntries(): number {
    return this.#nonZeroIfOmitted.length;
  }

  read(cells: Cells, line: number): SparseVector {
    const entries: { index: number; value: number }[] = [];
    for (const position of [...cells.keys(), ...this.#nonZeroIfOmitted.filter((other) => !cells.has(other))]) {
      const hashed = this.#byPosition.get(position);
      if (hashed === undefined) continue;
      const value = hashed.column.readNumber(cells.get(position), line) ?? Number.NaN;
      if (value !== 0) entries.push({ index: hashed.index, value });
    }
    // The encoder would otherwise sort the row each time that it is predicted, observed or learned.
    entries.sort((a, b) => a.index - b.index);
    return { indices: entries.map(({ index }) => index), values: entries.map(({ value }) => value) };
  }
}
