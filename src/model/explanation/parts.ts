import type { Field } from "../../features/field.js";
import { flatten, isMissingValue } from "../../features/flatten.js";
import type { Row, SparseVector } from "../../features/row.js";
import type { Schema } from "../../features/schema.js";
import { isSparseVector } from "../../features/sparse-writer.js";
import { WORD } from "./words.js";

/** Something in a row that can be taken out, in the user's terms. */
export interface Subject {
  field: string;
  kind: "number" | "category" | "word" | "index";
  /** The number, category or word as it was given, or the sparse vector's index. */
  value: number | string | boolean;
}

export interface Part {
  readonly subject: Subject;
  /** Its dense column, or -1. */
  readonly column: number;
  /** Where each occurrence of a word starts and ends, counted through all its field's strings. */
  readonly bounds: number[];
  /** Set on an undeclared string as a category, if its words are parts too. */
  hasWords?: boolean;
}

export type FlatRow = Record<string, unknown>;

/** What comes after this much of a row stays in it, but is not examined. */
const MOST_CHARACTERS = 100_000;
const MOST_VALUES = 20_000;
/** A longer undeclared string is prose, and only its words are examined. */
const LONGEST_CATEGORY = 100;

/** A row that the encoder has accepted, and what can be taken out of it. */
export class RowParts {
  readonly row: FlatRow;
  readonly parts: Part[] = [];
  /** The examined start of the row. */
  readonly excerpt: FlatRow = Object.create(null);
  /** Of the excerpt's text. */
  characters = 0;
  private valuesLeft = MOST_VALUES;

  constructor(
    row: Row | FlatRow,
    readonly schema: Schema,
  ) {
    this.row = typeof row === "string" ? { text: row } : isSparseVector(row) ? { features: row } : flatten(row, true);
    // By name, so that the order of a row's keys changes nothing.
    for (const name of Object.keys(this.row).sort()) {
      const value = this.row[name];
      const field = schema.field(name);
      if (!isMissingValue(value) && (field.column >= 0 || this.valuesLeft > 0))
        this.excerpt[name] = this.add(field, value);
    }
  }

  /** Returns as much of the value as it examined. */
  private add(field: Field, value: unknown): unknown {
    const { declared } = field;
    if (Array.isArray(value)) {
      return declared === "text" ? this.addWords(field, value) : this.addEach(field, "category", value);
    }
    if (typeof value === "object") {
      const vector = value as SparseVector;
      const indices = this.addEach(field, "index", Array.from(vector.indices));
      return { indices, values: Array.from(indices, (_, entry) => vector.values[entry]) };
    }
    const scalar = value as Subject["value"];
    if (declared === "category") this.create(field, "category", scalar);
    else if (declared !== "text" && typeof value !== "string") this.create(field, "number", scalar, field.column);
    else {
      const text = String(value);
      if (declared === "text" || text.length > LONGEST_CATEGORY) return this.addWords(field, [text])[0];
      // A code such as "NL" is both a category and a word, and gets one reason.
      const hasWords = (text.match(WORD) ?? []).length > 1;
      this.create(field, "category", text).hasWords = hasWords;
      if (hasWords) this.addWords(field, [text]);
    }
    return value;
  }

  private addEach(field: Field, kind: Subject["kind"], values: Subject["value"][]): Subject["value"][] {
    const examined = values.slice(0, this.valuesLeft);
    for (const value of examined) this.create(field, kind, value);
    return examined;
  }

  private addWords(field: Field, texts: readonly string[]): string[] {
    const byWord = new Map<string, Part>();
    let start = 0;
    return texts.map((text) => {
      const examined = text.slice(0, MOST_CHARACTERS - this.characters);
      for (const { 0: word, index } of text.matchAll(WORD)) {
        const key = word.toLowerCase();
        if (index < examined.length && !byWord.has(key)) byWord.set(key, this.create(field, "word", word));
        byWord.get(key)?.bounds.push(start + index, start + index + word.length);
      }
      start += text.length;
      this.characters += examined.length;
      return examined;
    });
  }

  private create(field: Field, kind: Subject["kind"], value: Subject["value"], column = -1): Part {
    const part: Part = { subject: { field: field.name, kind, value }, column, bounds: [] };
    this.parts.push(part);
    if (kind !== "word" && column < 0) this.valuesLeft--;
    return part;
  }
}
