import { quoteList } from "../file-error.js";
import type { Reading } from "../format-reader.js";

/** A misspelt name in `ignore` or `fields` would otherwise do nothing, unnoticed. */
export function warnOfAbsentColumns(exists: (name: string) => boolean, reading: Reading, line?: number): void {
  for (const [use, asked] of [
    ["ignore", reading.ignore],
    ["give a kind to", reading.fields],
  ] as const) {
    const absent = [...asked.keys()].filter((name) => !exists(name) && name !== reading.weight);
    if (absent.length > 0) reading.warn(`there is no column ${quoteList(absent)} to ${use}`, line);
  }
}
