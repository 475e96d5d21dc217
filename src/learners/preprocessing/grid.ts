import type { Batch, Shape } from "../../features/batch.js";
import type { State } from "../../storage/container.js";
import { FINITE, type Saved } from "../../storage/saved.js";
import type { Arena, Bytes, Doubles, Floats, Ints } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { paddedRows } from "../scoring/scores.js";
import { ColumnProfile } from "./column-profile.js";
import { selectKeys } from "./key-selection.js";
import { Vocabulary } from "./vocabulary.js";

/** A byte for each column and row, column after column. Bin 0 is for missing values. */
export class BinnedRows {
  count = 0;
  stride = 0;
  readonly block: Bytes;

  constructor(arena: Arena) {
    this.block = arena.block(Uint8Array);
  }
}

export interface GridSize {
  /** Bins for a column's values, besides the one for missing values. */
  readonly bins: number;
  readonly sparseFeatures: number;
}

const SAMPLE_ROWS_PER_BIN = 12;
const ABSENT_OR_PRESENT = Float64Array.of(0, 1);

/** Quantile bins for the dense columns that vary, followed by the most informative sparse features. */
export class Grid {
  denseCount = 0;
  edgeStride = 0;
  /** The batch column behind each of the first `denseCount` columns. */
  readonly denseColumns: Ints;
  readonly vocabulary: Vocabulary;
  readonly centres: Doubles;
  readonly edges: Floats;
  readonly edgeCounts: Ints;

  constructor(arena: Arena) {
    this.denseColumns = arena.block(Int32Array);
    this.vocabulary = new Vocabulary(arena);
    this.centres = arena.block(Float64Array);
    this.edges = arena.block(Float32Array);
    this.edgeCounts = arena.block(Int32Array);
  }

  get columnCount(): number {
    return this.denseCount + this.vocabulary.size;
  }

  fit(rows: Batch, { bins, sparseFeatures }: GridSize): this {
    const profile = new ColumnProfile(rows, SAMPLE_ROWS_PER_BIN * bins);
    const varying: number[] = [];
    for (let column = 0; column < rows.width; column++) if (profile.varies(column)) varying.push(column);
    this.denseCount = varying.length;
    this.denseColumns.assign(varying);
    this.vocabulary.assign(selectKeys(rows, sparseFeatures));
    this.edgeStride = edgeStrideFor(bins);
    this.centres.reserve(this.denseCount);
    this.edgeCounts.reserve(this.columnCount);
    this.edges.fill(this.columnCount * this.edgeStride, Number.NaN);

    varying.forEach((source, column) => {
      const sample = profile.sample(source);
      const centre = sample[(sample.length - 1) >> 1];
      this.centres.view[column] = centre;
      this.placeEdges(column, sample, centre, bins);
    });
    const samples = this.sampleSparse(rows, profile.sampleRows);
    for (let slot = 0; slot < this.vocabulary.size; slot++) {
      this.placeEdges(this.denseCount + slot, samples.get(slot)?.sort() ?? ABSENT_OR_PRESENT, 0, bins);
    }
    return this;
  }

  bin(rows: Batch, out: BinnedRows): BinnedRows {
    const { denseCount, edgeStride, edges, edgeCounts, vocabulary } = this;
    const stride = paddedRows(rows.count);
    out.count = rows.count;
    out.stride = stride;
    out.block.reserve(stride * this.columnCount);
    // biome-ignore format: kernel arguments
    kernels().binDense(
      rows.dense.pointer, rows.count, rows.width, this.denseColumns.pointer, denseCount, this.centres.pointer,
      edges.pointer, edgeStride, edgeCounts.pointer, out.block.pointer, stride,
    );
    if (vocabulary.size === 0) return out;
    // biome-ignore format: kernel arguments
    kernels().binSparse(
      rows.offsets.pointer, vocabulary.find(rows).pointer, rows.values.pointer, rows.count, vocabulary.size,
      edges.at(denseCount * edgeStride), edgeStride, edgeCounts.at(denseCount), out.block.at(denseCount * stride), stride,
    );
    return out;
  }

  save(): State {
    return {
      denseColumns: this.denseColumns.read(this.denseCount),
      keys: this.vocabulary.save(),
      centres: this.centres.read(this.denseCount),
      edgeCounts: this.edgeCounts.read(this.columnCount),
      edges: this.edges.read(this.columnCount * this.edgeStride),
    };
  }

  restore(saved: Saved, { width }: Shape, { bins, sparseFeatures }: GridSize): this {
    const denseColumns = saved.at("denseColumns").array(Int32Array, [0, width], [0, width - 1]);
    this.denseCount = denseColumns.length;
    this.denseColumns.assign(denseColumns);
    this.vocabulary.restore(saved.at("keys"), sparseFeatures);
    this.centres.assign(saved.at("centres").array(Float64Array, this.denseCount, FINITE));
    const stride = edgeStrideFor(bins);
    const counts = saved.at("edgeCounts").array(Int32Array, this.columnCount, [1, bins]);
    const edges = saved.at("edges").array(Float32Array, this.columnCount * stride);
    // A stray edge would give a bin past the end of a histogram.
    saved.check(edgesAreInPlace(edges, counts, stride), "has bin edges out of order");
    this.edgeStride = stride;
    this.edgeCounts.assign(counts);
    this.edges.assign(edges);
    return this;
  }

  /** Each bin takes its share of the sample that is left, so that a heavily tied value uses up only one. */
  private placeEdges(column: number, sorted: Float64Array, centre: number, bins: number): void {
    const edges = this.edges.view;
    const first = column * this.edgeStride;
    edges[first] = Number.NEGATIVE_INFINITY;
    let count = 1;
    let binStart = 0;
    const tail = sorted.length >> 4;
    const wideGap = (sorted[sorted.length - 1 - tail] - sorted[tail]) / 4;
    for (let index = 1; index < sorted.length && count < bins; index++) {
      if (sorted[index] === sorted[index - 1]) continue;
      const share = (sorted.length - binStart) / (bins - count + 1);
      // A value that would fill a bin by itself gets its own.
      const startsLongRun = sorted[Math.min(index + Math.ceil(share), sorted.length - 1)] === sorted[index];
      // No bin spans a wide gap in the body of the sample, which often lies between classes.
      const endsGap = index > tail && index < sorted.length - tail && sorted[index] - sorted[index - 1] > wideGap;
      if (index - binStart < share && !startsLongRun && !endsGap) continue;
      edges[first + count++] = (sorted[index - 1] - centre) / 2 + (sorted[index] - centre) / 2;
      binStart = index;
    }
    this.edgeCounts.view[column] = count;
  }

  /** Samples of the sparse features that take values other than 0 and 1, by slot. */
  private sampleSparse(rows: Batch, sampleRows: readonly number[]): Map<number, Float64Array> {
    const samples = new Map<number, Float64Array>();
    const { entryCount } = rows;
    // They are all 1 if the first is, and each is the same as the next.
    if (entryCount === 0 || (rows.values.view[0] === 1 && rows.values.matches(1, rows.values, entryCount - 1)))
      return samples;
    const slots = this.vocabulary.find(rows).view;
    const values = rows.values.view;
    for (let entry = 0; entry < entryCount; entry++) {
      if (slots[entry] < 0 || values[entry] === 1 || samples.has(slots[entry])) continue;
      // The sampled rows may all lack the feature, so the last place holds one value that it does take.
      samples.set(slots[entry], new Float64Array(sampleRows.length + 1).fill(values[entry], -1));
    }
    const offsets = rows.offsets.view;
    sampleRows.forEach((row, index) => {
      for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        const sample = samples.get(slots[entry]);
        if (sample !== undefined) sample[index] = values[entry];
      }
    });
    return samples;
  }
}

function edgeStrideFor(bins: number): number {
  return (bins + 3) & ~3;
}

/** Each column's edges rise, and NaN fills the rest of its stride. */
function edgesAreInPlace(edges: Float32Array, counts: Int32Array, stride: number): boolean {
  for (let column = 0; column < counts.length; column++) {
    const first = column * stride;
    const end = first + counts[column];
    for (let at = first + 1; at < end; at++) if (!(edges[at] >= edges[at - 1])) return false;
    for (let at = end; at < first + stride; at++) if (!Number.isNaN(edges[at])) return false;
  }
  return true;
}
