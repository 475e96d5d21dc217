import { Batch, type Shape } from "../../features/batch.js";
import { isCategory } from "../../features/keys.js";
import { DERIVED_MARK } from "../../features/row-source.js";
import type { Schema } from "../../features/schema.js";
import { Histograms } from "../../learners/estimators/histograms.js";
import { BinnedRows, Grid, type GridSize } from "../../learners/preprocessing/grid.js";
import { Vocabulary } from "../../learners/preprocessing/vocabulary.js";
import { sequence } from "../../math/arithmetic.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { type Arena, type Ints, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { frequentKeys, type OwnerOf } from "./frequent-keys.js";

export const MOST_NUMBERS = 64;
const MOST_KEYS = 48;
/** A category in fewer rows may be frequent only by luck, and a pool of those would shrink in the next window. */
const POOLED_ROWS = 10;
/** Stands for the field of a key whose owner is not known. */
export const UNNAMED = -1;
/** A window with more values is sampled evenly. */
const MOST_VALUES = 20_000;
const GRID: GridSize = { bins: 8, sparseFeatures: 0 };
/** With the one for missing values. */
export const USED_BINS = GRID.bins + 1;

const chosen = new Batch(scratch);
const sample = new Batch(scratch);
const binned = new BinnedRows(scratch);
const counted = new Histograms(scratch);

/** A window of rows on the grid. It holds until any watchlist is next used. */
export interface Tally {
  readonly binned: BinnedRows;
  readonly histograms: Histograms;
}

/**
 * The columns that are watched, and their bins: number fields, then frequent keys, then pools. A pool counts a
 * field's usual keys in a row, which shows a new category that takes only a little from each old one.
 */
export class Watchlist {
  /** Each column's field, as a place in the schema. */
  fields: number[] = [];
  /** Whether each column held one value when it was fitted. */
  constant: boolean[] = [];
  private numbers: number[] = [];
  /** Each key's pool, counted from the first, or -1. */
  private poolOf: number[] = [];
  /** The numbers and pools, as `projectRows` takes them. */
  private readonly plan: Ints;
  private readonly keys: Vocabulary;
  private readonly grid: Grid;

  constructor(
    arena: Arena,
    private readonly schema: Schema,
  ) {
    this.plan = arena.block(Int32Array);
    this.keys = new Vocabulary(arena);
    this.grid = new Grid(arena);
  }

  /** `poolsAll` pools words too, and keys however few rows have them. */
  fit(rows: Batch, ownerOf: OwnerOf, poolsAll: boolean): void {
    const { schema } = this;
    // An entity's history moves as the stream goes on, with no change in the stream.
    const given = sequence(rows.width).filter((column) => schema.columns[column].name[0] !== DERIVED_MARK);
    const length = Math.min(given.length, MOST_NUMBERS);
    this.numbers = sequence(length).map((index) => given[Math.floor((index * given.length) / length)]);
    const keys = frequentKeys(rows, MOST_KEYS, ownerOf);
    this.keys.assign(keys.map(({ key }) => key));
    const isPooled = keys.map(({ key, count }) => poolsAll || (isCategory(key) && count >= POOLED_ROWS));
    const pools = [...new Set(keys.filter((_, slot) => isPooled[slot]).map(({ field }) => field))];
    this.poolOf = keys.map(({ field }, slot) => (isPooled[slot] ? pools.indexOf(field) : -1));
    const fields = [
      ...this.numbers.map((column) => schema.columns[column]),
      ...keys.map(({ field }) => field),
      ...pools,
    ];
    this.fields = fields.map((field) => (field === undefined ? UNNAMED : schema.fields.indexOf(field)));
    this.writePlan();
    this.project(rows);
    this.bracketConstants();
    // A pool that every row falls in is no constant if its categories take turns.
    this.poolOf.forEach((pool, slot) => {
      if (pool >= 0) this.constant[length + keys.length + pool] &&= this.constant[length + slot];
    });
    this.grid.fit(sample, GRID);
  }

  tally(rows: Batch): Tally {
    const { length } = this.fields;
    const isWhole =
      this.numbers[length - 1] === length - 1 && rows.count * length <= MOST_VALUES && rows.width >= length;
    this.grid.bin(isWhole ? rows : this.project(rows), binned);
    return { binned, histograms: counted.count(this.grid, binned, binned.count) };
  }

  save(): State {
    const { fields, constant, numbers, poolOf } = this;
    return { fields, constant, numbers, poolOf, keys: this.keys.save(), grid: this.grid.save() };
  }

  restore(saved: Saved, shape: Shape): Grid {
    const numbers = saved.at("numbers").list([0, MOST_NUMBERS]);
    this.numbers = numbers.map((item) => item.integer([0, shape.width - 1]));
    this.keys.restore(saved.at("keys"), MOST_KEYS);
    const pools = saved.at("poolOf").list(this.keys.size);
    this.poolOf = pools.map((item) => item.integer([-1, pools.length - 1]));
    const width = numbers.length + pools.length + Math.max(-1, ...this.poolOf) + 1;
    const fields = saved.at("fields").list(width);
    this.fields = fields.map((item) => item.integer([UNNAMED, this.schema.fields.length - 1]));
    const constant = saved.at("constant").list(width);
    this.constant = constant.map((item) => item.flag());
    this.grid.restore(saved.at("grid"), { width, classCount: 1 }, GRID);
    saved.check(this.grid.columnCount === width, "has a grid of the wrong width");
    this.writePlan();
    return this.grid;
  }

  private writePlan(): void {
    const { numbers, poolOf } = this;
    this.plan.assign([...numbers, ...poolOf.map((pool) => (pool < 0 ? -1 : numbers.length + poolOf.length + pool))]);
  }

  /** Fills `sample` with the watched columns as numbers. */
  private project(rows: Batch): Batch {
    const width = this.fields.length;
    const count = Math.min(rows.count, Math.floor(MOST_VALUES / Math.max(1, width)));
    const step = rows.count / count;
    sample.reset({ width, classCount: 1 }).reserve(count + 2, 0);
    sample.offsets.fill(count + 3, 0);
    sample.count = count;
    let keyed = rows;
    let slots = 0;
    if (this.keys.size > 0) {
      if (step > 1) {
        const spread = sequence(count).map((index) => Math.floor(index * step));
        keyed = chosen.reset({ width: 0, classCount: 1 }).appendRows(rows, spread, false);
      }
      sample.dense.fill(count * width, 0);
      slots = this.keys.find(keyed).pointer;
    }
    // biome-ignore format: kernel arguments
    kernels().projectRows(
      rows.dense.pointer, rows.width, step, count, this.plan.pointer, this.numbers.length,
      keyed.offsets.pointer, slots, keyed.values.pointer, sample.dense.pointer, width,
    );
    return sample;
  }

  /** A grid leaves out a constant column. Two more rows, just either side of its value, give it bins to move into. */
  private bracketConstants(): void {
    const { count, width } = sample;
    const dense = sample.dense.view.fill(Number.NaN, count * width, (count + 2) * width);
    this.constant = this.fields.map((_, column) => {
      const first = dense[column];
      for (let row = 1; row < count; row++) {
        const value = dense[row * width + column];
        if (value !== first && !(Number.isNaN(value) && Number.isNaN(first))) return false;
      }
      const value = first || 0;
      const margin = Math.max(Math.abs(value) * 1e-12, 1e-30);
      dense[count * width + column] = Math.max(value - margin, -Number.MAX_VALUE);
      dense[(count + 1) * width + column] = Math.min(value + margin, Number.MAX_VALUE);
      return true;
    });
    sample.labels.view.fill(0, 0, count + 2);
    sample.count += 2;
  }
}
