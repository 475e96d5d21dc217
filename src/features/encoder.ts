import { scratch } from "../wasm/heap.js";
import { kernels } from "../wasm/instance.js";
import { Batch } from "./batch.js";
import type { Classes } from "./classes.js";
import type { Field, SeenKind } from "./field.js";
import { flatten, isMissingValue, needsFlattening } from "./flatten.js";
import { LIMITS } from "./limits.js";
import { checkNameLength, describe, notARow, notAValue, Refusal, tooManyFields } from "./refusal.js";
import { RowError, type SparseVector } from "./row.js";
import { ColumnSet, ExtendedRow, type Labelling, type RowList, type RowSource } from "./row-source.js";
import type { Schema } from "./schema.js";
import { isSparseVector, SparseWriter } from "./sparse-writer.js";
import type { TextHasher } from "./text/hasher.js";
import { truthOf } from "./truth.js";
import { isList, isRecord } from "./type-guards.js";
import { checkWeight } from "./weight.js";

/** A value that does not go straight into a dense column. */
interface Deferred {
  readonly field: Field;
  readonly value: unknown;
}

/** The field at each position of the last row. Most rows repeat its keys, which saves a look-up by name. */
interface RecentFields {
  /** Of the schema, when they were looked up. */
  readonly revision: number;
  readonly fields: Field[];
  readonly names: string[];
  readonly columns: number[];
  /** A model's derived features always come in one order. */
  readonly derivedColumns: number[];
}

/** From this row on, the model knows more columns or classes. */
export interface Growth {
  readonly row: number;
  readonly width: number;
  readonly classCount: number;
}

/** Up to this length, a loop is quicker than a call of `fill`. */
const LONGEST_LOOP = 32;

/** What the kernel reports of a column that holds an infinity. */
const INFINITE = 2;

const numbers = scratch.block(Float64Array);

/** The batch that any encoder gave last. */
export const staged = new Batch(scratch);

/** Turns users' rows into a batch, which holds until any encoder is next used. */
export class Encoder {
  /** Rows of the last batch that say nothing: no number, category, token or vector. */
  readonly blankRows: number[] = [];
  /** Where the last labelled batch added columns or classes. Its first row is always listed. */
  readonly growth: Growth[] = [];
  /** Set it, and it stays set for as long as learning the rows would add no field, column or owned key. */
  isFamiliar = false;
  private readonly sparse: SparseWriter;
  private readonly deferred: Deferred[] = [];
  private recent: RecentFields = { revision: 0, fields: [], names: [], columns: [], derivedColumns: [] };
  private readonly indexNames: string[] = [];
  private warns = false;

  constructor(
    private readonly schema: Schema,
    private readonly classes: Classes,
    hasher: TextHasher,
    readonly weightRefuser?: string,
  ) {
    this.sparse = new SparseWriter(staged, hasher);
  }

  /** Only with labels does it add fields and classes. The caller rolls them back if it throws, and any warnings too. */
  encode(source: RowSource, from: number, to: number, labelling?: Labelling, warns = false): Batch {
    this.warns = warns;
    staged.reset({ width: this.schema.width, classCount: this.classes.count }).reserve(to - from, 0);
    // Setting a length is slow, even to what it is.
    if (this.blankRows.length > 0) this.blankRows.length = 0;
    if (this.growth.length > 0) this.growth.length = 0;
    this.sparse.startBatch(!warns);
    let index = from;
    try {
      if (source instanceof Batch) staged.appendRange(source, from, to);
      const copied =
        source instanceof Batch ||
        (source instanceof ColumnSet &&
          source.columns.every((column) => typeof column[from] === "number") &&
          this.copyColumns(source, from, to));
      for (; index < to && !(copied && labelling === undefined); index++) {
        if (!copied) this.encodeRow(source as RowList | ColumnSet, index, labelling !== undefined);
        if (labelling !== undefined) this.encodeLabel(index - from, labelling, index);
      }
    } catch (error) {
      throw error instanceof Refusal ? new RowError(error.message, index, error.field) : error;
    }
    return staged;
  }

  private encodeLabel(row: number, { labels, weights }: Labelling, index: number): void {
    staged.labels.view[row] = this.classes.admit(labels[index]);
    staged.weights.view[row] = weights === undefined ? 1 : checkWeight(weights[index], this.weightRefuser);
    staged.classCount = this.classes.count;
    const { width, classCount } = staged;
    const last = this.growth[this.growth.length - 1];
    if (row === 0 || last.width !== width || last.classCount !== classCount)
      this.growth.push({ row, width, classCount });
  }

  /** The quick way for columns that all have a dense place. Anything unusual is left to the row path. */
  private copyColumns({ names, columns }: ColumnSet, from: number, to: number): boolean {
    const { width } = staged;
    numbers.reserve(to - from);
    const dense = staged.dense.view;
    let mayBeBlank = true;
    if (names.length < width) dense.fill(Number.NaN, 0, (to - from) * width);
    for (let index = 0; index < names.length; index++) {
      const { column } = this.fieldAt(index, names[index]);
      if (column < 0) return false;
      const values = columns[index];
      if (values instanceof Float64Array || values instanceof Float32Array) {
        numbers.view.set(values.subarray(from, to));
        const found = kernels().scatterColumn(numbers.pointer, to - from, staged.dense.at(column), width);
        if (found & INFINITE) return false;
        mayBeBlank &&= found !== 0;
        continue;
      }
      for (let row = from, at = column; row < to; row++, at += width) {
        const value = values[row];
        if (typeof value !== "number" || Math.abs(value) === Number.POSITIVE_INFINITY) return false;
        dense[at] = value;
      }
    }
    staged.count = to - from;
    staged.offsets.fill(staged.count + 1, 0);
    for (let row = 0; mayBeBlank && row < staged.count; row++)
      if (!hasNumber(dense, row, width)) this.blankRows.push(row);
    return true;
  }

  private encodeRow(source: RowList | ColumnSet, sourceRow: number, learning: boolean): void {
    const index = staged.count++;
    const dense = staged.dense.reserve(staged.count * staged.width).view;
    const start = index * staged.width;
    if (staged.width > LONGEST_LOOP) dense.fill(Number.NaN, start, start + staged.width);
    else for (let at = start; at < start + staged.width; at++) dense[at] = Number.NaN;
    while (this.deferred.length > 0) this.deferred.pop();

    if (source instanceof ColumnSet) this.placeCells(dense, start, source, sourceRow);
    else this.placeRow(dense, start, source.rows[sourceRow]);

    const informative = this.deferred.length > 0 && this.writeDeferred(index, learning);
    staged.offsets.view[staged.count] = this.sparse.count;
    if (!informative && !hasNumber(staged.dense.view, index, staged.width)) this.blankRows.push(index);
  }

  private placeRow(dense: Float64Array, start: number, row: unknown): void {
    if (typeof row === "string") this.place(dense, start, 0, "text", row);
    else if (typeof row !== "object" || row === null) throw notARow(row);
    else if (row instanceof ExtendedRow) this.placeExtended(dense, start, row);
    else if (isList(row)) this.placeList(dense, start, row);
    else if (isSparseVector(row)) this.place(dense, start, 0, "features", row);
    else this.placeRecord(dense, start, row as Record<string, unknown>, false);
  }

  private placeCells(dense: Float64Array, start: number, source: ColumnSet, row: number): void {
    const { names, columns } = this.recentFields();
    for (let position = 0; position < source.names.length; position++) {
      const name = source.names[position];
      const value = source.columns[position][row];
      const column = position < names.length && names[position] === name ? columns[position] : -1;
      if (column >= 0 && typeof value === "number" && value - value === 0) dense[start + column] = value;
      else if (!needsFlattening(value)) this.place(dense, start, position, name, value);
      else {
        this.placeFlattened(dense, start, source.row(row));
        return;
      }
    }
  }

  private placeList(dense: Float64Array, start: number, row: ArrayLike<unknown>): void {
    if (row.length > LIMITS.fieldsInRow) throw tooManyFields();
    const names = this.indexNames;
    while (names.length < row.length) names.push(String(names.length));
    for (let position = 0; position < row.length; position++) {
      const value = row[position];
      if (needsFlattening(value)) {
        this.placeFlattened(dense, start, row);
        return;
      }
      this.place(dense, start, position, names[position], value);
    }
  }

  private placeExtended(dense: Float64Array, start: number, row: ExtendedRow): void {
    const { derivedNames, codes, firstCode, codeCount } = row;
    const { derivedColumns } = this.recentFields();
    while (derivedColumns.length < codeCount)
      derivedColumns.push(this.schema.field(derivedNames[derivedColumns.length]).column);
    for (let place = 0; place < codeCount; place++) {
      const column = derivedColumns[place];
      const value = codes[firstCode + place];
      if (column >= 0) dense[start + column] = value;
      else this.deferred.push({ field: this.schema.field(derivedNames[place]), value });
    }
    this.placeRecord(dense, start, row.fields, true);
  }

  private placeRecord(dense: Float64Array, start: number, row: Record<string, unknown>, isFlat: boolean): void {
    let position = 0;
    const { names, columns } = this.recentFields();
    for (const name in row) {
      const value = row[name];
      // The usual case, spelt out because wide rows spend most of their time here.
      const column = position < names.length && names[position] === name ? columns[position] : -1;
      if (column >= 0 && typeof value === "number" && value - value === 0) dense[start + column] = value;
      else if (isFlat || !needsFlattening(value)) this.place(dense, start, position, name, value);
      else {
        this.placeFlattened(dense, start, row);
        return;
      }
      position++;
    }
    // A Map, a Date or a Promise has no keys, and would pass for a row of missing values.
    if (position === 0 && !isRecord(row)) throw notARow(row);
  }

  /** Starts the row again. Finding out on the way that a row is nested saves flat rows a pass. */
  private placeFlattened(dense: Float64Array, start: number, row: object): void {
    this.deferred.length = 0;
    this.placeRecord(dense, start, flatten(row, true), true);
  }

  private place(dense: Float64Array, start: number, position: number, name: string, value: unknown): void {
    const field = this.fieldAt(position, name);
    if (typeof value === "number" && field.column >= 0 && value - value === 0) dense[start + field.column] = value;
    else if (!isMissingValue(value)) this.deferred.push({ field, value });
  }

  private recentFields(): RecentFields {
    const { revision } = this.schema;
    if (this.recent.revision !== revision)
      this.recent = { revision, fields: [], names: [], columns: [], derivedColumns: [] };
    return this.recent;
  }

  private fieldAt(position: number, name: string): Field {
    const { fields, names, columns } = this.recentFields();
    if (position < names.length && names[position] === name) return fields[position];
    if (position >= LIMITS.fieldsInRow) throw tooManyFields();
    checkNameLength(name);
    const field = this.schema.field(name);
    fields[position] = field;
    names[position] = name;
    columns[position] = field.column;
    return field;
  }

  /** Goes by name, so that the order of a row's keys changes nothing. Returns whether any value says something. */
  private writeDeferred(row: number, learning: boolean): boolean {
    const { deferred } = this;
    if (deferred.some((item, index) => index > 0 && byName(deferred[index - 1], item) > 0)) deferred.sort(byName);
    if (learning) {
      for (const { field, value } of deferred) {
        // A field that starts with "True" gets a column. One that a model has learned as words goes on as words.
        const startsBoolean = !(field.kind ?? field.declared) && truthOf(value) !== undefined;
        this.schema.admit(field, kindOf(field, value));
        if (startsBoolean) this.schema.admit(field, "number");
      }
      staged.widen(this.schema.width);
    }
    let informative = false;
    for (const { field, value } of deferred) {
      const truth = field.column < 0 || field.declared ? undefined : truthOf(value);
      const kind = truth === undefined ? kindOf(field, value) : "number";
      if (this.warns && truth === undefined) this.schema.warnOfOtherKind(field, kind);
      const known = field.kind !== undefined || this.schema.isFull;
      const firstEntry = this.sparse.count;
      if (kind === "sparse") {
        this.sparse.writeVector(field, value as SparseVector);
        informative ||= known;
      } else if (kind !== "number") {
        const says = Array.isArray(value)
          ? this.sparse.writeSet(field, value)
          : this.sparse.writeString(field, String(value));
        informative ||= says && known;
      } else if (field.column >= 0) {
        staged.dense.view[row * staged.width + field.column] = truth ?? Number(value);
      } else if (this.schema.isFull) {
        this.sparse.writeNumber(field, Number(value));
        informative = true;
      }
      if (learning) this.schema.keyOwners.record(field, staged.keys, firstEntry, this.sparse.count);
      this.isFamiliar &&=
        kind === "number"
          ? field.column >= 0
          : field.kind !== undefined && this.schema.keyOwners.covers(field, staged.keys, firstEntry, this.sparse.count);
    }
    return informative;
  }
}

function kindOf({ name, declared }: Field, value: unknown): SeenKind {
  if (typeof value === "string") {
    if (declared === "number") throw new Refusal(`is declared a number, but holds ${describe(value)}`, name);
    return declared ?? "string";
  }
  if (typeof value === "boolean" || Number.isFinite(value)) return declared ?? "number";
  if (typeof value === "number") throw new Refusal(`is ${value}; a number must be finite, or NaN for missing`, name);
  if (typeof value === "object" && value !== null && isSparseVector(value)) {
    if (declared !== undefined) throw new Refusal(`is declared as ${declared}, but holds a sparse vector`, name);
    return "sparse";
  }
  if (!Array.isArray(value)) throw notAValue(name, value);
  if (declared === "number") throw new Refusal("is declared a number, but holds an array of strings", name);
  return declared ?? "category";
}

/** Shorter names first, which puts an array's fields in the order of their indices. */
function byName({ field: a }: Deferred, { field: b }: Deferred): number {
  return a.name.length - b.name.length || (a.name < b.name ? -1 : 1);
}

function hasNumber(dense: Float64Array, row: number, width: number): boolean {
  for (let at = row * width; at < (row + 1) * width; at++) if (!Number.isNaN(dense[at])) return true;
  return false;
}
