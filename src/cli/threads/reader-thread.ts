import { on } from "node:events";
import { storedFile } from "../../streams/file-bytes.js";
import type { FileBatch } from "../../streams/format-reader.js";
import { givesTables } from "../../streams/formats.js";
import { type BatchOptions, type BatchSource, parseBatches } from "../../streams/parse-rows.js";
import type { ReaderNews, ReaderTask } from "./reader-worker.js";
import { startThread, threadsFor } from "./start-thread.js";

/** Reads a large file of tables on a thread of its own. Objects take as long to copy from one as to parse. */
export async function readBatches(path: string, file: string, reading: BatchOptions): Promise<BatchSource> {
  if (!givesTables(file, reading.format) || threadsFor(path) === 1)
    return parseBatches(storedFile(path, file), file, reading);

  const { onWarning, onProgress, ...options } = reading;
  const worker = startThread("reader-worker", { path, file, options } satisfies ReaderTask);
  const messages = on(worker, "message");

  /** Warnings and errors take effect only now, after the rows before them. */
  async function next(): Promise<ReaderNews> {
    for (;;) {
      const news: ReaderNews = (await messages.next()).value[0];
      if (news.kind === "warning") onWarning?.(news.message);
      else if (news.kind === "progress") onProgress?.(news.bytesRead, news.totalBytes);
      else if (news.kind !== "error") return news;
      else {
        void worker.terminate();
        throw new Error(news.message);
      }
    }
  }

  async function* batches(): AsyncGenerator<FileBatch> {
    try {
      for (let news = await next(); news.kind === "batch"; news = await next()) {
        worker.postMessage(null);
        yield news.batch;
      }
    } finally {
      void worker.terminate();
    }
  }

  const first = await next();
  return { labelColumn: first.kind === "open" ? first.labelColumn : undefined, [Symbol.asyncIterator]: batches };
}
