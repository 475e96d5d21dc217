import { parquetHeader } from "hyparquet/src/column.js";
import { decompressPage, readDataPage } from "hyparquet/src/datapage.js";
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from "hyparquet/src/schema.js";
import type { ColumnDecoder, Encoding, PageHeader } from "hyparquet/src/types.js";
import type { TableColumn } from "../table.js";
import type { Chunk } from "./chunks.js";
import { Dictionary } from "./dictionary.js";
import { readRuns, repeats } from "./runs.js";
import type { Conversion } from "./values.js";

/** An entry is a value or a null. A page holds until the next is asked for. */
export interface Page {
  /** Those that are not null. */
  readonly values: TableColumn;
  /** For each entry, how much of its path is there. Empty if none is null. */
  readonly definitionLevels: Int32Array;
  /** For each entry, the depth of the list that it continues, or 0. Empty outside lists. */
  readonly repetitionLevels: Int32Array;
}

/** A data page of either version, unpacked. */
interface Sections {
  readonly entries: number;
  readonly encoding: Encoding;
  readonly repetitions: Uint8Array;
  readonly definitions: Uint8Array;
  readonly values: Uint8Array;
}

const RUNS = { definition_level_encoding: "RLE", repetition_level_encoding: "RLE" } as const;
const NO_LEVELS = new Int32Array(0);

/** Decodes a page at a time, since a row group can be gigabytes once decoded. A dictionary is converted only once. */
export function* pagesOf({ bytes, decoder }: Chunk, { convert }: Pick<Conversion, "convert">): Generator<Page, void> {
  const reader = { view: new DataView(bytes.buffer), offset: 0 };
  const [deepest, present] = [getMaxRepetitionLevel(decoder.schemaPath), getMaxDefinitionLevel(decoder.schemaPath)];
  // With no path, hyparquet looks for no levels before the values.
  const bare = { ...decoder, schemaPath: [] };
  const decode = (values: Uint8Array, encoding: Encoding, num_values: number): TableColumn =>
    convert(readDataPage(values, { ...RUNS, encoding, num_values }, bare).dataPage);
  let dictionary = new Dictionary([]);
  while (reader.offset < bytes.length) {
    const header = parquetHeader(reader);
    const stored = new Uint8Array(bytes.buffer, reader.offset, header.compressed_page_size);
    reader.offset += stored.length;
    if (header.dictionary_page_header) {
      const values = unpacked(stored, header.uncompressed_page_size, decoder);
      dictionary = new Dictionary(decode(values, "PLAIN", header.dictionary_page_header.num_values));
      continue;
    }
    const { entries, encoding, repetitions, definitions, values } = sectionsOf(stored, header, decoder);
    const hasNulls = present > 0 && !repeats(definitions, widthOf(present), present, entries);
    const definitionLevels = hasNulls ? readLevels(definitions, present, entries) : NO_LEVELS;
    const count = hasNulls ? countOf(present, definitionLevels) : entries;
    yield {
      values: encoding.endsWith("_DICTIONARY") ? dictionary.lookUp(values, count) : decode(values, encoding, count),
      definitionLevels,
      repetitionLevels: deepest > 0 ? readLevels(repetitions, deepest, entries) : NO_LEVELS,
    };
  }
}

function unpacked(stored: Uint8Array, length: number, { codec, compressors }: ColumnDecoder): Uint8Array {
  // What is written for no bytes may be no valid stream.
  return length === 0 ? new Uint8Array(0) : decompressPage(stored, length, codec, compressors);
}

function sectionsOf(stored: Uint8Array, header: PageHeader, decoder: ColumnDecoder): Sections {
  const { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: length } = header;
  if (second) {
    const middle = second.repetition_levels_byte_length;
    const end = middle + second.definition_levels_byte_length;
    return {
      entries: second.num_values,
      encoding: second.encoding,
      repetitions: stored.subarray(0, middle),
      definitions: stored.subarray(middle, end),
      values:
        second.is_compressed === false ? stored.subarray(end) : unpacked(stored.subarray(end), length - end, decoder),
    };
  }
  if (!first) throw new Error("a page is of no known type");
  let rest = unpacked(stored, length, decoder);
  const cutLevels = (highest: number, encoding: Encoding): Uint8Array => {
    if (highest === 0) return rest;
    if (encoding !== "RLE") throw new Error(`its levels are ${encoding}`);
    const end = 4 + new DataView(rest.buffer, rest.byteOffset, rest.length).getUint32(0, true);
    const levels = rest.subarray(4, end);
    rest = rest.subarray(end);
    return levels;
  };
  const repetitions = cutLevels(getMaxRepetitionLevel(decoder.schemaPath), first.repetition_level_encoding);
  const definitions = cutLevels(getMaxDefinitionLevel(decoder.schemaPath), first.definition_level_encoding);
  return { entries: first.num_values, encoding: first.encoding, repetitions, definitions, values: rest };
}

function widthOf(highest: number): number {
  return 32 - Math.clz32(highest);
}

function readLevels(bytes: Uint8Array, highest: number, count: number): Int32Array {
  const levels = new Int32Array(count);
  readRuns(bytes, widthOf(highest), levels);
  return levels;
}

function countOf(level: number, levels: Int32Array): number {
  let count = 0;
  for (let at = 0; at < levels.length; at++) if (levels[at] === level) count++;
  return count;
}
