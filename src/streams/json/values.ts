import type { FieldKind, NestedValue, SparseVector } from "../../features/row.js";
import type { LabelReader } from "../columns/label-column.js";
import { FileError, quote } from "../file-error.js";
import type { Reading } from "../format-reader.js";
import { isLongInteger, warnOfRounding } from "../numbers/long-integers.js";
import { isMissing, isNumber, NumberReader } from "../numbers/numbers.js";
import { JsonColumns, type JsonObject } from "./columns.js";
import { extractNumbers } from "./numbers.js";

/** Keys can be words or ids, without end. Later ones keep their JSON types unchecked, so that memory levels off. */
const MAX_TYPED_KEYS = 100_000;

export interface JsonLine {
  /** Flat, with dotted names. */
  object: JsonObject;
  keys: string[];
  line: number;
  text: string;
  /** By key, for the few lines that need it: each number as it was written. */
  spellingOf?: (key: string) => string;
}

/** Reads each value as its column's kind: the declared one, or else that of its first value. */
export class ValueReader {
  readonly #columns: JsonColumns;
  readonly #labels: LabelReader;
  readonly #numbers: NumberReader;
  readonly #kinds: Map<string, FieldKind>;
  #sawQuotedNumber = false;
  #sawRounding = false;

  constructor(
    private readonly reading: Reading,
    labels: LabelReader,
  ) {
    this.#columns = new JsonColumns(reading);
    this.#labels = labels;
    this.#numbers = new NumberReader(reading);
    this.#kinds = new Map(reading.fields);
  }

  readLabel(source: JsonLine, key: string): string | null {
    const { line } = source;
    const value = source.object[key];
    if (value === null) return null;
    if (isInfinite(value)) return this.#readInfinity(line, key);
    if (typeof value === "number") return this.#labels.read(this.#spell(value, source, key), line, key);
    if (typeof value !== "object") return this.#labels.read(String(value).trim(), line, key);
    throw new FileError("a label must be one string, number or boolean", this.reading.file, line, key);
  }

  readField(source: JsonLine, key: string): NestedValue {
    const { line } = source;
    const value = source.object[key];
    const kind = this.#kinds.get(key);
    if (typeof value === "string") {
      if (kind === "number") return this.#numbers.read(value.trim(), line, key);
      return kind === undefined ? this.#readFirstString(value, line, key) : value || null;
    }
    if (typeof value === "number") return this.#readNumber(value, kind, source, key);
    if (Array.isArray(value)) return this.#readSet(value, line, key);
    return value === null || typeof value === "boolean" ? value : this.#readVector(value as SparseVector, line, key);
  }

  #readNumber(value: number, kind: FieldKind | undefined, source: JsonLine, key: string): number | string | null {
    if (!Number.isFinite(value)) return this.#readInfinity(source.line, key);
    if (kind === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    if (this.reading.fields.has(key)) return kind === "number" ? value : this.#spell(value, source, key);
    const isId = Math.abs(value) > Number.MAX_SAFE_INTEGER && isLongInteger(this.#written(source, key));
    if (kind === undefined) this.#setKind(key, isId ? "category" : "number");
    if (kind !== "number") return isId || kind === "category" ? this.#spell(value, source, key) : value;
    if (isId && !this.#sawRounding) {
      this.#sawRounding = true;
      warnOfRounding(this.#written(source, key), this.reading, source.line, key);
    }
    return value;
  }

  #readInfinity(line: number, key: string): null {
    return this.#numbers.readInfinity("Infinity", line, key);
  }

  #readVector(vector: SparseVector, line: number, key: string): SparseVector {
    const [indices, values] = [vector.indices, vector.values] as unknown[][];
    if (!indices.every(Number.isFinite) || !values.every((value) => value === null || typeof value === "number")) {
      const reason = "a sparse vector's indices and values must be numbers; --ignore leaves the column out";
      throw new FileError(reason, this.reading.file, line, key);
    }
    values.forEach((value, entry) => {
      if (isInfinite(value)) this.#readInfinity(line, key);
      if (!Number.isFinite(value)) values[entry] = Number.NaN;
    });
    return vector;
  }

  /** A number as a category or label. An integer that a double would round keeps its digits. */
  #spell(value: number, source: JsonLine, key: string): string {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
    return /^(-?\d+)(\.0+)?$/.exec(this.#written(source, key))?.[1] ?? String(value);
  }

  #written(source: JsonLine, key: string): string {
    source.spellingOf ??= findSpellings(source, this.#columns);
    return source.spellingOf(key);
  }

  #readSet(items: string[], line: number, key: string): string[] {
    const kind = this.#kinds.get(key);
    if (kind === undefined) this.#setKind(key, "text");
    if (kind !== "number") return items;
    const reason =
      "an array of strings is not a number; if the column holds words, declare its kind as category or text with --field";
    throw new FileError(reason, this.reading.file, line, key);
  }

  #readFirstString(value: string, line: number, key: string): string | null {
    if (isMissing(value.trim())) return null;
    this.#setKind(key, "text");
    // Converters from CSV often quote every number, so one warning stands for the file.
    if (!this.#sawQuotedNumber && isNumber(value.trim())) {
      this.#sawQuotedNumber = true;
      this.reading.warn(
        `${quote(value)} is in quotes, so it is read as a string; declare the column's kind with --field`,
        line,
        key,
      );
    }
    return value;
  }

  #setKind(key: string, kind: FieldKind): void {
    if (this.#kinds.size < MAX_TYPED_KEYS) this.#kinds.set(key, kind);
  }
}

function isInfinite(value: unknown): boolean {
  return typeof value === "number" && !Number.isFinite(value);
}

function findSpellings({ text, line }: JsonLine, columns: JsonColumns): (key: string) => string {
  const { indexed, spellings } = extractNumbers(text);
  const indices = columns.of(JSON.parse(indexed), line);
  return (key) => spellings[indices[key] as number];
}
