import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import type { ColumnDecoder, Compressors, RowGroup } from "hyparquet/src/types.js";
import { snappyUncompressor } from "hysnappy";
import { FileError } from "../file-error.js";
import type { SeekableFile } from "../stored-file.js";
import { readRange } from "./footer.js";
import { type Leaf, nodeOf } from "./schema.js";

const SNAPPY_ALONE = { SNAPPY: snappyUncompressor() };

/** One leaf of one row group, still compressed. */
export interface Chunk {
  readonly bytes: Uint8Array;
  readonly decoder: ColumnDecoder;
}

export async function readChunk(
  stored: SeekableFile,
  group: RowGroup,
  { path, place }: Leaf,
  file: string,
): Promise<Chunk> {
  const { meta_data, crypto_metadata, file_path } = group.columns[place];
  const { element, path: pathInSchema } = nodeOf(path);
  if (crypto_metadata) {
    const reason = "the column is encrypted; leave it out with --ignore, or give a decrypted copy";
    throw new FileError(reason, file, undefined, pathInSchema.join("."));
  }
  if (file_path) throw new FileError("it only describes other Parquet files; give one of those", file);
  if (!meta_data) throw new Error("a column has no description");
  const { type, codec, dictionary_page_offset, data_page_offset, total_compressed_size } = meta_data;
  // Some writers give 0 for "no dictionary".
  const start = Number(dictionary_page_offset || data_page_offset);
  const bytes = await readRange(stored, start, start + Number(total_compressed_size));
  // Snappy is the usual codec, and the others take longer to load than a small file takes to read.
  const compressors: Compressors =
    codec === "SNAPPY" || codec === "UNCOMPRESSED" ? SNAPPY_ALONE : (await import("hyparquet-compressors")).compressors;
  return {
    bytes,
    decoder: { pathInSchema, type, element, schemaPath: path, codec, compressors, parsers: DEFAULT_PARSERS },
  };
}
