import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Row } from "../src/index.js";
import { readRows } from "../src/node.js";

/** An entry of a data folder's suite.json. */
export interface Stream {
  readonly name: string;
  readonly file: string;
  readonly kind: "table" | "words" | "text";
  readonly chunk: number;
}

export interface StreamRows {
  readonly rows: Row[];
  readonly labels: string[];
}

/** A stream in memory, from a file or from a seed. */
export interface LoadedStream extends Omit<Stream, "file">, StreamRows {}

/** The suite's streams, or those of them that are named, with their files' full paths. */
export function readSuite(folder: string | undefined, names?: readonly string[]): Stream[] {
  if (folder === undefined) throw new Error("give --data DIR, a folder with a suite.json");
  const streams: Stream[] = JSON.parse(readFileSync(join(folder, "suite.json"), "utf8"));
  const unknown = names?.find((name) => !streams.some((stream) => stream.name === name));
  if (unknown !== undefined) throw new Error(`suite.json has no stream "${unknown}"`);
  return streams
    .filter(({ name }) => names?.includes(name) ?? true)
    .map((stream) => ({ ...stream, file: join(folder, stream.file) }));
}

/** A stream's labelled rows, or the first `most` of them, in memory, so that parsing stays out of the timings. */
export async function loadStream({ file }: Stream, most = Number.POSITIVE_INFINITY): Promise<StreamRows> {
  const loaded: StreamRows = { rows: [], labels: [] };
  for await (const { rows, labels } of await readRows(file)) {
    labels.forEach((label, row) => {
      if (label === null || loaded.rows.length === most) return;
      loaded.rows.push(rows[row]);
      loaded.labels.push(label);
    });
    if (loaded.rows.length === most) break;
  }
  return loaded;
}
