import type { Batch } from "../../features/batch.js";
import { fairShare } from "../../math/arithmetic.js";
import { scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";

const ranges = scratch.block(Float64Array);
const samples = scratch.block(Float64Array);
const BINARY = Float64Array.of(0, 1);

/** What a batch's dense columns hold. */
export class ColumnProfile {
  /** Spread evenly over each class, with classes taking equal parts: bins are then fine where the rare rows lie. */
  readonly sampleRows: number[];
  private readonly ranges: Float64Array;
  private readonly run: number;

  constructor(
    private readonly rows: Batch,
    sampleSize: number,
  ) {
    this.run = rows.width + (rows.width % 2);
    kernels().columnRanges(rows.dense.pointer, rows.count, rows.width, ranges.reserve(4 * this.run).pointer);
    this.ranges = ranges.read(4 * this.run);
    this.sampleRows = balancedSample(rows, sampleSize);
    samples.reserve(2 * (this.sampleRows.length + 2));
  }

  /** Whether rows differ in it, if only by being missing. */
  varies(column: number): boolean {
    const missing = this.ranges[2 * this.run + column];
    return this.ranges[column] < this.ranges[this.run + column] || (missing > 0 && missing < this.rows.count);
  }

  /** A sorted sample of a column that varies, with its extremes, or just 0 and 1. Valid until the next call, or until a block grows. */
  sample(column: number): Float64Array {
    if (this.ranges[3 * this.run + column] === 0) return BINARY;
    const sorted = samples.view;
    const { width } = this.rows;
    const dense = this.rows.dense.view;
    sorted[0] = this.ranges[column];
    sorted[1] = this.ranges[this.run + column];
    let count = 2;
    for (const row of this.sampleRows) {
      const value = dense[row * width + column];
      if (!Number.isNaN(value)) sorted[count++] = value;
    }
    kernels().sortDoubles(samples.pointer, count);
    return sorted.subarray(0, count);
  }
}

function balancedSample(rows: Batch, size: number): number[] {
  const byClass = rows.rowsByClass();
  const quota = fairShare(
    byClass.map((own) => own.length),
    size,
  );
  const sample: number[] = [];
  for (const own of byClass) {
    const count = Math.min(quota, own.length);
    for (let index = 0; index < count; index++) sample.push(own[Math.floor(((index + 0.5) * own.length) / count)]);
  }
  return sample;
}
