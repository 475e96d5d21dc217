import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";

/** A thread must start and warm up, which less text than this does not repay. */
const LEAST_TEXT_BYTES = 4_000_000;
const USUAL_GZIP_RATIO = 4;

/** How many threads a file is worth. A pipe has no size, and gets one. */
export function threadsFor(path: string): number {
  try {
    const bytes = path === "-" ? 0 : statSync(path).size * (/\.gz$/i.test(path) ? USUAL_GZIP_RATIO : 1);
    return bytes < LEAST_TEXT_BYTES ? 1 : availableParallelism();
  } catch {
    // The reader says what is wrong with the path.
    return 1;
  }
}

export function startThread(entry: "reader-worker" | "lane-worker", workerData: unknown): Worker {
  // Of this same build, since each has its own names for the members of what is sent.
  const extension = extname(fileURLToPath(import.meta.url));
  // Without the process's flags, some of which, such as `--input-type`, a worker cannot start with.
  return new Worker(new URL(`./${entry}${extension}`, import.meta.url), { workerData, execArgv: [] });
}
