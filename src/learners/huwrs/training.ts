import { Batch } from "../../features/batch.js";
import { sequence, sum } from "../../math/arithmetic.js";
import { scratch } from "../../wasm/heap.js";
import { BinnedRows } from "../preprocessing/grid.js";
import { wholeWeights } from "../sampling/row-weights.js";
import type { Ensemble } from "./ensemble.js";
import { Generation, type Identity, Member } from "./generation.js";
import { propagate } from "./propagation.js";
import { drawSubspace } from "./subspace.js";

/** The chunk, then the rows that make it a hybrid batch, then the archived rare rows that may be propagated. */
const pool = new Batch(scratch);
const binned = new BinnedRows(scratch);
const trainingRows = scratch.block(Int32Array);
const subspace = scratch.block(Int32Array);

/** Columns that a node tries without bagging. More make trees on thousands of words slower, and no better. */
const TRIES = 16;
const WEIGHTED_LEAF_FACTOR = 4;

/** The steps of training members on one batch. Rows are places in the pool, which holds until the next batch. */
interface Training {
  /** The rows of the batch and, for each class that it lacks, that class's latest. */
  readonly hybridBatch: readonly number[];
  /** Their weights are as new, and their histograms are those of the hybrid batch. */
  readonly members: readonly Member[];
  /** Algorithm 1, in the member's subspace, class by class. Plain HUWRS selects nothing. */
  instanceSelect(member: Member): number[][];
  growTree(member: Member, rows: readonly number[]): void;
}

/** Adds a generation to the ensemble, with the batch's bins and histograms and members that have no trees yet. */
export function startTraining(ensemble: Ensemble, chunk: Batch, identities: readonly Identity[]): Training {
  const { archive, options, propagating, context } = ensemble;
  const lent = archive.lendAbsentClasses(pool.reset(chunk).append(chunk));
  const hybridBatch = sequence(pool.count);
  const propagation =
    propagating && propagate(propagating, pool, sum(chunk.classWeights()), archive, ensemble.classShares.rare, lent);

  const generation = new Generation(context.arena);
  // The pool includes the archived rare rows, so that the bins and words suit them as well as the batch.
  const grid = generation.grid.fit(pool, options);
  grid.bin(pool, binned);
  generation.byClass.weigh(grid, binned, hybridBatch.length, pool);
  generation.classless.weigh(grid, binned, chunk.count, chunk, false);
  generation.entriesPerRow = chunk.entryCount / chunk.count;
  generation.available = chunk
    .classSizes()
    .map((size, label) => size + (propagation ? archive.sizeOf(label) : (lent[label] ?? 0)));
  const select = propagation?.(generation.byClass, binned);

  const featureIds = [
    ...Array.from(grid.denseColumns.read(grid.denseCount), (column) => context.columns[column].salt),
    ...grid.vocabulary.keys.read(grid.vocabulary.size),
  ];
  generation.members = identities.map(
    (identity) => new Member(generation.arena, identity, drawSubspace(featureIds, identity.seed, identity.share)),
  );
  ensemble.generations.push(generation);
  const weights = wholeWeights(pool);
  // A heavy row stands for many, and a bootstrap sample would drop them all at once. Larger leaves steady such trees.
  const bagging = options.bagging && !weights;
  const minLeaf = options.minLeaf * (options.bagging && weights ? WEIGHTED_LEAF_FACTOR : 1);
  return {
    hybridBatch,
    members: generation.members,
    instanceSelect: (member) => select?.(subspace.assign(member.subspace), member.subspace.length) ?? [],
    growTree(member, rows) {
      member.tree.grow({
        binned,
        labels: pool.labels,
        weights,
        classCount: pool.classCount,
        rows: trainingRows.assign(
          bagging ? rows.map(() => rows[Math.floor(context.random.fraction() * rows.length)]) : rows,
        ),
        rowCount: rows.length,
        subspace: subspace.assign(member.subspace),
        subspaceSize: member.subspace.length,
        // As in a random forest, trees differ more if each node has less choice.
        tries: options.bagging ? Math.ceil(Math.sqrt(member.subspace.length)) : TRIES,
        maxDepth: options.maxDepth,
        // A handful of rows must still give a tree.
        minLeaf: Math.min(minLeaf, Math.ceil(rows.length / 32)),
        seed: context.random.bits(),
      });
    },
  };
}
