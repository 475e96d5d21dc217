import type { Batch } from "../../features/batch.js";
import { FINITE, type Saved } from "../../storage/saved.js";
import { scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";

/** Values for each column: its quantiles at 1/8, 3/8, 5/8 and 7/8. */
export const TYPICAL = 4;
const SAMPLE = 64;
const CHUNKS_PER_REFRESH = 8;

const sample = scratch.block(Float64Array);

/** What each dense column usually holds, column after column. NaN until the column has had two values in a chunk. */
export class TypicalValues {
  private values: Float64Array = new Float64Array(0);

  /** `chunks` counts those that came before. */
  learn(chunk: Batch, chunks: number): void {
    this.values = this.merged(chunk, chunks % CHUNKS_PER_REFRESH === 0 || chunk.count < SAMPLE);
  }

  /** Columns that no chunk has had yet are read from the rows that wait. */
  current(pending: Batch): Float64Array {
    return this.merged(pending, false);
  }

  save(predictOnly: boolean, pending: Batch): Float64Array {
    return predictOnly ? this.current(pending) : this.values;
  }

  restore(saved: Saved, width: number): void {
    this.values = saved.array(Float64Array, [0, width * TYPICAL], FINITE, true);
  }

  private merged(rows: Batch, refresh: boolean): Float64Array {
    if (!refresh && this.values.length >= rows.width * TYPICAL && !this.values.includes(Number.NaN)) return this.values;
    const values = new Float64Array(Math.max(this.values.length, rows.width * TYPICAL)).fill(Number.NaN);
    values.set(this.values);
    const sorted = sample.reserve(rows.count + SAMPLE).view;
    for (let column = 0; column < rows.width; column++) {
      if (!refresh && !Number.isNaN(values[column * TYPICAL])) continue;
      const size = sortSample(rows, column);
      if (size < 2) continue;
      // A small sample only nudges what is known.
      const weight = size / SAMPLE;
      for (let rank = 0, at = column * TYPICAL; rank < TYPICAL; rank++, at++) {
        const fresh = quantile(sorted, size, (rank + 0.5) / TYPICAL);
        values[at] = Number.isNaN(values[at]) ? fresh : between(values[at], fresh, weight);
      }
    }
    return values;
  }
}

/** Leaves an even sample of the column's values in `sample`, and returns its size. */
function sortSample({ dense, count, width }: Batch, column: number): number {
  const cells = dense.view;
  const kept = sample.view;
  let present = 0;
  for (let at = column; at < count * width; at += width) if (!Number.isNaN(cells[at])) kept[present++] = cells[at];
  const size = Math.min(SAMPLE, present);
  if (present > size) for (let at = 0; at < size; at++) kept[at] = kept[Math.floor((at * present) / size)];
  kernels().sortDoubles(sample.pointer, size);
  return size;
}

/** Halfway between two neighbours, so that a save holds no value that only one row had. */
function quantile(sorted: Float64Array, size: number, share: number): number {
  const below = Math.floor(share * (size - 1));
  return between(sorted[below], sorted[below + 1], 0.5);
}

/** Rounding cannot take it outside the two, so it stays finite, and exact if they are equal. */
function between(from: number, to: number, share: number): number {
  return Math.min(Math.max(from * (1 - share) + to * share, Math.min(from, to)), Math.max(from, to));
}
