import { needsFlattening } from "../../features/flatten.js";
import { FileError, quote } from "../file-error.js";
import type { JsonObject } from "./columns.js";

export const AS_RECORDS = 'give an array of records or JSON Lines, as pandas writes with orient="records"';

/** A file's only object may be a whole table, which would otherwise be read as one wide row. */
export function checkIsOneRow(object: JsonObject, file: string, line: number): void {
  const cause = describeTable(object);
  if (cause !== undefined) throw new FileError(`${cause}; if the object is one row, pass --format jsonl`, file, line);
}

function describeTable(object: JsonObject): string | undefined {
  const values = Object.values(object);
  const wrapper = findRecords(object);
  if (wrapper !== undefined) {
    const pipe = `pipe them in with --format json, as from jq '.${wrapper.map((key) => `[${quote(key)}]`).join("")}'`;
    return `it is one object, with its records under ${quote(wrapper.join("."))}; ${pipe}`;
  }
  const holdsRows = (value: unknown): boolean => Array.isArray(value) && Array.isArray(value[0]);
  if (values.length === 0 || !(values.every(needsFlattening) || values.some(holdsRows))) return undefined;
  return `it is one object that holds a table by column or by index, as pandas' to_json does by default; ${AS_RECORDS}`;
}

/** The keys that lead to the longest array of objects. */
function findRecords(object: JsonObject): string[] | undefined {
  let longest: { path: string[]; length: number } | undefined;
  const search = (value: unknown, path: string[]): void => {
    if (Array.isArray(value)) {
      const holdsObjects = needsFlattening(value[0]) && !Array.isArray(value[0]);
      if (holdsObjects && value.length > (longest?.length ?? 0)) longest = { path, length: value.length };
    } else if (needsFlattening(value)) {
      for (const [key, inner] of Object.entries(value as JsonObject)) search(inner, [...path, key]);
    }
  };
  search(object, []);
  return longest?.path;
}
