import { open } from "node:fs/promises";
import { pipeline, type Readable } from "node:stream";
import { getSystemErrorMap } from "node:util";
import { createGunzip } from "node:zlib";
import { FileError, notGzip } from "./file-error.js";

/** A piece of a file, with how far reading has come in the bytes as stored. */
export interface BytePiece {
  bytes: Buffer;
  bytesRead: number;
  totalBytes: number | undefined;
}

/** The bytes of a file, plain or `.gz`, or of standard input (`-`). The last piece is empty. */
export async function* readBytes(path: string, file: string): AsyncGenerator<BytePiece> {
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

function describeFailure({ code, errno, message }: NodeJS.ErrnoException): string {
  if (code?.startsWith("Z_")) return notGzip(message);
  return `cannot be read: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`;
}
