import type { Shape } from "../../features/batch.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { type Arena, type Block, type Floats, type Ints, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { BINS, MAX_LEAVES } from "../../wasm/kernels.js";
import type { BinnedRows } from "../preprocessing/grid.js";
import { restoreShares, type Scores } from "../scoring/scores.js";

const workspace = scratch.block(Uint8Array);
const grownSplits = scratch.block(Uint16Array);
const grownLeaves = scratch.block(Float32Array);

/** A node's shares are smoothed by this many rows of its parent's. */
const SMOOTHING_ROWS = 2;

export interface TreeTraining {
  readonly binned: BinnedRows;
  readonly labels: Ints;
  /** As `wholeWeights` gives them. */
  readonly weights?: Ints | undefined;
  readonly classCount: number;
  readonly rows: Ints;
  readonly rowCount: number;
  readonly subspace: Ints;
  readonly subspaceSize: number;
  /** Random columns that each node tries. */
  readonly tries: number;
  readonly maxDepth: number;
  readonly minLeaf: number;
  readonly seed: number;
}

/** A tree with Hellinger splits and smoothed leaves. assembly/tree-growth.ts gives its layout. */
export class ProbabilityTree {
  splitCount = 0;
  classCount = 0;
  readonly splits: Block<Uint16Array>;
  readonly leaves: Floats;

  constructor(arena: Arena) {
    this.splits = arena.block(Uint16Array);
    this.leaves = arena.block(Float32Array);
  }

  grow(training: TreeTraining): this {
    const { binned, classCount, rowCount, subspaceSize } = training;
    workspace.reserve(kernels().treeWorkspaceBytes(rowCount, subspaceSize, classCount));
    grownSplits.reserve(4 * MAX_LEAVES);
    grownLeaves.reserve(MAX_LEAVES * classCount);
    // biome-ignore format: kernel arguments
    this.splitCount = kernels().growTree(
      binned.block.pointer, binned.stride, training.labels.pointer, classCount, training.rows.pointer, rowCount,
      training.subspace.pointer, subspaceSize, training.tries, training.maxDepth, training.minLeaf, SMOOTHING_ROWS,
      training.seed, workspace.pointer, grownSplits.pointer, grownLeaves.pointer, training.weights?.pointer ?? 0,
    );
    this.classCount = classCount;
    this.splits.copy(0, grownSplits, 0, 4 * this.splitCount);
    this.leaves.copy(0, grownLeaves, 0, (this.splitCount + 1) * classCount);
    return this;
  }

  vote(binned: BinnedRows, weight: number, scores: Scores): void {
    // biome-ignore format: kernel arguments
    kernels().scoreTree(
      this.splits.pointer, this.splitCount, this.leaves.pointer, this.classCount, weight,
      binned.block.pointer, binned.stride, binned.count, scores.block.pointer,
    );
  }

  save(): State {
    const { splitCount, classCount } = this;
    return {
      classCount,
      splits: this.splits.read(4 * splitCount),
      leaves: this.leaves.read((splitCount + 1) * classCount),
    };
  }

  restore(saved: Saved, shape: Shape, columnCount: number): this {
    const splits = saved.at("splits").array(Uint16Array, [0, 4 * (MAX_LEAVES - 1)]);
    const count = splits.length / 4;
    // Links lead only forward, so every walk ends.
    const isValid = (value: number, at: number): boolean => {
      if (at % 4 < 2) return value < (at % 4 === 0 ? columnCount : BINS);
      return value <= count || (value - MAX_LEAVES > at >> 2 && value - MAX_LEAVES < count);
    };
    saved.check(Number.isInteger(count) && splits.every(isValid), "has a split that leads nowhere");
    this.splitCount = count;
    this.classCount = saved.at("classCount").integer([1, shape.classCount]);
    this.splits.assign(splits);
    this.leaves.assign(restoreShares(saved.at("leaves"), count + 1, this.classCount));
    return this;
  }
}
