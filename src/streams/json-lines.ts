import type { FieldKind, NestedValue, SparseVector } from "../features/row.js";
import { FileError, quote, quoteList } from "./file-error.js";
import type { LabelledBatch, Reading, TextBlock } from "./format-reader.js";
import { JsonColumns, type JsonObject } from "./json-columns.js";
import { mayNest, nestsDeeperThan } from "./json-depth.js";
import { extractNumbers } from "./json-numbers.js";
import { chooseLabel, findNamedLabel, hasLabelName, LabelReader } from "./label-column.js";
import { checkColumns, FILE_LIMITS } from "./limits.js";
import { isMissing, isNumber, NumberReader } from "./numbers.js";
import { RowTemplate } from "./row-template.js";
import { numberedLines } from "./text-blocks.js";
import { isWeightColumn } from "./weight-column.js";

/** Unlabelled rows may lack the label's key, so the first row alone cannot show that the file has none. */
const LABEL_SEARCH_ROWS = 1000;

/** Keys can be words or ids, without end. Later ones keep their JSON types unchecked, so that memory levels off. */
const MAX_TYPED_KEYS = 100_000;

interface JsonLine {
  /** Flat, with dotted names. */
  object: JsonObject;
  keys: string[];
  line: number;
  text: string;
  /** By key, for the few lines that need it: each number as it was written. */
  spellingOf?: (key: string) => string;
}

export async function* readJsonLines(
  blocks: AsyncIterable<TextBlock>,
  reading: Reading,
): AsyncGenerator<LabelledBatch, void> {
  const columns = new JsonColumns(reading);
  let converter: Converter | undefined;
  let waiting: JsonLine[] = [];
  for await (const block of blocks) {
    waiting = waiting.concat(parseLines(block, reading.file, columns));
    converter ??= settleLabel(waiting, reading, false);
    if (converter) yield converter.convert(waiting.splice(0));
  }
  converter ??= settleLabel(waiting, reading, true);
  if (!converter) return;
  yield converter.convert(waiting);
  converter.finish();
}

function parseLines(block: TextBlock, file: string, columns: JsonColumns): JsonLine[] {
  return numberedLines(block).flatMap(({ text, line }) => {
    if (text.trim() === "") return [];
    if (nestsDeeperThan(text, FILE_LIMITS.jsonDepth)) {
      throw new FileError(`the JSON is nested more than ${FILE_LIMITS.jsonDepth} levels deep`, file, line);
    }
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      throw new FileError(`expected one JSON object a line (${(error as SyntaxError).message})`, file, line);
    }
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      throw new FileError(`expected one JSON object a line, not ${quote(text)}`, file, line);
    }
    const object = mayNest(text) ? columns.of(value as JsonObject, line) : (value as JsonObject);
    return { object, keys: Object.keys(object), line, text };
  });
}

/** `undefined` while more rows are needed. */
function settleLabel(head: readonly JsonLine[], reading: Reading, ended: boolean): Converter | undefined {
  if (head.length === 0) return undefined;
  const searched = head.slice(0, reading.label === false ? 1 : LABEL_SEARCH_ROWS);
  for (const { keys, line } of searched) {
    const named = findNamedLabel(keys, reading, line);
    if (named !== undefined) return new Converter(named, reading);
  }
  if (reading.label === false) return new Converter(undefined, reading);
  // The rows searched wait in memory, so long ones end the search early.
  const held = searched.reduce((sum, parsed) => sum + charactersHeld(parsed), 0);
  if (!ended && searched.length < LABEL_SEARCH_ROWS && held < FILE_LIMITS.rowLength) return undefined;
  if (!ended && reading.label !== undefined) return new Converter(reading.label, reading);
  // The row with the most keys is the least likely to lack its label.
  const fullest = searched.reduce((best, next) => (next.keys.length > best.keys.length ? next : best));
  return new Converter(chooseLabel(fullest.keys, reading, fullest.line), reading);
}

/** Dotted names repeat their parents', so they can be far longer than their line. */
function charactersHeld({ text, keys }: JsonLine): number {
  return Math.max(
    text.length,
    keys.reduce((sum, key) => sum + key.length, 0),
  );
}

/** What a list of keys means. Rows in a run usually have the same keys, so it is worked out once for the run. */
interface Layout {
  keys: readonly string[];
  labelKey: string | undefined;
  fields: readonly string[];
  template: RowTemplate;
}

class Converter {
  readonly #columns: JsonColumns;
  readonly #labels: LabelReader;
  readonly #numbers: NumberReader;
  readonly #kinds: Map<string, FieldKind>;
  readonly #unseenIgnored: Set<string>;
  #layout: Layout | undefined;
  #sawLabel = false;
  #sawQuotedNumber = false;

  constructor(
    private readonly labelColumn: string | undefined,
    private readonly reading: Reading,
  ) {
    this.#columns = new JsonColumns(reading);
    this.#labels = new LabelReader(reading);
    this.#numbers = new NumberReader(reading.file);
    this.#kinds = new Map(reading.fields);
    this.#unseenIgnored = new Set(reading.ignore);
  }

  convert(parsed: readonly JsonLine[]): LabelledBatch {
    const batch: LabelledBatch = { rows: [], labels: [], lines: [], labelColumn: this.labelColumn };
    for (const source of parsed) {
      const { keys, line } = source;
      if (!this.#layout || !sameKeys(keys, this.#layout.keys)) this.#layout = this.#layOut(keys, line);
      const { labelKey, fields, template } = this.#layout;
      const row: Record<string, NestedValue> = template.create();
      for (const field of fields) {
        const value = this.#readField(source, field);
        if (value !== 0) row[field] = value;
      }
      batch.rows.push(row);
      batch.labels.push(labelKey === undefined ? null : this.#readLabel(source, labelKey));
      batch.lines.push(line);
    }
    return batch;
  }

  /** With no header, a misspelt key shows only at the end. */
  finish(): void {
    const { file, label, warn } = this.reading;
    if (typeof label === "string" && !this.#sawLabel) throw new FileError(`no row has the label ${quote(label)}`, file);
    if (this.#unseenIgnored.size > 0) warn(`there is no column ${quoteList([...this.#unseenIgnored])} to ignore`);
  }

  #layOut(keys: readonly string[], line: number): Layout {
    const { file, label, weight, ignore } = this.reading;
    checkColumns(keys, file, line);
    let labelKey = findNamedLabel(keys, this.reading, line);
    if (label === undefined && this.labelColumn !== undefined && !hasLabelName(this.labelColumn)) {
      if (labelKey !== undefined) {
        const reason = `earlier rows lack this key, so ${quote(this.labelColumn)} was taken as the label`;
        throw new FileError(`${reason}; choose one with --label`, file, line, labelKey);
      }
      labelKey = keys.find((key) => key === this.labelColumn);
    }
    this.#sawLabel ||= labelKey !== undefined;
    for (const key of keys) this.#unseenIgnored.delete(key);
    // An ignored object that holds the label or the weight shows only in their names.
    for (const name of this.#unseenIgnored) {
      if (keys.some((key) => key.startsWith(`${name}.`) && (key === labelKey || isWeightColumn(key, weight))))
        this.#unseenIgnored.delete(name);
    }
    const fields = keys.filter((key) => key !== labelKey && !ignore.has(key));
    return { keys, labelKey, fields, template: new RowTemplate(fields) };
  }

  #readLabel(source: JsonLine, key: string): string | null {
    const { line } = source;
    const value = source.object[key];
    if (value === null) return null;
    if (typeof value === "number") return this.#labels.read(this.#spell(value, source, key), line, key);
    if (typeof value !== "object") return this.#labels.read(String(value).trim(), line, key);
    throw new FileError("a label must be one string, number or boolean", this.reading.file, line, key);
  }

  #readField(source: JsonLine, key: string): NestedValue {
    const { line } = source;
    const value = source.object[key];
    const kind = this.#kinds.get(key);
    if (typeof value === "string") {
      if (kind === "number") return this.#numbers.read(value.trim(), line, key);
      return kind === undefined ? this.#readFirstString(value, line, key) : value || null;
    }
    if (typeof value === "number") {
      if (!Number.isFinite(value)) throw new FileError("the number is too large", this.reading.file, line, key);
      if (kind === undefined) this.#setKind(key, "number");
      return kind !== "number" && this.reading.fields.has(key) ? this.#spell(value, source, key) : value;
    }
    if (Array.isArray(value)) return this.#readSet(value, line, key);
    if (value === null || typeof value === "boolean" || holdsOnlyNumbers(value as SparseVector))
      return value as NestedValue;
    const reason = "a sparse vector's indices and values must be numbers; correct the column or ignore it";
    throw new FileError(reason, this.reading.file, line, key);
  }

  /** A number as a category or label. An integer that a double would round keeps its digits. */
  #spell(value: number, source: JsonLine, key: string): string {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
    source.spellingOf ??= findSpellings(source, this.#columns);
    return /^(-?\d+)(\.0+)?$/.exec(source.spellingOf(key))?.[1] ?? String(value);
  }

  #readSet(items: string[], line: number, key: string): string[] {
    const kind = this.#kinds.get(key);
    if (kind === undefined) this.#setKind(key, "text");
    if (kind !== "number") return items;
    const reason =
      "an array of strings is not a number; if the column holds words, declare its kind as category or text";
    throw new FileError(reason, this.reading.file, line, key);
  }

  #readFirstString(value: string, line: number, key: string): string | null {
    if (isMissing(value.trim())) return null;
    this.#setKind(key, "text");
    // Converters from CSV often quote every number, so one warning stands for the file.
    if (!this.#sawQuotedNumber && isNumber(value.trim())) {
      this.#sawQuotedNumber = true;
      this.reading.warn(
        `${quote(value)} is in quotes, so it is read as a string; declare the column's kind`,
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

function sameKeys(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((key, index) => key === b[index]);
}

function findSpellings({ text, line }: JsonLine, columns: JsonColumns): (key: string) => string {
  const { indexed, spellings } = extractNumbers(text);
  const indices = columns.of(JSON.parse(indexed), line);
  return (key) => spellings[indices[key] as number];
}

function holdsOnlyNumbers({ indices, values }: SparseVector): boolean {
  return [indices, values].every((list) => (list as unknown[]).every(Number.isFinite));
}
