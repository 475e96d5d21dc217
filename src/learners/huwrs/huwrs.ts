import { Batch, type Shape } from "../../features/batch.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { scratch } from "../../wasm/heap.js";
import type { Definition, Learner, LearnerContext, LearnerStatus } from "../learner.js";
import { Archive } from "../parts/archive.js";
import { sequence, sum } from "../parts/arithmetic.js";
import { ClassShares } from "../parts/class-shares.js";
import { BinnedRows, type Grid } from "../parts/grid.js";
import { wholeWeights } from "../parts/row-weights.js";
import type { Scores } from "../parts/scores.js";
import { Generation, type Identity, Member } from "./generation.js";
import { type HuwrsIpOptions, type HuwrsOptions, huwrsIpOptions, huwrsOptions } from "./options.js";
import { Propagation } from "./propagation.js";
import { drawSubspace } from "./subspace.js";
import { exceedsNoise, hellingerWeight } from "./weights.js";

const pool = new Batch(scratch);
const binned = new BinnedRows(scratch);
const trainingRows = scratch.block(Int32Array);
const subspace = scratch.block(Int32Array);

/** Histograms of single features miss some changes, such as a flipped interaction. Age bounds their harm. */
const MAX_AGE = 32;
/** Columns that a node tries. More make trees on thousands of words slower, and no better. */
const TRIES = 16;

/**
 * Heuristic Updatable Weighted Random Subspaces, with or without Instance Propagation: Hoens and Chawla, "Learning
 * in Non-stationary Environments with Class Imbalance", KDD 2012.
 */
export class Huwrs implements Learner {
  generations: Generation[] = [];
  readonly archive: Archive;
  private readonly classShares = new ClassShares();

  constructor(
    private readonly options: HuwrsOptions | HuwrsIpOptions,
    private readonly context: LearnerContext,
  ) {
    this.archive = new Archive(context.arena, options.archiveSize, this.propagating?.forgetting);
  }

  /** Algorithm 3. */
  learnChunk(chunk: Batch): void {
    this.classShares.update(chunk.classWeights());
    const drifted = this.generations.length === 0 ? this.drawMembers() : this.removeDrifted(chunk);
    if (drifted.length > 0) this.retrain(drifted, chunk);
    this.archive.add(chunk);
  }

  /** The reweighting of Algorithm 4. */
  observe(rows: Batch): void {
    if (!this.options.classlessWeight) return;
    for (const generation of this.generations) {
      const comparison = generation.compareClassless(rows);
      for (const member of generation.members) member.classlessWeight = hellingerWeight(comparison, 0, member.subspace);
    }
  }

  /** The vote of Algorithm 4. */
  predict(rows: Batch, scores: Scores): void {
    const total = this.totalWeight();
    for (const generation of this.generations) generation.vote(rows, total, scores);
  }

  status(): LearnerStatus {
    const total = this.totalWeight();
    const members = this.generations.flatMap(({ members, age }) =>
      members.map((member) => ({ name: "tree", weight: member.weight / total, age })),
    );
    return { members, archive: this.archive.size };
  }

  save(predictOnly: boolean): State {
    const generations = this.generations.map((generation) => generation.save(predictOnly));
    if (predictOnly) return { generations };
    return { generations, archive: this.archive.save(), classShares: this.classShares.save() };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    const { options } = this;
    for (const item of saved.at("generations").list([1, options.members])) {
      this.generations.push(new Generation(this.context.arena).restore(item, shape, options, predictOnly));
    }
    saved.check(sum(this.generations.map(({ members }) => members.length)) === options.members, "lacks members");
    if (predictOnly) return;
    this.archive.restore(saved.at("archive"), shape);
    this.classShares.restore(saved.at("classShares"), shape);
  }

  private get propagating(): HuwrsIpOptions | undefined {
    return "selection" in this.options ? this.options : undefined;
  }

  private totalWeight(): number {
    let total = 0;
    for (const { members } of this.generations) for (const member of members) total += member.weight;
    return total;
  }

  /** Algorithm 2: each member gets its own features, and its own number of them. */
  private drawMembers(): Identity[] {
    const { random } = this.context;
    const [least, most] = this.options.subspace;
    return Array.from({ length: this.options.members }, () => ({
      seed: random.bits(),
      share: least + (most - least) * random.fraction(),
    }));
  }

  /** Reweights the members by the labelled chunk, and takes out those that must be retrained. */
  private removeDrifted(chunk: Batch): Identity[] {
    const { retrainBelow } = this.options;
    const sizes = chunk.classSizes();
    const totals = chunk.classWeights();
    // By class: how many of its rows weigh as much as half a chunk.
    const plenty = totals.map(
      (total, label) => (this.context.chunkSize / 2) * ((sum(totals) * sizes[label]) / (total * chunk.count) || 1),
    );
    const drifted: Identity[] = [];
    for (const generation of this.generations) {
      generation.age++;
      const outdated =
        generation.overlooks(chunk) || (retrainBelow === undefined && this.isStale(generation, sizes, plenty));
      const comparison = generation.compareByClass(chunk);
      const { classCount, columnCount } = generation.byClass;
      const classStarts = sequence(classCount)
        .filter((label) => sizes[label] > 0)
        .map((label) => label * columnCount);
      generation.members = generation.members.filter((member) => {
        const weights = classStarts.map((first) => hellingerWeight(comparison, first, member.subspace));
        member.classWeight = sum(weights) / Math.max(1, weights.length);
        member.classlessWeight = 0;
        const moved =
          retrainBelow === undefined
            ? classStarts.some((first) => exceedsNoise(comparison, first, member.subspace))
            : member.classWeight < retrainBelow;
        if (!moved && !outdated) return true;
        drifted.push(member.identity);
        member.arena.free();
        return false;
      });
      if (generation.members.length === 0) generation.arena.free();
    }
    this.generations = this.generations.filter(({ members }) => members.length > 0);
    return drifted;
  }

  /** Whether it is old, or was trained on few rows of a class that now has twice as many. */
  private isStale({ age, available }: Generation, chunkSizes: readonly number[], plenty: readonly number[]): boolean {
    if (age >= MAX_AGE) return true;
    return available.some((then, label) => {
      const archived = this.propagating ? this.archive.sizeOf(label) : 0;
      return then < plenty[label] && archived + chunkSizes[label] >= 2 * Math.max(then, 2);
    });
  }

  private retrain(identities: readonly Identity[], chunk: Batch): void {
    const { arena, random } = this.context;
    const { maxDepth, minLeaf } = this.options;
    // The pool is the chunk, then the rows that make it a hybrid batch, then the rare rows on offer.
    const lent = this.archive.lendAbsentClasses(pool.reset(chunk).append(chunk));
    const hybridRows = pool.count;
    const propagation =
      this.propagating &&
      new Propagation(this.propagating, pool, sum(chunk.classWeights()), this.archive, this.classShares.rare, lent);

    const generation = new Generation(arena);
    const grid = generation.grid.fit(pool, this.options);
    grid.bin(pool, binned);
    generation.byClass.weigh(grid, binned, hybridRows, pool);
    generation.classless.weigh(grid, binned, chunk.count, chunk, false);
    generation.entriesPerRow = chunk.entryCount / chunk.count;
    generation.available = chunk
      .classSizes()
      .map((size, label) => size + (propagation ? this.archive.sizeOf(label) : (lent[label] ?? 0)));
    propagation?.fitOn(generation.byClass);

    const featureIds = this.featureIds(grid);
    const weights = wholeWeights(pool);
    trainingRows.reserve(pool.count + 1).assign(sequence(hybridRows));
    for (const identity of identities) {
      const member = new Member(generation.arena, identity, drawSubspace(featureIds, identity.seed, identity.share));
      const subspaceSize = member.subspace.length;
      subspace.assign(member.subspace);
      const rowCount =
        propagation?.selectRareRows(binned, subspace, subspaceSize, trainingRows, hybridRows) ?? hybridRows;
      member.tree.grow({
        binned,
        labels: pool.labels,
        weights,
        classCount: pool.classCount,
        rows: trainingRows,
        rowCount,
        subspace,
        subspaceSize,
        tries: TRIES,
        maxDepth,
        // A handful of rows must still give a tree.
        minLeaf: Math.min(minLeaf, Math.ceil(rowCount / 32)),
        seed: random.bits(),
      });
      generation.members.push(member);
    }
    this.generations.push(generation);
  }

  private featureIds({ denseColumns, denseCount, vocabulary }: Grid): number[] {
    const fields = Array.from(denseColumns.read(denseCount), (column) => this.context.columns[column].salt);
    return [...fields, ...vocabulary.keys.read(vocabulary.size)];
  }
}

export const huwrsIp: Definition<typeof huwrsIpOptions> = {
  name: "huwrs-ip",
  options: huwrsIpOptions,
  create: (options, context) => new Huwrs(options, context),
};

export const huwrs: Definition<typeof huwrsOptions> = {
  name: "huwrs",
  options: huwrsOptions,
  create: (options, context) => new Huwrs(options, context),
};
