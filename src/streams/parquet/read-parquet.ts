import type { RowGroup } from "hyparquet";
import type { FormatReader, Reading } from "../format-reader.js";
import type { SeekableFile } from "../stored-file.js";
import { BatchMaker, type Cells } from "./batches.js";
import { readChunk } from "./chunks.js";
import { FlatCursor } from "./flat-cursor.js";
import { asDamage, readFooter } from "./footer.js";
import { holdsLongIntegers } from "./long-integers.js";
import { NestedCursor } from "./nested-cursor.js";
import { type Column, columnsOf, type Leaf, nodeOf } from "./schema.js";
import { Selection } from "./selection.js";
import { type Conversion, conversionOf } from "./values.js";

// This folder uses hyparquet's inner modules, which is why package.json pins its version and the build bundles it.

const BATCH_CELLS = 65_536;
const MOST_BATCH_ROWS = 4096;
/** A nested cell can hold thousands of fields. */
const MOST_NESTED_ROWS = 256;

/** Holds one row group as it is stored, and one decoded page of each column. */
export async function* readParquet(
  stored: SeekableFile,
  asked: Reading,
  onProgress: (bytesRead: number) => void,
): ReturnType<FormatReader> {
  const { file } = asked;
  const metadata = await readFooter(stored, file);
  const groups = metadata.row_groups.filter(({ num_rows }) => num_rows > 0n);
  const rowCount = groups.reduce((sum, { num_rows }) => sum + Number(num_rows), 0);
  let all: Column[];
  try {
    all = columnsOf(metadata);
  } catch (error) {
    throw asDamage(error, file);
  }
  const selection = new Selection(all, asked);
  const readers = selection.columns.map((column) => new ColumnReader(column, stored, selection));
  for (const reader of readers) await reader.chooseKinds(groups);
  const maker = new BatchMaker(selection);
  const mostRows = selection.columns.some(({ isNested }) => isNested) ? MOST_NESTED_ROWS : MOST_BATCH_ROWS;
  const batchRows = Math.min(mostRows, Math.ceil(BATCH_CELLS / readers.length));

  yield { rows: [], labels: [], lines: [], labelColumn: selection.label };
  let done = 0;
  for (const group of groups) {
    for (const reader of readers) await reader.open(group, done + 1);
    for (const end = done + Number(group.num_rows); done < end; ) {
      const length = Math.min(batchRows, end - done);
      // One buffer is far quicker to make, and to hand to a thread, than one a column.
      const room = new Float64Array(length * readers.length);
      const cells = readers.map((reader, at) => reader.take(room.subarray(at * length, (at + 1) * length), done + 1));
      const batch = maker.make(cells, done + 1, length);
      done += length;
      onProgress(Math.round(stored.size * (done / rowCount)));
      yield batch;
    }
  }
}

/** Follows one column through the row groups. A `row` is where a fault is reported. */
class ColumnReader {
  readonly #conversions: Conversion[] = [];
  #cursor: FlatCursor | NestedCursor | undefined;
  #sawInfinity = false;

  constructor(
    private readonly column: Column,
    private readonly stored: SeekableFile,
    private readonly selection: Selection,
  ) {}

  async chooseKinds(groups: readonly RowGroup[]): Promise<void> {
    const { name, leaves, isNested } = this.column;
    const { label, reading } = this.selection;
    const declared = isNested ? undefined : name === label ? "category" : reading.fields.get(name);
    try {
      for (const leaf of leaves) {
        const kind = declared ?? ((await holdsLongIntegers(leaf, groups, this.#readChunk)) ? "category" : undefined);
        this.#conversions.push(conversionOf(nodeOf(leaf.path).element, kind, this.#noteInfinity));
      }
    } catch (error) {
      throw this.#damage(error);
    }
  }

  async open(group: RowGroup, row: number): Promise<void> {
    const { column } = this;
    try {
      const chunks = await Promise.all(column.leaves.map((leaf) => this.#readChunk(group, leaf)));
      this.#cursor = column.isNested
        ? new NestedCursor(column, chunks, this.#conversions)
        : new FlatCursor(chunks[0], this.#conversions[0]);
    } catch (error) {
      throw this.#damage(error, row);
    }
  }

  take(room: Float64Array, row: number): Cells {
    const cursor = this.#cursor as FlatCursor | NestedCursor;
    try {
      return cursor instanceof FlatCursor ? cursor.take(room) : cursor.take(room.length);
    } catch (error) {
      throw this.#damage(error, row);
    }
  }

  readonly #readChunk = (group: RowGroup, leaf: Leaf) =>
    readChunk(this.stored, group, leaf, this.selection.reading.file);

  readonly #noteInfinity = (): void => {
    if (!this.#sawInfinity)
      this.selection.reading.warn("infinite values are taken as missing", undefined, this.column.name);
    this.#sawInfinity = true;
  };

  #damage(error: unknown, row?: number): Error {
    return asDamage(error, this.selection.reading.file, row, this.column.name);
  }
}
