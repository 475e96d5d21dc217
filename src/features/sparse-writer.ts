import { kernels } from "../wasm/instance.js";
import type { Batch } from "./batch.js";
import type { Field } from "./field.js";
import { columnKey } from "./keys.js";
import { LIMITS } from "./limits.js";
import { describe, Refusal } from "./refusal.js";
import type { SparseVector } from "./row.js";
import { dropRepeats, type TextHasher } from "./text/hasher.js";
import { recentTexts } from "./text/recent-texts.js";
import { isList } from "./type-guards.js";

const MAX_FLOAT = 3.4e38;
const MAX_INDEX = 2 ** 32 - 1;

export function isSparseVector(value: object): value is SparseVector {
  const { indices, values } = value as Partial<SparseVector>;
  return indices !== undefined && isList(indices) && isList(values);
}

/** Writes the sparse entries of a batch's rows. */
export class SparseWriter {
  /** Entries written so far. */
  count = 0;
  private isPredicting = false;

  constructor(
    private readonly batch: Batch,
    private readonly hasher: TextHasher,
  ) {}

  startBatch(isPredicting: boolean): void {
    this.count = 0;
    this.isPredicting = isPredicting;
    recentTexts.startBatch();
  }

  /** Returns whether the string says anything: it is a declared category, or has a token. */
  writeString(field: Field, text: string, kind = field.declared): boolean {
    checkCharacters(field, text.length);
    const { keys, values } = this.batch;
    const start = this.count;
    const count = this.hasher.write(field, text, kind, keys, start, this.isPredicting);
    this.count += count;
    kernels().fillFloats(values.reserve(this.count).at(start), count, 1);
    return count > Number(kind === undefined);
  }

  /** Each item is a category, or text if the field is declared so. Returns whether any says something. */
  writeSet(field: Field, items: readonly string[]): boolean {
    checkCharacters(
      field,
      items.reduce((total, item) => total + item.length, 0),
    );
    const start = this.count;
    for (const item of items) this.writeString(field, item, field.declared ?? "category");
    // Items can share a word, or differ only in how an accent is composed. Every value is 1, so only keys move.
    this.count = start + dropRepeats(this.batch.keys, start, this.count - start);
    return this.count > start;
  }

  /** A number field that has no dense column. */
  writeNumber(field: Field, value: number): void {
    if (value !== 0) this.write(columnKey(field.salt, -1), value);
  }

  writeVector(field: Field, { indices, values }: SparseVector): void {
    const { length } = indices;
    if (length !== values.length) throw new Refusal(`has ${length} indices but ${values.length} values`, field.name);
    if (length > LIMITS.sparseEntries) {
      throw new Refusal(`has ${length} entries; the limit is ${LIMITS.sparseEntries}`, field.name);
    }
    // Sums depend on the order of their terms, so entries always go in the order of their indices.
    const order = checkIndices(field, indices);
    for (let place = 0; place < length; place++) {
      const entry = order === undefined ? place : order[place];
      const value: unknown = values[entry] ?? Number.NaN;
      if (typeof value !== "number" || Math.abs(value) === Number.POSITIVE_INFINITY) {
        throw new Refusal(`has ${describe(value)} at index ${indices[entry]}; it must be a finite number`, field.name);
      }
      if (value) this.write(columnKey(field.salt, indices[entry]), value);
    }
  }

  private write(key: number, value: number): void {
    const { keys, values } = this.batch;
    keys.reserve(this.count + 1).view[this.count] = key;
    values.reserve(this.count + 1).view[this.count++] = Math.max(-MAX_FLOAT, Math.min(MAX_FLOAT, value));
  }
}

function checkCharacters({ name }: Field, count: number): void {
  if (count > LIMITS.textLength) throw new Refusal(`has ${count} characters; the limit is ${LIMITS.textLength}`, name);
}

/** Returns the entries in rising order of index, or undefined if they are in that order already. */
function checkIndices(field: Field, indices: ArrayLike<number>): number[] | undefined {
  let rising = true;
  for (let entry = 0; entry < indices.length; entry++) {
    const index = indices[entry];
    if (!Number.isInteger(index) || index < 0 || index > MAX_INDEX) {
      throw new Refusal(
        `has the index ${describe(index)}; it must be a whole number from 0 to ${MAX_INDEX}`,
        field.name,
      );
    }
    if (entry > 0 && index <= indices[entry - 1]) rising = false;
  }
  if (rising) return undefined;
  const order = Array.from(indices, (_, entry) => entry).sort((a, b) => indices[a] - indices[b]);
  const repeated = order.find((entry, place) => place > 0 && indices[entry] === indices[order[place - 1]]);
  if (repeated !== undefined) throw new Refusal(`has the index ${indices[repeated]} twice`, field.name);
  return order;
}
