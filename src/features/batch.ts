import type { State } from "../storage/container.js";
import { COUNT, FINITE, type Saved } from "../storage/saved.js";
import { type Arena, type Doubles, type Floats, type Ints, scratch } from "../wasm/heap.js";
import { kernels } from "../wasm/instance.js";
import { KEYS } from "./keys.js";

const listedRows = scratch.block(Int32Array);

/** Wider than what a caller may give, since a sampled row also stands for those that were passed over. */
const STORED_WEIGHT = [1e-9, 1e18] as const;

/** The dense columns and the classes that a model knows. Both only grow. */
export interface Shape {
  readonly width: number;
  readonly classCount: number;
}

/** Encoded rows: a dense block of numbers beside a sparse block of hashed features. */
export class Batch {
  count = 0;
  /** Dense columns in each row. It only grows: earlier rows get missing values. */
  width = 0;
  /** Classes known when the last row came. Labels are below it. */
  classCount = 0;
  /** Row after row, as f64, so that large, close values stay apart. NaN is missing. */
  readonly dense: Doubles;
  /** Row r's sparse entries are those from offsets[r] up to offsets[r + 1]. */
  readonly offsets: Ints;
  readonly keys: Ints;
  readonly values: Floats;
  readonly labels: Ints;
  /** How many rows each labelled row counts as. */
  readonly weights: Floats;

  constructor(arena: Arena) {
    this.dense = arena.block(Float64Array);
    this.offsets = arena.block(Int32Array);
    this.keys = arena.block(Int32Array);
    this.values = arena.block(Float32Array);
    this.labels = arena.block(Int32Array);
    this.weights = arena.block(Float32Array);
  }

  get entryCount(): number {
    return this.count === 0 ? 0 : this.offsets.view[this.count];
  }

  /** Empties the batch and takes another's shape, or the given one. */
  reset(shape: Shape): this {
    this.count = 0;
    this.width = shape.width;
    this.classCount = shape.classCount;
    return this;
  }

  reserve(rows: number, entries: number): void {
    this.dense.reserve(rows * this.width);
    this.labels.reserve(rows);
    this.weights.reserve(rows);
    this.keys.reserve(entries);
    this.values.reserve(entries);
    this.offsets.reserve(rows + 1).view[0] = 0;
  }

  widen(width: number): void {
    const old = this.width;
    if (width <= old) return;
    const dense = this.dense.reserve(this.count * width).view;
    for (let row = this.count - 1; row >= 0; row--) {
      dense.copyWithin(row * width, row * old, (row + 1) * old);
      dense.fill(Number.NaN, row * width + old, (row + 1) * width);
    }
    this.width = width;
  }

  /** Copies a run of another batch's rows. Columns past this batch's width are left out. */
  appendRange(source: Batch, from: number, to: number): this {
    if (from === to) return this;
    const start = this.entryCount;
    const first = source.offsets.view[from];
    const entries = source.offsets.view[to] - first;
    this.reserve(this.count + to - from, start + entries);
    if (source.width === this.width) {
      this.dense.copy(this.count * this.width, source.dense, from * this.width, (to - from) * this.width);
    } else {
      for (let row = from; row < to; row++) this.copyNumbers(this.count + row - from, source, row);
    }
    this.keys.copy(start, source.keys, first, entries);
    this.values.copy(start, source.values, first, entries);
    this.labels.copy(this.count, source.labels, from, to - from);
    this.weights.copy(this.count, source.weights, from, to - from);
    const offsets = this.offsets.view;
    const sourceOffsets = source.offsets.view;
    for (let row = from; row < to; row++) offsets[++this.count] = sourceOffsets[row + 1] - first + start;
    return this;
  }

  append(source: Batch): this {
    return this.appendRange(source, 0, source.count);
  }

  appendRows(source: Batch, rows: readonly number[] | Int32Array, withPieces = true): this {
    if (rows.length === 0) return this;
    const { count, width } = this;
    const offsets = source.offsets.view;
    let entries = this.entryCount;
    if (source.entryCount > 0) for (const row of rows) entries += offsets[row + 1] - offsets[row];
    this.reserve(count + rows.length, entries);
    const { pointer } = listedRows.assign(rows);
    // biome-ignore format: kernel arguments
    kernels().gatherDense(
      source.dense.pointer, source.width, source.labels.pointer, source.weights.pointer, pointer, rows.length,
      this.dense.at(count * width), width, this.labels.at(count), this.weights.at(count),
    );
    // biome-ignore format: kernel arguments
    kernels().gatherSparse(
      source.offsets.pointer, source.keys.pointer, source.values.pointer, pointer, rows.length, withPieces,
      this.offsets.at(count), this.keys.pointer, this.values.pointer,
    );
    this.count += rows.length;
    return this;
  }

  dropFirst(rows: number): void {
    const { entryCount, width } = this;
    const offsets = this.offsets.view;
    const entries = offsets[rows];
    this.count -= rows;
    // Without entries, every offset is already 0.
    if (entryCount > 0) for (let row = 0; row <= this.count; row++) offsets[row] = offsets[row + rows] - entries;
    this.dense.copy(0, this.dense, rows * width, this.count * width);
    this.labels.copy(0, this.labels, rows, this.count);
    this.weights.copy(0, this.weights, rows, this.count);
    this.keys.copy(0, this.keys, entries, entryCount - entries);
    this.values.copy(0, this.values, entries, entryCount - entries);
  }

  /** Whether its last rows are the other's, labels aside. The two must be of one width. */
  endsWith(other: Batch): boolean {
    const first = this.count - other.count;
    if (first < 0) return false;
    const offsets = this.offsets.view;
    const otherOffsets = other.offsets.view;
    const start = offsets[first];
    for (let row = 1; row <= other.count; row++) if (offsets[first + row] - start !== otherOffsets[row]) return false;
    return (
      this.dense.matches(first * this.width, other.dense, other.count * this.width) &&
      this.keys.matches(start, other.keys, other.entryCount) &&
      this.values.matches(start, other.values, other.entryCount)
    );
  }

  /** The rows of each class, in order. */
  rowsByClass(): number[][] {
    const left = this.classSizes();
    const rows = left.map((size) => new Array<number>(size));
    const labels = this.labels.view;
    for (let row = this.count - 1; row >= 0; row--) rows[labels[row]][--left[labels[row]]] = row;
    return rows;
  }

  /** How many of the first `count` rows each class has. */
  classSizes(count = this.count): number[] {
    const sizes = new Array<number>(this.classCount).fill(0);
    const labels = this.labels.view;
    for (let row = 0; row < count; row++) sizes[labels[row]]++;
    return sizes;
  }

  /** The summed weight of each class's rows, by their own weights or by others. */
  classWeights({ view: weights } = this.weights): number[] {
    const totals = new Array<number>(this.classCount).fill(0);
    const labels = this.labels.view;
    for (let row = 0; row < this.count; row++) totals[labels[row]] += weights[row];
    return totals;
  }

  /** Whether any row counts as other than one. */
  get isWeighted(): boolean {
    const weights = this.weights.view;
    for (let row = 0; row < this.count; row++) if (weights[row] !== 1) return true;
    return false;
  }

  /**
   * `dense` is f64, row after row. `keys` (i32) and `values` (f32) are the sparse entries, and `ends` has each row's end
   * among them. Unlabelled rows have arbitrary labels and weights, which are left out, as are weights that are all 1.
   */
  save(labelled = true): State {
    const { count, width, classCount, entryCount } = this;
    return {
      count,
      width,
      classCount,
      dense: this.dense.read(count * width),
      ends: this.offsets.view.slice(1, count + 1),
      keys: this.keys.read(entryCount),
      values: this.values.read(entryCount),
      labels: labelled ? this.labels.read(count) : undefined,
      weights: labelled && this.isWeighted ? this.weights.read(count) : undefined,
    };
  }

  restore(saved: Saved, shape: Shape, mostRows: number, labelled = true): this {
    const count = saved.at("count").integer([0, mostRows]);
    this.width = saved.at("width").integer([0, shape.width]);
    this.classCount = saved.at("classCount").integer([0, shape.classCount]);
    const ends = saved.at("ends").array(Int32Array, count, COUNT);
    saved.check(
      ends.every((end, row) => row === 0 || end >= ends[row - 1]),
      "has rows out of order",
    );
    const entries = ends[count - 1] ?? 0;
    this.dense.assign(saved.at("dense").array(Float64Array, count * this.width, FINITE, true));
    this.keys.assign(saved.at("keys").array(Int32Array, entries, KEYS));
    this.values.assign(saved.at("values").array(Float32Array, entries, FINITE));
    if (labelled) this.labels.assign(saved.at("labels").array(Int32Array, count, [0, this.classCount - 1]));
    if (saved.at("weights").isAbsent) this.weights.fill(count, 1);
    else this.weights.assign(saved.at("weights").array(Float32Array, count, STORED_WEIGHT));
    this.reserve(count, entries);
    this.offsets.view.set(ends, 1);
    this.count = count;
    return this;
  }

  private copyNumbers(row: number, source: Batch, sourceRow: number): void {
    const shared = Math.min(this.width, source.width);
    this.dense.copy(row * this.width, source.dense, sourceRow * source.width, shared);
    this.dense.view.fill(Number.NaN, row * this.width + shared, (row + 1) * this.width);
  }
}
