import type { Batch } from "../../features/batch.js";
import { KEYS } from "../../features/keys.js";
import type { Saved } from "../../storage/saved.js";
import { type Arena, type Ints, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";

const slots = scratch.block(Int32Array);
const rebuiltSlots = scratch.block(Int32Array);
/** Keys are admitted a run at a time, so that the table follows the distinct keys, not the batch's entries. */
const RUN = 2048;

/** Numbers sparse keys from 0, so that a learner's arrays follow the features that it uses. */
export class Vocabulary {
  size = 0;
  readonly keys: Ints;
  private readonly table: Ints;
  private places = 0;

  constructor(
    arena: Arena,
    private readonly withPieces = false,
  ) {
    this.keys = arena.block(Int32Array);
    this.table = arena.block(Int32Array);
  }

  /** Replaces the keys. They must be distinct. */
  assign(keys: ArrayLike<number>): this {
    this.keys.assign(keys);
    this.size = keys.length;
    // Most look-ups in a small vocabulary miss, and a miss is quick only in a table that is mostly empty.
    this.rebuild(keys.length * (keys.length < RUN ? 4 : 1.5));
    return this;
  }

  /** The slot of each of the batch's entries, or -1. The result holds until any vocabulary is next used. */
  find(rows: Batch): Ints {
    const count = rows.entryCount;
    if (this.size === 0) return slots.fill(count, -1);
    kernels().findSlots(
      this.table.pointer,
      this.places - 1,
      rows.keys.pointer,
      count,
      this.withPieces,
      slots.reserve(count).pointer,
    );
    return slots;
  }

  /** Like `find`, but new keys among the entries from `first` up to `end` get slots. */
  admit(rows: Batch, first = 0, end = rows.entryCount): Ints {
    slots.reserve(end);
    for (let start = first; start < end; start += RUN) {
      const count = Math.min(RUN, end - start);
      if (2 * (this.size + count) > this.places) this.rebuild(2 * (this.size + count));
      this.keys.reserve(this.size + count);
      this.size = this.admitKeys(this.size, rows.keys.at(start), count, slots.at(start));
    }
    return slots;
  }

  /** Forgets the keys, but keeps the table's size. */
  clear(): this {
    this.size = 0;
    this.table.fill(2 * this.places, 0);
    return this;
  }

  save(): Int32Array {
    return this.keys.read(this.size);
  }

  restore(saved: Saved, mostKeys: number): void {
    const keys = saved.array(Int32Array, [0, mostKeys], KEYS);
    saved.check(this.assign(keys).size === keys.length, "repeats a key");
  }

  private rebuild(leastPlaces: number): void {
    const places = 2 ** (32 - Math.clz32(leastPlaces | 2));
    rebuiltSlots.reserve(this.size);
    this.table.fill(2 * places, 0);
    this.places = places;
    this.size = this.admitKeys(0, this.keys.pointer, this.size, rebuiltSlots.pointer);
  }

  private admitKeys(size: number, keys: number, count: number, out: number): number {
    const { table, places, withPieces } = this;
    return kernels().admitKeys(table.pointer, places - 1, size, this.keys.pointer, keys, count, withPieces, out);
  }
}
