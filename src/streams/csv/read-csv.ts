import { FileError } from "../file-error.js";
import type { FormatReader } from "../format-reader.js";
import { CsvBody } from "./body.js";
import { readHeader } from "./header.js";
import { findLayout } from "./layout.js";

/** The first rows pick among `delimiters`. The earlier wins a tie, and a file of one column takes the last. */
export function csvReader(delimiters: readonly string[]): FormatReader {
  return async function* (blocks, reading) {
    let head = "";
    let body: CsvBody | undefined;
    const start = (ended: boolean) => {
      const layout = findLayout(head, delimiters, reading, ended);
      if (!layout && ended) throw new FileError("it is empty", reading.file);
      if (!layout) return [];
      const header = readHeader(head, layout, reading);
      body = new CsvBody(header, reading);
      return body.read(head.slice(header.bodyOffset), ended);
    };
    for await (const { text } of blocks) {
      if (!body) head += text;
      yield* body ? body.read(text, false) : start(false);
    }
    yield* body ? body.read("", true) : start(true);
  };
}
