import type { Batch, Shape } from "../../../features/batch.js";
import { sequence } from "../../../math/arithmetic.js";
import type { Random } from "../../../math/random.js";
import type { State } from "../../../storage/container.js";
import type { Saved } from "../../../storage/saved.js";
import { Arena, scratch } from "../../../wasm/heap.js";
import { ProbabilityTree } from "../../estimators/probability-tree.js";
import { BinnedRows, Grid } from "../../preprocessing/grid.js";
import type { Scores } from "../../scoring/scores.js";
import type { CommonOptions } from "./options.js";

const binned = new BinnedRows(scratch);
const trainingRows = scratch.block(Int32Array);
const allColumns = scratch.block(Int32Array);

/** Columns that a node tries, as in `huwrs-ip`. */
const TRIES = 16;

/** Lists the rows of each tree. It may look at their bins. */
export type Sampler = (binned: BinnedRows, columnCount: number) => Iterable<readonly number[]>;

/** Trees that were trained on one chunk. They share its bins, and their probabilities are averaged. */
export class Committee {
  readonly trees: ProbabilityTree[] = [];
  readonly arena: Arena;
  private readonly grid: Grid;

  constructor(
    parent: Arena,
    private readonly options: CommonOptions,
  ) {
    this.arena = new Arena(parent);
    this.grid = new Grid(this.arena);
  }

  train(pool: Batch, sampler: Sampler, random: Random): this {
    const { maxDepth, minLeaf } = this.options;
    const { columnCount } = this.grid.fit(pool, this.options);
    const common = {
      binned: this.grid.bin(pool, binned),
      labels: pool.labels,
      classCount: pool.classCount,
      subspace: allColumns.assign(sequence(columnCount)),
      subspaceSize: columnCount,
      tries: TRIES,
      maxDepth,
    };
    for (const sample of sampler(binned, columnCount)) {
      const tree = new ProbabilityTree(this.arena).grow({
        ...common,
        rows: trainingRows.assign(sample),
        rowCount: sample.length,
        // A handful of rows must still give a tree.
        minLeaf: Math.min(minLeaf, Math.ceil(sample.length / 32)),
        seed: random.bits(),
      });
      this.trees.push(tree);
    }
    return this;
  }

  vote(rows: Batch, weight: number, scores: Scores): void {
    this.grid.bin(rows, binned);
    for (const tree of this.trees) tree.vote(binned, weight / this.trees.length, scores);
  }

  save(): State {
    return { grid: this.grid.save(), trees: this.trees.map((tree) => tree.save()) };
  }

  restore(saved: Saved, shape: Shape, treeCount: number): this {
    const { columnCount } = this.grid.restore(saved.at("grid"), shape, this.options);
    for (const item of saved.at("trees").list(treeCount)) {
      this.trees.push(new ProbabilityTree(this.arena).restore(item, shape, columnCount));
    }
    return this;
  }
}
