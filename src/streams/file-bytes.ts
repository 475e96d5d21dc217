import { open, stat } from "node:fs/promises";
import { pipeline, type Readable } from "node:stream";
import { getSystemErrorMap } from "node:util";
import { createGunzip } from "node:zlib";
import { FileError, notGzip } from "./file-error.js";
import type { BytePiece, SeekableFile, StoredFile } from "./stored-file.js";

/** Node takes a length of 31 bits. */
const LONGEST_READ = 2 ** 30;

export function storedFile(path: string, file: string): StoredFile {
  return { stream: () => readBytes(path, file), open: () => openSeekable(path, file) };
}

/** The bytes of a file, plain or `.gz`, or of standard input (`-`). The last piece is empty. */
export async function* readBytes(path: string, file: string): AsyncGenerator<BytePiece<Buffer>> {
  try {
    const handle = path === "-" ? undefined : await open(path);
    const stats = await handle?.stat();
    const totalBytes = stats?.isFile() ? stats.size : undefined;
    const stored: Readable = handle?.createReadStream() ?? process.stdin;
    // The pipeline's errors reach the loop below, so its callback has nothing to do.
    const unzipped = /\.gz$/i.test(path) ? pipeline(stored, createGunzip({ chunkSize: 65536 }), () => {}) : stored;
    let bytesRead = 0;
    stored.on("data", (chunk: Uint8Array) => {
      bytesRead += chunk.length;
    });
    for await (const bytes of unzipped) yield { bytes, bytesRead, totalBytes };
    yield { bytes: Buffer.alloc(0), bytesRead, totalBytes };
  } catch (error) {
    throw new FileError(describeFailure(error as NodeJS.ErrnoException), file);
  }
}

async function openSeekable(path: string, file: string): Promise<SeekableFile> {
  const refuse = (error: NodeJS.ErrnoException): never => {
    throw new FileError(describeFailure(error), file);
  };
  const stats = path === "-" ? undefined : await stat(path).catch(refuse);
  if (stats?.isDirectory()) throw new FileError("it is a folder; give the files in it one at a time", file);
  if (!stats?.isFile()) {
    throw new FileError("Parquet is read from its end, so it cannot come through a pipe; give the file's path", file);
  }
  const handle = await open(path).catch(refuse);
  return {
    size: stats.size,
    async read(start, end) {
      const bytes = new Uint8Array(end - start);
      for (let at = 0; at < bytes.length; ) {
        const { bytesRead } = await handle
          .read(bytes, at, Math.min(bytes.length - at, LONGEST_READ), start + at)
          .catch(refuse);
        if (bytesRead === 0) throw new FileError("it became shorter while it was read", file);
        at += bytesRead;
      }
      return bytes;
    },
    close: () => handle.close(),
  };
}

function describeFailure({ code, errno, message }: NodeJS.ErrnoException): string {
  if (code?.startsWith("Z_")) return notGzip(message);
  return `cannot be read: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`;
}
