import { FileError, notGzip } from "../../../src/streams/file-error.js";
import { parseRows, type ReadOptions, type RowSource } from "../../../src/streams/parse-rows.js";
import type { BytePiece, SeekableFile } from "../../../src/streams/stored-file.js";
import { gunzip } from "./gunzip.js";

/** A browser reads best by the megabyte, but such a piece would make progress jump and unzip to far more. */
const READ_BYTES = 1_048_576;
const PIECE_BYTES = 65_536;

/** `readRows` for a browser's `File`. */
export function readDroppedRows(file: File, options: ReadOptions): Promise<RowSource> {
  const opened: SeekableFile = {
    size: file.size,
    async read(start, end) {
      try {
        return new Uint8Array(await file.slice(start, end).arrayBuffer());
      } catch (error) {
        throw new FileError(`cannot be read: ${(error as Error).message}`, file.name);
      }
    },
    close: async () => {},
  };
  return parseRows({ stream: () => stream(opened, file.name), open: async () => opened }, file.name, options);
}

async function* stream({ size, read }: SeekableFile, name: string): AsyncGenerator<BytePiece> {
  let bytesRead = 0;
  async function* stored(): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    for (let start = 0; start < size; start += READ_BYTES) {
      const bytes = await read(start, start + READ_BYTES);
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
        const piece = bytes.subarray(at, at + PIECE_BYTES);
        bytesRead += piece.length;
        yield piece;
      }
    }
  }
  try {
    for await (const bytes of /\.gz$/i.test(name) ? gunzip(stored()) : stored()) {
      yield { bytes, bytesRead, totalBytes: size };
    }
  } catch (error) {
    throw error instanceof FileError ? error : new FileError(notGzip((error as Error).message), name);
  }
}
