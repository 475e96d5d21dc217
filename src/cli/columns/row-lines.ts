import { RowError } from "../../index.js";
import { FileError } from "../../streams/read-rows.js";

/** Runs a model's call on rows from these lines, so that a refused row is named by its place in the file. */
export function atLines<Result>(file: string, lines: readonly number[], call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw error instanceof RowError ? new FileError(error.reason, file, lines[error.row], error.field) : error;
  }
}
