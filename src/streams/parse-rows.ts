import type { FieldKind } from "../features/row.js";
import { takeWeights } from "./columns/weight-column.js";
import { FileError, locate } from "./file-error.js";
import { decodeText } from "./file-text.js";
import type { FileBatch, FormatReader, Reading, RowBatch } from "./format-reader.js";
import { type Format, findReader } from "./formats.js";
import type { BytePiece, StoredFile } from "./stored-file.js";
import { isTable, rowObjects } from "./table.js";
import { textBlocks } from "./text-blocks.js";

export interface ReadOptions {
  /** By default the file's extension decides. Standard input needs it. */
  format?: Format;
  /**
   * The label column. By default it is the one named `class` or `label`, else the last. With `false` the file needs
   * none: a column named `class` or `label` is still taken, but the last is an ordinary field.
   */
  label?: string | false;
  /** The column that says how many rows each row counts as. It is not a field. */
  weight?: string;
  /** Kinds by column. Any other column takes the kind of its first value that is not missing. */
  fields?: Record<string, FieldKind>;
  /** Columns to leave out. */
  ignore?: readonly string[];
  /** With `false`, a CSV or TSV file's first row is data, and its columns are `column 1`, `column 2`, ... */
  header?: boolean;
  /** A name that `TextDecoder` knows, such as `latin1` or `utf-16le`. The default is UTF-8. */
  encoding?: string;
  /** The decimal mark of a CSV or TSV file. By default the file's own numbers decide. */
  decimal?: "point" | "comma";
  onWarning?(message: string): void;
  /** Counts bytes as stored, before unzipping. A pipe has no total. */
  onProgress?(bytesRead: number, totalBytes: number | undefined): void;
}

export type BatchOptions = ReadOptions & Pick<Reading, "learnedLabel">;

/** Can be iterated once. Ending the loop, early or not, closes the file. */
export interface RowSource extends AsyncIterable<RowBatch> {
  readonly labelColumn: string | undefined;
}

/** A `RowSource` for our own code, which takes a table as it is. */
export interface BatchSource extends AsyncIterable<FileBatch> {
  readonly labelColumn: string | undefined;
}

/** `readRows` from the bytes on. Nothing from here down uses Node's APIs, so a file means the same in a browser. */
export async function parseRows(stored: StoredFile, file: string, options: ReadOptions): Promise<RowSource> {
  const source = await parseBatches(stored, file, options);
  return { labelColumn: source.labelColumn, [Symbol.asyncIterator]: () => asObjects(source[Symbol.asyncIterator]()) };
}

export function withObjects(batch: FileBatch): RowBatch {
  return isTable(batch.rows) ? { ...batch, rows: rowObjects(batch.rows) } : (batch as RowBatch);
}

async function* asObjects(batches: AsyncIterator<FileBatch>): AsyncGenerator<RowBatch, void> {
  for await (const batch of { [Symbol.asyncIterator]: () => batches }) yield withObjects(batch);
}

export async function parseBatches(stored: StoredFile, file: string, options: BatchOptions): Promise<BatchSource> {
  const { weight } = options;
  const fields = new Map(Object.entries(options.fields ?? {}));
  const ignore = new Set(options.ignore);
  if (weight !== undefined) {
    fields.set(weight, "number");
    ignore.delete(weight);
  }
  const reading: Reading = {
    file,
    label: options.label,
    learnedLabel: options.learnedLabel,
    weight,
    fields,
    ignore,
    header: options.header,
    decimal: options.decimal,
    warn: (reason, line, column) => options.onWarning?.(locate(reason, file, line, column)),
  };
  const batches = readFormat(stored, reading, options);
  const first = await batches.next();
  if (weight !== undefined && weight === first.value?.labelColumn) {
    await batches.return();
    throw new FileError("one column cannot be both the label and the weight", file, undefined, weight);
  }
  let started = false;
  return {
    labelColumn: first.value?.labelColumn,
    [Symbol.asyncIterator]() {
      if (started) throw new FileError("its rows have been read; call readRows again for a second pass", file);
      started = true;
      return resume(first, batches, (batch) => (weight === undefined ? batch : takeWeights(batch, weight, file)));
    },
  };
}

async function* readFormat(stored: StoredFile, reading: Reading, options: ReadOptions): ReturnType<FormatReader> {
  const { file } = reading;
  const reader = findReader(file, options.format);
  if (!("load" in reader)) {
    const text = decodeText(withProgress(stored.stream(), options), file, options.encoding);
    return yield* "fromPieces" in reader ? reader.fromPieces(text, reading) : reader(textBlocks(text, file), reading);
  }
  const read = await reader.load();
  const opened = await stored.open();
  try {
    yield* read(opened, reading, (bytesRead) => options.onProgress?.(bytesRead, opened.size));
  } finally {
    await opened.close();
  }
}

async function* withProgress(
  pieces: AsyncIterable<BytePiece>,
  { onProgress }: ReadOptions,
): AsyncGenerator<Uint8Array> {
  for await (const { bytes, bytesRead, totalBytes } of pieces) {
    onProgress?.(bytesRead, totalBytes);
    yield bytes;
  }
}

async function* resume(
  first: IteratorResult<FileBatch, void>,
  rest: AsyncGenerator<FileBatch, void>,
  finish: (batch: FileBatch) => FileBatch,
): AsyncGenerator<FileBatch, void> {
  try {
    for (let next = first; !next.done; next = await rest.next()) {
      const { rows, labels, lines } = next.value;
      if (rows.length > 0) yield finish({ rows, labels, lines });
    }
  } finally {
    await rest.return();
  }
}
