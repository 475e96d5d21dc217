import type { Batch, Shape } from "../../../../features/batch.js";
import { sequence } from "../../../../math/arithmetic.js";
import type { Random } from "../../../../math/random.js";
import type { State } from "../../../../storage/container.js";
import type { Saved } from "../../../../storage/saved.js";
import { type Arena, scratch } from "../../../../wasm/heap.js";
import { BINS, MAX_LEAVES } from "../../../../wasm/kernels.js";
import { ProbabilityTree } from "../../../estimators/probability-tree.js";
import { BinnedRows, Grid, type GridSize } from "../../../preprocessing/grid.js";
import type { Scores } from "../../../scoring/scores.js";
import type { BaseModel } from "./base.js";

const binned = new BinnedRows(scratch);
const sample = scratch.block(Int32Array);
const allColumns = scratch.block(Int32Array);

const GRID_SIZE: GridSize = { bins: BINS - 1, sparseFeatures: 512 };

/** Unpruned trees whose nodes each try a few random columns: one on all the rows, or a forest on bootstrap samples. */
export class RandomTrees implements BaseModel {
  private readonly grid: Grid;
  private readonly trees: ProbabilityTree[];

  constructor(
    arena: Arena,
    private readonly random: Random,
    treeCount: number,
  ) {
    this.grid = new Grid(arena);
    this.trees = Array.from({ length: treeCount }, () => new ProbabilityTree(arena));
  }

  learn(rows: Batch, weights: Uint8Array): void {
    const { grid, random, trees } = this;
    grid.fit(rows, GRID_SIZE).bin(rows, binned);
    allColumns.assign(sequence(grid.columnCount));
    const copies: number[] = [];
    weights.forEach((weight, row) => {
      for (let copy = 0; copy < weight; copy++) copies.push(row);
    });
    const draw = (): number => copies[Math.floor(random.fraction() * copies.length)];
    for (const tree of trees) {
      const chosen = trees.length === 1 ? copies : new Int32Array(rows.count).map(draw);
      tree.grow({
        binned,
        labels: rows.labels,
        classCount: rows.classCount,
        rows: sample.assign(chosen),
        rowCount: chosen.length,
        subspace: allColumns,
        subspaceSize: grid.columnCount,
        tries: Math.ceil(Math.sqrt(grid.columnCount)),
        maxDepth: MAX_LEAVES,
        minLeaf: 1,
        seed: random.bits(),
      });
    }
  }

  predict(rows: Batch, scores: Scores): void {
    this.grid.bin(rows, binned);
    for (const tree of this.trees) tree.vote(binned, 1 / this.trees.length, scores);
  }

  save(): State {
    return { grid: this.grid.save(), trees: this.trees.map((tree) => tree.save()) };
  }

  restore(saved: Saved, shape: Shape): void {
    const { columnCount } = this.grid.restore(saved.at("grid"), shape, GRID_SIZE);
    const items = saved.at("trees").list(this.trees.length);
    for (const [index, tree] of this.trees.entries()) tree.restore(items[index], shape, columnCount);
  }
}
