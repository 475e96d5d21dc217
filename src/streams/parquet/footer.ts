import type { FileMetaData } from "hyparquet";
import { parquetMetadata } from "hyparquet/src/metadata.js";
import { FileError } from "../file-error.js";
import type { SeekableFile } from "../stored-file.js";

const MARK = "PAR1";
const ENCRYPTED_MARK = "PARE";
/** The footer's length, then the mark. */
const TAIL_BYTES = 8;

/** The schema, and where each row group lies. */
export async function readFooter(stored: SeekableFile, file: string): Promise<FileMetaData> {
  const { size } = stored;
  if (size === 0) throw new FileError("it is empty", file);
  const start = String.fromCharCode(...(await stored.read(0, Math.min(size, MARK.length))));
  if (start === ENCRYPTED_MARK) throw new FileError("it is encrypted; give a decrypted copy", file);
  if (start.startsWith("\x1f\x8b"))
    throw new FileError("Parquet cannot be read from inside gzip; unzip it first", file);
  if (start !== MARK) throw new FileError("it is not a Parquet file; name its format with --format", file);
  const tail = await stored.read(Math.max(0, size - TAIL_BYTES), size);
  if (String.fromCharCode(...tail.subarray(-MARK.length)) !== MARK || size < MARK.length + TAIL_BYTES) {
    throw new FileError("its Parquet footer is missing: the file is cut short, or is still being written", file);
  }
  try {
    const length = new DataView(tail.buffer).getUint32(0, true) + TAIL_BYTES;
    return parquetMetadata((await readRange(stored, size - length, size)).buffer, { geoparquet: false });
  } catch (error) {
    throw asDamage(error, file);
  }
}

/** For a range that the file itself states. */
export async function readRange(stored: SeekableFile, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  if (start >= 0 && end >= start && end <= stored.size) return stored.read(start, end);
  throw new Error("a part of it lies outside the file");
}

/** What a decoder throws, as a refusal. */
export function asDamage(error: unknown, file: string, row?: number, column?: string): FileError {
  if (error instanceof FileError) return error;
  const cause = (error as Error).message;
  return new FileError(`the Parquet data is damaged, or of a kind that is not supported (${cause})`, file, row, column);
}
