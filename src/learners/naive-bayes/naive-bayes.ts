import { Batch, type Shape } from "../../features/batch.js";
import { sequence } from "../../math/arithmetic.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { type Ints, scratch } from "../../wasm/heap.js";
import { BINS } from "../../wasm/kernels.js";
import { BayesTables } from "../estimators/bayes-tables.js";
import { Histograms } from "../estimators/histograms.js";
import type { Definition, Learner, LearnerContext, LearnerStatus, OptionsOf } from "../learner.js";
import * as v from "../option-schema.js";
import { wholeNumberIn } from "../option-types.js";
import { BinnedRows, Grid } from "../preprocessing/grid.js";
import { ClassShares } from "../priors/class-shares.js";
import { Archive } from "../sampling/archive.js";
import type { Scores } from "../scoring/scores.js";

const options = {
  archiveSize: v.optional(wholeNumberIn(2, 100_000), 3_000),
  bins: v.optional(wholeNumberIn(2, BINS - 1), 10),
  sparseFeatures: v.optional(wholeNumberIn(1, 16_384), 1_024),
};
export type NaiveBayesOptions = OptionsOf<typeof options>;

const training = new Batch(scratch);
const binned = new BinnedRows(scratch);
const histograms = new Histograms(scratch);

/** Naive Bayes over binned features, refitted after each chunk on the latest rows of each class. */
class NaiveBayes implements Learner {
  private readonly archive: Archive;
  private readonly classShares = new ClassShares();
  private readonly grid: Grid;
  private readonly tables: BayesTables;
  private readonly allColumns: Ints;

  constructor(
    private readonly options: NaiveBayesOptions,
    { arena }: LearnerContext,
  ) {
    this.archive = new Archive(arena, options.archiveSize);
    this.grid = new Grid(arena);
    this.tables = new BayesTables(arena);
    this.allColumns = arena.block(Int32Array);
  }

  learnChunk(chunk: Batch): void {
    this.classShares.update(chunk.classWeights());
    this.archive.add(chunk);
    training.reset(chunk);
    for (const stored of this.archive.byClass) training.append(stored.rows);
    const grid = this.grid.fit(training, this.options);
    histograms.weigh(grid, grid.bin(training, binned), training.count, training);
    // The archive evens out the classes, so the priors come from the stream.
    this.tables.fit(histograms, this.classShares.shares);
    this.allColumns.assign(sequence(grid.columnCount));
  }

  predict(rows: Batch, scores: Scores): void {
    this.tables.posteriors(this.grid.bin(rows, binned), this.allColumns, this.grid.columnCount, scores);
  }

  status(): LearnerStatus {
    return { members: [], archive: this.archive.size };
  }

  save(predictOnly: boolean): State {
    const fit = { grid: this.grid.save(), tables: this.tables.save() };
    return predictOnly ? fit : { ...fit, archive: this.archive.save(), classShares: this.classShares.save() };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    const { columnCount } = this.grid.restore(saved.at("grid"), shape, this.options);
    this.tables.restore(saved.at("tables"), shape, columnCount);
    this.allColumns.assign(sequence(columnCount));
    if (predictOnly) return;
    this.archive.restore(saved.at("archive"), shape);
    this.classShares.restore(saved.at("classShares"), shape);
  }
}

export const naiveBayes: Definition<typeof options> = {
  name: "naive-bayes",
  options,
  create: (chosen, context) => new NaiveBayes(chosen, context),
};
