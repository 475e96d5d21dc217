import { parquetHeader } from "hyparquet/src/column.js";
import { decompressPage, readDataPage, readDataPageV2 } from "hyparquet/src/datapage.js";
import { readPlain } from "hyparquet/src/plain.js";
import type { TableColumn } from "../table.js";
import type { Chunk } from "./chunks.js";
import type { Conversion } from "./values.js";

export interface Page {
  /** Those that are not null. */
  readonly values: TableColumn;
  /** For each value or null, how much of its path is there. Empty if the column has no nulls by its schema. */
  readonly definitionLevels: Uint8Array | Uint32Array;
  readonly repetitionLevels: Uint8Array | Uint32Array;
}

/** Decodes a page at a time, since a row group can be gigabytes once decoded. A dictionary is converted only once. */
export function* pagesOf({ reader, decoder }: Chunk, { convert }: Pick<Conversion, "convert">): Generator<Page, void> {
  const { type, element, codec, compressors } = decoder;
  let dictionary: TableColumn = [];
  while (reader.offset < reader.view.byteLength) {
    const header = parquetHeader(reader);
    const stored = new Uint8Array(reader.view.buffer, reader.offset, header.compressed_page_size);
    reader.offset += stored.length;
    const unpacked = () => decompressPage(stored, header.uncompressed_page_size, codec, compressors);
    const { dictionary_page_header: words, data_page_header: first, data_page_header_v2: second } = header;
    if (words) {
      const { buffer, byteOffset, length } = unpacked();
      const view = new DataView(buffer, byteOffset, length);
      dictionary = convert(readPlain({ view, offset: 0 }, type, words.num_values, element.type_length));
      continue;
    }
    const encoding = (first ?? second)?.encoding;
    if (encoding === undefined) throw new Error("a page is of no known type");
    const { dataPage, ...levels } = first ? readDataPage(unpacked(), first, decoder) : readDataPageV2(stored, header, decoder);
    const values = encoding.endsWith("_DICTIONARY") ? lookUp(dataPage as number[], dictionary) : convert(dataPage);
    yield { values, ...levels };
  }
}

function lookUp(indices: ArrayLike<number>, dictionary: TableColumn): TableColumn {
  const values = Array.isArray(dictionary) ? new Array(indices.length) : new Float64Array(indices.length);
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at];
    if (index >= dictionary.length) throw new Error("a value is not in its dictionary");
    values[at] = dictionary[index];
  }
  return values;
}
