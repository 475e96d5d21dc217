import { on } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { storedFile } from "../../streams/file-bytes.js";
import type { FileBatch } from "../../streams/format-reader.js";
import { type BatchOptions, parseBatches } from "../../streams/parse-rows.js";
import { isTable } from "../../streams/table.js";

// A thread that reads a file. It is sent a message for each batch that has been taken.

export interface ReaderTask {
  path: string;
  file: string;
  options: Omit<BatchOptions, "onWarning" | "onProgress">;
}

/** In the order in which a reader on the main thread would have met them. */
export type ReaderNews =
  | { kind: "warning" | "error"; message: string }
  | { kind: "progress"; bytesRead: number; totalBytes: number | undefined }
  | { kind: "open"; labelColumn: string | undefined }
  | { kind: "batch"; batch: FileBatch }
  | { kind: "end" };

const MOST_BATCHES_AHEAD = 16;

const port = parentPort as MessagePort;
const tell = (news: ReaderNews, moved: ArrayBuffer[] = []): void => port.postMessage(news, moved);

function buffersOf({ rows }: FileBatch): ArrayBuffer[] {
  const columns = isTable(rows) ? rows.columns : [];
  return [...new Set(columns.flatMap((column) => (Array.isArray(column) ? [] : [column.buffer as ArrayBuffer])))];
}

async function read({ path, file, options }: ReaderTask): Promise<void> {
  const taken = on(port, "message");
  const source = await parseBatches(storedFile(path, file), file, {
    ...options,
    onWarning: (message) => tell({ kind: "warning", message }),
    onProgress: (bytesRead, totalBytes) => tell({ kind: "progress", bytesRead, totalBytes }),
  });
  tell({ kind: "open", labelColumn: source.labelColumn });
  let sent = 0;
  for await (const batch of source) {
    tell({ kind: "batch", batch }, buffersOf(batch));
    if (++sent >= MOST_BATCHES_AHEAD) await taken.next();
  }
  tell({ kind: "end" });
}

read(workerData).catch(({ message }: Error) => tell({ kind: "error", message }));
