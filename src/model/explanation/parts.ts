import type { Batch } from "../../features/batch.js";
import { flatten, isMissingValue } from "../../features/flatten.js";
import { columnKey } from "../../features/keys.js";
import type { Row, SparseVector } from "../../features/row.js";
import type { Field, Schema } from "../../features/schema.js";
import { isSparseVector } from "../../features/sparse-writer.js";
import { segment } from "../../features/text/format-1.js";
import { TextHasher } from "../../features/text/hasher.js";
import { scratch } from "../../wasm/heap.js";

/** Something in a row that can be taken out, in the user's terms. */
export interface Subject {
  field: string;
  kind: "number" | "category" | "word" | "index";
  /** The number or category as it was given, the word as it was read, or the sparse vector's index. */
  value: number | string | boolean;
}

export interface Part {
  readonly subject: Subject;
  /** Its dense column, or -1. */
  readonly column: number;
  /** Its places among the encoded row's sparse entries. */
  readonly entries: number[];
}

/** Words and indices past these, counted over the whole row, stay in it but are not examined. */
const MOST_CHARACTERS = 100_000;
const MOST_INDICES = 20_000;
/** A longer undeclared string is prose, and only its words are examined. */
const LONGEST_CATEGORY = 100;
/** A token as assembly/tokens.ts reads it, once `segment` has folded the text. */
const TOKEN = /[a-z0-9$\u0080-\uffff]+/g;
const WORD_PAIR_BITS = 3;

const hasher = new TextHasher(true);
const tokenKeys = scratch.block(Int32Array);

/** The parts of a row that the encoder has accepted, and made into `encoded`. */
export function partsOf(row: Row, encoded: Batch, schema: Schema): Part[] {
  const finder = new PartFinder();
  // By name, so that the order of a row's keys changes nothing.
  for (const [name, value] of fieldsOf(row).sort(([a], [b]) => (a < b ? -1 : 1))) finder.add(schema.field(name), value);
  const keys = encoded.keys.view;
  for (let entry = 0, end = encoded.entryCount; entry < end; entry++) {
    for (const part of finder.owners.get(keys[entry]) ?? []) part.entries.push(entry);
  }
  return finder.parts.filter(({ column, entries }) => column >= 0 || entries.length > 0);
}

function fieldsOf(row: Row): [name: string, value: unknown][] {
  if (typeof row === "string") return [["text", row]];
  return isSparseVector(row) ? [["features", row]] : Object.entries(flatten(row, true));
}

class PartFinder {
  readonly parts: Part[] = [];
  /** By sparse key. A word pair has two owners, and goes when either does. */
  readonly owners = new Map<number, Set<Part>>();
  private charactersLeft = MOST_CHARACTERS;
  private indicesLeft = MOST_INDICES;

  add(field: Field, value: unknown): void {
    if (isMissingValue(value)) return;
    if (Array.isArray(value)) this.addStrings(field, value, field.declared ?? "category");
    else if (typeof value === "object") this.addIndices(field, value as SparseVector);
    else this.addScalar(field, value as Subject["value"]);
  }

  private addScalar(field: Field, value: Subject["value"]): void {
    if (typeof value === "string" || (field.declared ?? "number") !== "number")
      this.addStrings(field, [value], field.declared);
    else if (field.column >= 0) this.create(field, "number", value, [], field.column);
    else this.create(field, "number", value, [columnKey(field.salt, -1)]);
  }

  private addIndices(field: Field, { indices }: SparseVector): void {
    const examined = Float64Array.from(indices).sort().subarray(0, this.indicesLeft);
    this.indicesLeft -= examined.length;
    for (const index of examined) this.create(field, "index", index, [columnKey(field.salt, index)]);
  }

  private addStrings(field: Field, values: readonly Subject["value"][], kind: Field["declared"]): void {
    // A word that several items share is one part.
    const byWord = new Map<string, Part>();
    for (const value of values) {
      const text = String(value);
      const words = kind === "category" ? [] : this.wordsOf(text);
      if (kind === "category" || (kind === undefined && text.length <= LONGEST_CATEGORY)) {
        hasher.load(text);
        const category = this.create(field, "category", value, [hasher.wholeKey(field.salt)]);
        // A code such as "NL" is both a category and a word, and either would stand in for the other.
        if (words.length === 1) this.own(category, keysOf(field, words.pop() as string));
      }
      this.addWords(field, words, byWord);
    }
  }

  private addWords(field: Field, words: readonly string[], byWord: Map<string, Part>): void {
    let previous: Part | undefined;
    for (const word of words) {
      const part = byWord.get(word) ?? this.create(field, "word", word, keysOf(field, word));
      byWord.set(word, part);
      if (previous !== undefined) {
        const keys = keysOf(field, `${previous.subject.value} ${word}`);
        const pair = keys.filter((key) => (key & WORD_PAIR_BITS) === WORD_PAIR_BITS);
        this.own(previous, pair);
        this.own(part, pair);
      }
      previous = part;
    }
  }

  private wordsOf(text: string): string[] {
    const examined = text.slice(0, this.charactersLeft);
    this.charactersLeft -= examined.length;
    return segment(examined, "").match(TOKEN) ?? [];
  }

  private create(field: Field, kind: Subject["kind"], value: Subject["value"], keys: number[], column = -1): Part {
    const part: Part = { subject: { field: field.name, kind, value }, column, entries: [] };
    this.parts.push(part);
    this.own(part, keys);
    return part;
  }

  private own(part: Part, keys: number[]): void {
    for (const key of keys) this.owners.set(key, (this.owners.get(key) ?? new Set<Part>()).add(part));
  }
}

function keysOf(field: Field, text: string): number[] {
  hasher.load(text);
  const count = hasher.writeTokens(field, tokenKeys, 0);
  return Array.from(tokenKeys.view.subarray(0, count));
}
