import type { FieldKind, Row } from "../features/row.js";
import type { SeekableFile } from "./stored-file.js";
import type { Table } from "./table.js";

export interface RowBatch {
  rows: Row[];
  /** `null`: the row has no label. */
  labels: (string | null)[];
  /** The line on which each row starts, from 1. In a Parquet file, the number of the row. */
  lines: number[];
  /** With the option `weight`: how many rows each counts as. */
  weights?: number[];
}

/** A batch as its reader gives it. All of one file's are of objects, or all are tables with the same columns. */
export interface FileBatch<Rows extends Row[] | Table = Row[] | Table> extends Omit<RowBatch, "rows"> {
  rows: Rows;
}

/** A batch with the name of the column that its labels came from. */
export interface LabelledBatch<Rows extends Row[] | Table = Row[]> extends FileBatch<Rows> {
  labelColumn: string | undefined;
}

/** Whole lines, each ending in `\n`. */
export interface TextBlock {
  text: string;
  /** The number of the first line, from 1. */
  line: number;
}

/** The file in hand and what the caller asked of it. */
export interface Reading {
  readonly file: string;
  readonly label: string | false | undefined;
  /** The label column of the file that a model learned from, if these rows are for it to predict. */
  readonly learnedLabel?: string;
  /** It is read as a number field, and taken out of the rows afterwards. */
  readonly weight?: string;
  readonly fields: ReadonlyMap<string, FieldKind>;
  readonly ignore: ReadonlySet<string>;
  readonly header?: boolean;
  readonly decimal?: "point" | "comma";
  warn(reason: string, line?: number, column?: string): void;
}

/** Yields nothing until the label column is settled. A batch may be empty. */
export type FormatReader = (
  blocks: AsyncIterable<TextBlock>,
  reading: Reading,
) => AsyncGenerator<LabelledBatch<Row[] | Table>, void>;

/** For a format whose lines can be of any length: it takes the text in the pieces in which it comes. */
export interface PieceReader {
  fromPieces(pieces: AsyncIterable<string>, reading: Reading): ReturnType<FormatReader>;
}

/** For a format that is not read from start to end as text. Its code is loaded when a file needs it. */
export interface SeekingReader {
  load(): Promise<
    (stored: SeekableFile, reading: Reading, onProgress: (bytesRead: number) => void) => ReturnType<FormatReader>
  >;
}
