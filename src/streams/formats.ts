import { readArff } from "./arff/read-arff.js";
import { csvReader } from "./csv/read-csv.js";
import { readFastText } from "./fasttext.js";
import { FileError, quote } from "./file-error.js";
import type { FormatReader, PieceReader, SeekingReader } from "./format-reader.js";
import { readJson, readJsonLines } from "./json/read-json.js";
import { readLibsvm } from "./libsvm.js";

export type Format = "csv" | "tsv" | "jsonl" | "json" | "arff" | "libsvm" | "fasttext" | "parquet";

type Reader = FormatReader | PieceReader | SeekingReader;

const parquetReader: SeekingReader = { load: async () => (await import("./parquet/read-parquet.js")).readParquet };

const formats: Record<Format, { extensions: string[]; read: Reader; givesTables?: true }> = {
  // A comma is the likeliest of these to be part of a column's name, so it loses a tie.
  csv: { extensions: [".csv"], read: csvReader(["\t", ";", "|", ","]), givesTables: true },
  tsv: { extensions: [".tsv", ".tab"], read: csvReader(["\t"]), givesTables: true },
  parquet: { extensions: [".parquet", ".pq"], read: parquetReader, givesTables: true },
  jsonl: { extensions: [".jsonl", ".ndjson"], read: readJsonLines },
  json: { extensions: [".json"], read: readJson },
  arff: { extensions: [".arff"], read: readArff },
  libsvm: { extensions: [".libsvm", ".svm", ".svmlight"], read: readLibsvm },
  fasttext: { extensions: [".fasttext"], read: readFastText },
};

export const formatNames = Object.keys(formats) as readonly Format[];

/** As `extname` finds it, which a browser lacks: a leading dot starts a name, not an extension. */
const EXTENSION = /[^/](\.[^./]*)\/*$/;

export function formatByExtension(file: string): Format | undefined {
  const extension = EXTENSION.exec(file.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";
  return formatNames.find((known) => formats[known].extensions.includes(extension));
}

export function givesTables(file: string, format = formatByExtension(file)): boolean {
  return format !== undefined && formats[format]?.givesTables === true;
}

export function findReader(file: string, format: Format | undefined): Reader {
  const name = format ?? formatByExtension(file);
  if (name !== undefined && formatNames.includes(name)) return formats[name].read;
  const cause =
    name === undefined ? "there is no known extension to tell the format by" : `unknown format ${quote(name)}`;
  throw new FileError(`${cause}; give --format, one of ${formatNames.join(", ")}`, file);
}
