import { sum } from "../../math/arithmetic.js";
import { type Saved, SHARE } from "../../storage/saved.js";
import { type Arena, type Floats, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";

const shares = scratch.block(Float64Array);

/** Kernels take 32 rows at a time, so each class's scores and each column's bins are padded to that. */
export function paddedRows(count: number): number {
  return (count + 31) & ~31;
}

/** Reads `count` runs of class shares, each of which must sum to 1. */
export function restoreShares(saved: Saved, count: number, classCount: number): Float32Array {
  const restored = saved.array(Float32Array, count * classCount, SHARE);
  for (let start = 0; start < restored.length; start += classCount) {
    saved.check(
      Math.abs(sum(restored.subarray(start, start + classCount)) - 1) < 0.01,
      "has shares that do not sum to 1",
    );
  }
  return restored;
}

interface Size {
  readonly count: number;
  readonly classCount: number;
}

/** A number for each class and row, class after class. */
export class Scores {
  count = 0;
  classCount = 0;
  stride = 0;
  readonly block: Floats;

  constructor(arena: Arena) {
    this.block = arena.block(Float32Array);
  }

  /** Sets the size, and leaves the scores arbitrary. */
  resize({ count, classCount }: Size): this {
    this.count = count;
    this.classCount = classCount;
    this.stride = paddedRows(count);
    this.block.reserve(this.stride * classCount);
    return this;
  }

  /** Sets the size, and every score to zero. */
  reset(size: Size): this {
    kernels().fillFloats(this.resize(size).block.pointer, this.stride * this.classCount, 0);
    return this;
  }

  add(other: Scores, weight: number): void {
    kernels().addScaled(this.block.pointer, other.block.pointer, this.stride, other.classCount, this.count, weight);
  }

  /** Becomes ln(other + floor). */
  setToLogOf(other: Scores, floor: number): this {
    const { block, stride, classCount, count } = this.resize(other);
    kernels().logarithms(block.pointer, other.block.pointer, stride, classCount, count, floor);
    return this;
  }

  /** Gives rows `from` up to `to` one score for each class. Classes past the list get zero. */
  fill(values: readonly number[], from = 0, to = this.stride): this {
    for (let label = 0; label < this.classCount; label++) {
      kernels().fillFloats(
        this.block.at(label * this.stride + from),
        to - from,
        label < values.length ? values[label] : 0,
      );
    }
    return this;
  }

  copyRows(row: number, source: Scores, sourceRow: number, count: number): void {
    for (let label = 0; label < this.classCount; label++) {
      this.block.copy(label * this.stride + row, source.block, label * source.stride + sourceRow, count);
    }
  }

  /** Turns the first `classCount` classes' log scores into probabilities. */
  softmax(classCount = this.classCount): void {
    kernels().softmax(this.block.pointer, this.stride, classCount, this.count);
  }

  /** Writes each row's scores, from `start` on, as f64 shares: a share near 1 then keeps its distance from it. */
  writeProbabilities(out: Float64Array, start: number): void {
    const { classCount, count } = this;
    const length = count * classCount;
    kernels().writeShares(
      this.block.pointer,
      this.stride,
      classCount,
      count,
      shares.reserve(length + classCount).pointer,
    );
    const { view } = shares;
    // A view of a few numbers costs more than copying them.
    if (length > 64) out.set(view.subarray(0, length), start);
    else for (let at = 0; at < length; at++) out[start + at] = view[at];
  }

  /** The row's highest-scoring class, the first of equals. */
  best(row: number): number {
    const scores = this.block.view;
    let best = 0;
    for (let label = 1; label < this.classCount; label++) {
      if (scores[label * this.stride + row] > scores[best * this.stride + row]) best = label;
    }
    return best;
  }
}
