import { flatten, needsFlattening } from "../../features/flatten.js";
import { Refusal } from "../../features/refusal.js";
import { isSparseVector } from "../../features/sparse-writer.js";
import { hasLabelName } from "../columns/label-column.js";
import { FileError } from "../file-error.js";
import type { Reading } from "../format-reader.js";

export type JsonObject = Record<string, unknown>;

/** Turns a line's object into columns with dotted names. */
export class JsonColumns {
  /** The label and the weight, in lower case, which are read even inside an ignored object. */
  readonly #wanted: string[];
  /** The objects and arrays that an ignored column lies in. */
  readonly #aroundIgnored: Set<string>;

  constructor(private readonly reading: Reading) {
    this.#wanted = [reading.label, reading.weight].flatMap((name) => (name ? [name.toLowerCase()] : []));
    this.#aroundIgnored = new Set(
      [...reading.ignore].flatMap((name) => [...name.matchAll(/\./g)].map(({ index }) => name.slice(0, index))),
    );
  }

  /** It may change `object`. */
  of(object: JsonObject, line: number): JsonObject {
    const { file } = this.reading;
    this.#blankIgnored(object, "");
    if (!Object.values(object).some(needsFlattening)) return object;
    if (isSparseVector(object)) {
      throw new FileError('a sparse vector needs a key of its own, as in {"features": {"indices": ...}}', file, line);
    }
    let columns: JsonObject;
    try {
      columns = flatten(object);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new FileError(`${error.message}; --ignore leaves the column out`, file, line, error.field);
    }
    // A nested label's parts would become fields, and give the answer away.
    const label = this.#findNestedLabel(object, "");
    if (label === undefined) return columns;
    const reason = "a label must be one string, number or boolean; choose another column or a part of it with --label";
    throw new FileError(reason, file, line, label);
  }

  /** Before flattening, so that what is ignored meets no limit. Its key stays, to show that the column exists. */
  #blankIgnored(object: JsonObject, prefix: string, isIgnored = false): void {
    for (const key of Object.keys(object)) {
      const [name, value] = [prefix + key, object[key]];
      const isNested = typeof value === "object" && value !== null;
      if (!isIgnored && !this.reading.ignore.has(name)) {
        if (isNested && this.#aroundIgnored.has(name)) this.#blankIgnored(value as JsonObject, `${name}.`);
      } else if (isNested && this.#wanted.some((wanted) => wanted.startsWith(`${name.toLowerCase()}.`))) {
        this.#blankIgnored(value as JsonObject, `${name}.`, true);
      } else if (!this.#wanted.includes(name.toLowerCase())) {
        if (this.reading.ignore.has(name)) object[key] = null;
        else delete object[key];
      }
    }
  }

  #findNestedLabel(object: JsonObject, prefix: string): string | undefined {
    const { label } = this.reading;
    if (label === false) return undefined;
    for (const [key, value] of Object.entries(object)) {
      if (!needsFlattening(value)) continue;
      const name = prefix + key;
      if (label === undefined ? hasLabelName(name) : label.toLowerCase() === name.toLowerCase()) return name;
      if (!label?.toLowerCase().startsWith(`${name.toLowerCase()}.`)) continue;
      const inner = this.#findNestedLabel(value as JsonObject, `${name}.`);
      if (inner !== undefined) return inner;
    }
    return undefined;
  }
}
