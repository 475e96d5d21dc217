import { getMaxDefinitionLevel } from "hyparquet/src/schema.js";
import type { FieldValue } from "../../features/row.js";
import type { TableColumn } from "../table.js";
import type { Chunk } from "./chunks.js";
import { type Page, pagesOf } from "./pages.js";
import type { Conversion } from "./values.js";

/** Reads a row group's column of one value a row. */
export class FlatCursor {
  readonly #pages: Iterator<Page, void>;
  readonly #presentLevel: number;
  #page: TableColumn = [];
  #at = 0;

  constructor(
    chunk: Chunk,
    private readonly conversion: Conversion,
  ) {
    this.#pages = pagesOf(chunk, conversion);
    this.#presentLevel = getMaxDefinitionLevel(chunk.decoder.schemaPath);
  }

  /** The next rows. Numbers are put in `room`, which has a place for each. */
  take(room: Float64Array): TableColumn {
    let values: FieldValue[] = [];
    for (let filled = 0; filled < room.length; ) {
      while (this.#at === this.#page.length) this.#turnPage();
      const from = this.#at;
      this.#at = Math.min(this.#page.length, from + room.length - filled);
      if (Array.isArray(this.#page)) values = values.concat(this.#page.slice(from, this.#at));
      else room.set(this.#page.subarray(from, this.#at), filled);
      filled += this.#at - from;
    }
    return this.conversion.givesNumbers ? room : values;
  }

  #turnPage(): void {
    const page = this.#pages.next().value;
    if (!page) throw new Error("the column has fewer rows than its row group");
    this.#page = withNulls(page, this.#presentLevel);
    this.#at = 0;
  }
}

function withNulls({ values, definitionLevels }: Page, presentLevel: number): TableColumn {
  const { length } = definitionLevels;
  if (length <= values.length) return values;
  const rows = Array.isArray(values) ? new Array(length).fill(null) : new Float64Array(length).fill(Number.NaN);
  for (let row = 0, next = 0; row < length; row++)
    if (definitionLevels[row] === presentLevel) rows[row] = values[next++];
  return rows;
}
