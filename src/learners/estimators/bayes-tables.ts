import type { Shape } from "../../features/batch.js";
import { log } from "../../math/exp-log.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import type { Arena, Bytes, Floats, Ints } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { TABLE_BYTES } from "../../wasm/kernels.js";
import type { BinnedRows } from "../preprocessing/grid.js";
import type { Scores } from "../scoring/scores.js";
import type { Histograms } from "./histograms.js";

/** Each class borrows this many rows' worth of all classes' histogram. It is the floor under every likelihood. */
const SMOOTHING_ROWS = 4;

/** A naive Bayes model over binned columns. One fit serves every subspace. */
export class BayesTables {
  classCount = 0;
  columnCount = 0;
  readonly tables: Bytes;
  readonly logPriors: Floats;

  constructor(arena: Arena) {
    this.tables = arena.block(Uint8Array);
    this.logPriors = arena.block(Float32Array);
  }

  fit({ block, columnCount, classCount }: Histograms, priors: readonly number[]): this {
    this.classCount = classCount;
    this.columnCount = columnCount;
    this.logPriors.assign(priors.map((prior) => log(Math.max(prior, 1e-30))));
    this.tables.reserve(classCount * columnCount * TABLE_BYTES);
    kernels().fitNaiveBayes(block.pointer, columnCount, classCount, SMOOTHING_ROWS, this.tables.pointer);
    return this;
  }

  /** Sets `scores`, from `firstRow` on, to each class's probability, given the first `size` columns listed in `subspace`. */
  posteriors(binned: BinnedRows, subspace: Ints, size: number, scores: Scores, firstRow = 0): void {
    const from = firstRow & ~15;
    // biome-ignore format: kernel arguments
    kernels().scoreNaiveBayes(
      this.tables.pointer, this.columnCount, this.classCount, this.logPriors.pointer, subspace.pointer, size,
      binned.block.at(from), binned.stride, binned.count - from, scores.block.at(from),
    );
    kernels().softmax(scores.block.at(from), scores.stride, this.classCount, binned.count - from);
  }

  save(): State {
    const { classCount, columnCount } = this;
    return {
      logPriors: this.logPriors.read(classCount),
      tables: this.tables.read(classCount * columnCount * TABLE_BYTES),
    };
  }

  restore(saved: Saved, { classCount }: Shape, columnCount: number): void {
    const logPriors = saved.at("logPriors").array(Float32Array, [1, classCount], [-100, 0]);
    this.classCount = logPriors.length;
    this.columnCount = columnCount;
    this.logPriors.assign(logPriors);
    this.tables.assign(saved.at("tables").array(Uint8Array, this.classCount * columnCount * TABLE_BYTES));
  }
}
