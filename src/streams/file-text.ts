import { FileError, quote } from "./file-error.js";

const HEAD_LENGTH = 4096;
/** The byte after the mark tells it from a column named `PAR1`. */
const PARQUET_START = "PAR1\x15";
const GZIP_START = "\x1f\x8b";
/** UTF-16 with no BOM can be valid UTF-8, but a NUL then stands beside its first line break, if not before. */
const NUL_IN_FIRST_LINE = /^[^\r\n]*[\r\n]?\0/;
const SWAPPED_BOM = "\ufffe";

/** A file's text, in pieces. */
export async function* decodeText(
  pieces: AsyncIterable<Uint8Array>,
  file: string,
  encoding = "utf-8",
): AsyncGenerator<string> {
  const decode = decoderOf(encoding, file);
  let [start, head] = ["", ""];
  for await (const bytes of pieces) {
    start += String.fromCharCode(...bytes.subarray(0, PARQUET_START.length - start.length));
    if (start === PARQUET_START) throw new FileError("it is a Parquet file, not text; give --format parquet", file);
    if (start.startsWith(GZIP_START)) throw new FileError("it is gzipped; unzip it, or give it as a .gz file", file);
    const text = decode(bytes);
    if (head.length < HEAD_LENGTH) {
      head += text.slice(0, HEAD_LENGTH);
      if (NUL_IN_FIRST_LINE.test(head) || head.startsWith(SWAPPED_BOM)) throw notText(encoding, file);
    }
    if (text !== "") yield text;
  }
  const rest = decode();
  if (rest !== "") yield rest;
}

/** The function is called with no bytes at the end. */
function decoderOf(encoding: string, file: string): (bytes?: Uint8Array) => string {
  let decoder: InstanceType<typeof TextDecoder>;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch {
    const reason = `unknown encoding ${quote(String(encoding))}; give --encoding a name such as latin1, utf-16le or shift_jis`;
    throw new FileError(reason, file);
  }
  return (bytes) => {
    try {
      // Without `stream`, Node 20 reads the bytes 80 to 9F of Windows-1252, such as the euro sign, as controls.
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw notText(encoding, file);
    }
  };
}

function notText(encoding: string, file: string): FileError {
  const reason = `it is not ${encoding.toUpperCase()} text; name its encoding with --encoding, such as latin1, utf-16le or utf-16be`;
  return new FileError(reason, file);
}
