import type { Batch, Shape } from "../../features/batch.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { Arena, type Block, type Floats, type Ints, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { BinnedRows, Grid } from "../preprocessing/grid.js";
import type { Scores } from "../scoring/scores.js";
import type { BoostOptions } from "./options.js";

const binned = new BinnedRows(scratch);
const gradients = scratch.block(Float32Array);
const workspace = scratch.block(Uint8Array);
const leafIds = scratch.block(Uint8Array);

/** A leaf's Newton step is held within this, since a nearly pure leaf has almost no curvature. */
const MAX_STEP = 3;

/** The rows that a chunk's trees are grown on, and how the ensemble scores them so far. */
export interface Round {
  readonly sample: Batch;
  readonly binned: BinnedRows;
  readonly margins: Scores;
  readonly probabilities: Scores;
}

/** The oblivious trees that were grown on one grid, oldest first. assembly/oblivious-growth.ts gives the layout. */
export class TreeGroup {
  treeCount = 0;
  classCount = 0;
  /** Chunks since its grid was fitted. */
  age = 0;
  readonly arena: Arena;
  readonly grid: Grid;
  private readonly splits: Block<Uint16Array>;
  private readonly leaves: Floats;

  constructor(
    parent: Arena,
    private readonly options: BoostOptions,
  ) {
    this.arena = new Arena(parent);
    this.grid = new Grid(this.arena);
    this.splits = this.arena.block(Uint16Array);
    this.leaves = this.arena.block(Float32Array);
  }

  addMargins(rows: Batch, margins: Scores, bins = binned): void {
    const { block, stride, count } = this.grid.bin(rows, bins);
    // biome-ignore format: kernel arguments
    kernels().scoreOblivious(
      this.splits.pointer, this.leaves.pointer, this.treeCount, this.options.depth, this.outputs,
      block.pointer, stride, count, margins.block.at(this.firstClass * stride),
    );
  }

  /** Splits to tell one class from the rest, then fits the leaves for every class. Fades the round's margins. */
  grow(round: Round, label: number, columns: Ints, columnCount: number, fade: number): void {
    const { depth, l2, rate } = this.options;
    const { count, labels, weights } = round.sample;
    const { stride } = round.binned;
    const wasm = kernels();
    const tree = this.treeCount++;
    this.splits.reserve(2 * depth * this.treeCount);
    this.leaves.reserve(this.treeFloats * this.treeCount);
    workspace.reserve(wasm.obliviousWorkspaceBytes(count, columnCount, depth));
    gradients.reserve(2 * stride);
    leafIds.reserve(stride);
    const findGradients = (of: number): void =>
      wasm.classGradients(
        round.probabilities.block.at(of * stride),
        labels.pointer,
        weights.pointer,
        of,
        count,
        gradients.pointer,
      );

    findGradients(Math.max(label, this.firstClass));
    // biome-ignore format: kernel arguments
    wasm.growOblivious(
      round.binned.block.pointer, stride, count, this.grid.edgeCounts.pointer, columns.pointer, columnCount,
      gradients.pointer, depth, l2, workspace.pointer, this.splits.at(2 * depth * tree), leafIds.pointer,
    );
    for (let own = this.firstClass; own < this.classCount; own++) {
      if (this.outputs > 1) findGradients(own);
      const leaves = this.leaves.at(tree * this.treeFloats + ((own - this.firstClass) << depth));
      // biome-ignore format: kernel arguments
      wasm.fitLeaves(
        leafIds.pointer, gradients.pointer, count, 1 << depth, l2, MAX_STEP, rate, fade, leaves, round.margins.block.at(own * stride),
      );
    }
  }

  fade(factor: number): void {
    kernels().scale(this.leaves.pointer, this.treeCount * this.treeFloats, factor);
  }

  dropOldest(count: number): void {
    const splitSize = 2 * this.options.depth;
    this.treeCount -= count;
    this.splits.copy(0, this.splits, count * splitSize, this.treeCount * splitSize);
    this.leaves.copy(0, this.leaves, count * this.treeFloats, this.treeCount * this.treeFloats);
  }

  save(): State {
    const { treeCount, classCount, age } = this;
    const splits = this.splits.read(2 * this.options.depth * treeCount);
    return {
      treeCount,
      classCount,
      age,
      grid: this.grid.save(),
      splits,
      leaves: this.leaves.read(treeCount * this.treeFloats),
    };
  }

  restore(saved: Saved, shape: Shape): this {
    const { columnCount } = this.grid.restore(saved.at("grid"), shape, this.options);
    this.treeCount = saved.at("treeCount").integer([1, this.options.trees]);
    this.classCount = saved.at("classCount").integer([2, shape.classCount]);
    this.age = saved.at("age").integer(COUNT);
    const splits = saved.at("splits").array(Uint16Array, 2 * this.options.depth * this.treeCount);
    saved.check(
      splits.every((value, at) => value < (at % 2 === 0 ? columnCount : 32)),
      "has a split outside its grid",
    );
    this.splits.assign(splits);
    this.leaves.assign(saved.at("leaves").array(Float32Array, this.treeCount * this.treeFloats, [-MAX_STEP, MAX_STEP]));
    return this;
  }

  /** Two classes need one margin between them. */
  private get firstClass(): number {
    return this.classCount === 2 ? 1 : 0;
  }

  private get outputs(): number {
    return this.classCount - this.firstClass;
  }

  private get treeFloats(): number {
    return this.outputs << this.options.depth;
  }
}
