import { chooseLabel } from "../columns/label-column.js";
import { isWeightColumn } from "../columns/weight-column.js";
import { FileError, quote, quoteList } from "../file-error.js";
import type { Reading } from "../format-reader.js";
import type { Header } from "./header.js";

/** The label that the caller named, else KEEL's `@outputs`, else as in any other file. */
export function chooseTarget(header: Header, reading: Reading, line: number): string | undefined {
  const { file, label, ignore } = reading;
  const outputs = typeof label === "string" ? [] : header.outputs.filter((name) => !ignore.has(name));
  if (outputs.length === 0) return chooseLabel([...header.names], reading, line);
  const target = outputs.length === 1 ? attributeNamed(header, outputs[0]) : undefined;
  if (target !== undefined || label === false) return target;
  const cause =
    outputs.length === 1 ? `${quote(outputs[0])}, which is no attribute` : `several attributes, ${quoteList(outputs)}`;
  throw new FileError(`@outputs names ${cause}; choose the label with --label`, file, line);
}

/** The attributes that KEEL's `@inputs` leaves out, unless the caller has a use for them. */
export function unusedAttributes(header: Header, target: string | undefined, reading: Reading, line: number): string[] {
  const inputs = new Set(header.inputs.map((name) => attributeNamed(header, name)));
  // A list with a misspelt name would drop the attribute that it meant.
  if (inputs.size === 0 || inputs.has(undefined)) return [];
  const { ignore, fields, weight } = reading;
  const unused = [...header.names].filter(
    (name) =>
      !(inputs.has(name) || name === target || ignore.has(name) || fields.has(name) || isWeightColumn(name, weight)),
  );
  if (unused.length > 0) reading.warn(`@inputs leaves out ${quoteList(unused)}; to use one, give its --field`, line);
  return unused;
}

function attributeNamed({ names, attributes }: Header, name: string): string | undefined {
  return names.has(name) ? name : attributes.find((each) => each.name.toLowerCase() === name.toLowerCase())?.name;
}
