import { readBytes } from "./file-bytes.js";
import { FileError, NOT_UTF8 } from "./file-error.js";
import type { TextPiece } from "./parse-rows.js";

/** The decoded text of a file, plain or `.gz`, or of standard input (`-`). */
export async function* readText(path: string, file: string): AsyncGenerator<TextPiece> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    for await (const { bytes, bytesRead, totalBytes } of readBytes(path, file)) {
      // The last piece is empty.
      yield { text: decoder.decode(bytes, { stream: bytes.length > 0 }), bytesRead, totalBytes };
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw code === "ERR_ENCODING_INVALID_ENCODED_DATA" ? new FileError(NOT_UTF8, file) : error;
  }
}
