import { refuseOthers } from "../features/unknown-options.js";
import { storedFile } from "./file-bytes.js";
import { FileError } from "./file-error.js";
import type { RowBatch } from "./format-reader.js";
import { type Format, formatNames } from "./formats.js";
import { parseRows, type ReadOptions, type RowSource } from "./parse-rows.js";

export { FileError, type Format, formatNames, type ReadOptions, type RowBatch, type RowSource };

/**
 * Streams the rows of a file, plain or `.gz`, or of standard input (`-`). Both this call and the loop over its result
 * can throw a `FileError`.
 *
 * @example
 * for await (const { rows, labels } of await readRows("mail.csv.gz")) console.log(rows[0], labels[0]);
 */
export async function readRows(path: string, options: ReadOptions = {}): Promise<RowSource> {
  const { format, label, weight, fields, ignore, header, encoding, decimal, onWarning, onProgress, ...others } =
    options;
  refuseOthers(
    others,
    "readRows",
    "format, label, weight, fields, ignore, header, encoding, decimal, onWarning and onProgress",
  );
  const file = path === "-" ? "standard input" : path;
  return parseRows(storedFile(path, file), file, options);
}
