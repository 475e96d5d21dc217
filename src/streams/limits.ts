import { LIMITS } from "../features/limits.js";
import { FileError, quote } from "./file-error.js";

/** Stated in docs/limits.md. Lengths are in characters. */
export const FILE_LIMITS = {
  /** Without it, one unclosed quote would pull the rest of the file into memory. */
  rowLength: 16_000_000,
  csvHeaderLength: 2_000_000,
  csvHeaderLine: 1_000,
  /** The start of a file, which shows its columns' kinds and whether it has a header. */
  csvSampleLength: 60_000,
  /** How far rows are held back for a later cell to show the decimal mark or a column's kind. */
  csvLookAhead: 2_000_000,
  jsonDepth: 64,
  arffHeaderLength: 64_000_000,
  arffAttributes: 1_000_000,
  arffNominalValues: 4_000_000,
} as const;

/** For columns that each become a field of a record. */
export function checkColumns(names: readonly string[], file: string, line: number): void {
  if (names.length > LIMITS.fieldsInRow) {
    throw new FileError(`there are ${names.length} columns; the limit is ${LIMITS.fieldsInRow}`, file, line);
  }
  for (const name of names) checkName(name, file, line);
}

export function checkName(name: string, file: string, line: number): void {
  if (name.length <= LIMITS.nameLength) return;
  const reason = `the name ${quote(name)} has ${name.length} characters; the limit is ${LIMITS.nameLength}`;
  throw new FileError(reason, file, line);
}
