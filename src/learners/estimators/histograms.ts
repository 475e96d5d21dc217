import type { Batch } from "../../features/batch.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { type Arena, type Floats, type Ints, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { BINS } from "../../wasm/kernels.js";
import type { BinnedRows, Grid } from "../preprocessing/grid.js";
import { effectiveWeights } from "../sampling/row-weights.js";

const workspace = scratch.block(Uint8Array);
const distances = scratch.block(Float32Array);
const noise = scratch.block(Float32Array);

/** Both are laid out [class][column], and hold until the next comparison. */
export interface Comparison {
  readonly distances: Floats;
  /** The squared distance that sampling alone would give. */
  readonly noise: Floats;
}

/** A histogram for each class and column. */
export class Histograms {
  classCount = 0;
  columnCount = 0;
  readonly block: Floats;

  constructor(arena: Arena) {
    this.block = arena.block(Float32Array);
  }

  /** Counts the first `count` rows: by class, or without labels as one class. */
  count(
    grid: Grid,
    binned: BinnedRows,
    count: number,
    classes?: { labels: Ints; classCount: number },
    weights?: Floats,
  ): this {
    this.classCount = classes?.classCount ?? 1;
    this.columnCount = grid.columnCount;
    this.block.reserve(this.classCount * this.columnCount * BINS);
    // biome-ignore format: kernel arguments
    kernels().countBins(
      binned.block.pointer, binned.stride, this.columnCount, grid.edgeCounts.pointer, classes?.labels.pointer ?? 0,
      count, this.classCount, workspace.reserve(count).pointer, this.block.pointer, weights?.pointer ?? 0,
    );
    return this;
  }

  /** The same for labelled rows, by weight. A class's counts sum to its effective sample size, which sets its noise. */
  weigh(grid: Grid, binned: BinnedRows, count: number, rows: Batch, byClass = true): this {
    return this.count(grid, binned, count, byClass ? rows : undefined, effectiveWeights(rows, count, byClass));
  }

  /** Hellinger distances to later histograms on the same grid, for the classes known here. */
  compare(later: Histograms): Comparison {
    const count = this.classCount * this.columnCount;
    distances.reserve(count);
    noise.reserve(count);
    kernels().hellinger(this.block.pointer, later.block.pointer, count, distances.pointer, noise.pointer);
    return { distances, noise };
  }

  save(): State {
    return { classCount: this.classCount, counts: this.block.read(this.classCount * this.columnCount * BINS) };
  }

  restore(saved: Saved, { columnCount }: Grid, mostClasses: number): void {
    this.classCount = saved.at("classCount").integer([1, mostClasses]);
    this.columnCount = columnCount;
    this.block.assign(saved.at("counts").array(Float32Array, this.classCount * columnCount * BINS, [0, 1e9]));
  }
}
