import { Batch, type Shape } from "../../features/batch.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved, SHARE } from "../../storage/saved.js";
import { Arena, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import type { Definition, Learner, LearnerContext, LearnerStatus } from "../learner.js";
import { Archive } from "../parts/archive.js";
import { normalise, sequence, sum } from "../parts/arithmetic.js";
import { ClassShares } from "../parts/class-shares.js";
import { Scores } from "../parts/scores.js";
import { ClusterTree } from "./cluster-tree.js";
import { type CfimOptions, cfimOptions } from "./options.js";
import { accuracyOf, commonRowsAllowed, selectTrees } from "./selection.js";

const gathered = new Batch(scratch);
const undersampled = new Batch(scratch);
const treeScores = new Scores(scratch);
const forestScores = new Scores(scratch);

/** One chunk's tree, and the rows of that chunk that later trees may train on. */
class Member {
  accuracy = 1;
  age = 0;
  readonly arena: Arena;
  readonly tree: ClusterTree;
  /** The chunk's part of the rare-class set and of the misclassified set. */
  readonly samples: Batch;

  constructor(parent: Arena) {
    this.arena = new Arena(parent);
    this.tree = new ClusterTree(this.arena);
    this.samples = new Batch(this.arena);
  }
}

/** The clustering forest for imbalanced and drifting streams of Song and Ye, 2014. */
export class Cfim implements Learner {
  members: Member[] = [];
  /** A few of each class's latest rows, for training sets that would lack the class. */
  private readonly latest: Archive;
  private readonly classShares = new ClassShares();
  /** Held from `review` to `learnChunk`. */
  private misclassified: boolean[] | undefined;

  constructor(
    private readonly options: CfimOptions,
    private readonly context: LearnerContext,
  ) {
    this.latest = new Archive(context.arena, context.chunkSize);
  }

  /** Verifying polls every tree anyway, so it gives the forecast too. */
  review(chunk: Batch, scores: Scores): void {
    this.misclassified = this.verify(chunk, scores);
  }

  learnChunk(chunk: Batch): void {
    this.classShares.update(chunk.classWeights());
    const misclassified = this.misclassified ?? this.verify(chunk, forestScores.reset(chunk));
    this.misclassified = undefined;
    this.dropStaleTrees();

    const newest = new Member(this.context.arena);
    newest.tree.grow(this.resample(chunk), this.options);
    // Its own chunk would flatter it.
    if (this.members.length > 0) newest.accuracy = Math.max(...this.members.map(({ accuracy }) => accuracy));
    newest.samples.reset(chunk).appendRows(chunk, this.sampleRows(chunk, misclassified));
    this.members.push(newest);
    if (this.members.length > this.options.members) this.members.shift()?.arena.free();
    if (this.options.incremental) this.updateTrees(chunk);
    this.latest.add(chunk);
  }

  predict(rows: Batch, scores: Scores): void {
    const weights = this.weights();
    this.members.forEach(({ tree }, index) => {
      scores.add(tree.predict(rows, treeScores), weights[index]);
    });
  }

  status(): LearnerStatus {
    const weights = this.weights();
    return {
      members: this.members.map(({ age }, index) => ({ name: "tree", weight: weights[index], age })),
      archive: this.latest.size + sum(this.members.map(({ samples }) => samples.count)),
    };
  }

  save(predictOnly: boolean): State {
    const members = this.members.map(({ accuracy, age, tree, samples }) => ({
      accuracy,
      age,
      tree: tree.save(this.options.incremental && !predictOnly),
      samples: predictOnly ? undefined : samples.save(),
    }));
    return predictOnly ? { members } : { members, latest: this.latest.save(), classShares: this.classShares.save() };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    for (const item of saved.at("members").list([1, this.options.members])) {
      const member = new Member(this.context.arena);
      member.accuracy = item.at("accuracy").number(SHARE);
      member.age = item.at("age").integer(COUNT);
      member.tree.restore(item.at("tree"), shape, this.options, this.options.incremental && !predictOnly);
      if (!predictOnly) member.samples.restore(item.at("samples"), shape, this.context.chunkSize);
      this.members.push(member);
    }
    if (predictOnly) return;
    this.latest.restore(saved.at("latest"), shape);
    this.classShares.restore(saved.at("classShares"), shape);
  }

  /** The chunk, the sample sets of the trees that stayed, and fewer common rows if rare ones are still too few. */
  resample(chunk: Batch): Batch {
    gathered.reset(chunk).append(chunk);
    for (const { samples } of this.members) gathered.append(samples);
    this.latest.lendAbsentClasses(gathered);

    const { rare } = this.classShares;
    const labels = gathered.labels.view;
    const rows = sequence(gathered.count);
    const rareRows = rows.filter((row) => rare[labels[row]]);
    // The floor keeps one stray label from cutting every later training set down to a handful of rows.
    const allowed = Math.max(this.options.minCommonRows, commonRowsAllowed(rareRows.length, this.options.rareRatio));
    const commonRows = rows.filter((row) => !rare[labels[row]]);
    const totals = gathered.classWeights();
    const commonWeight = sum(totals.filter((_, label) => !rare[label]));
    const allowedWeight = (allowed * sum(totals.filter((_, label) => rare[label]))) / rareRows.length;
    if (rareRows.length === 0 || commonWeight <= allowedWeight) return gathered;
    // A heavy row stands for many, some of which a sample would keep. So it is lightened sooner than dropped.
    const keptCount = Math.max(allowed, (allowedWeight * commonRows.length) / commonWeight);
    undersampled.reset(chunk).appendRows(gathered, this.context.random.sample(commonRows, keptCount));
    kernels().scale(undersampled.weights.pointer, undersampled.count, allowedWeight / sum(undersampled.classWeights()));
    this.latest.lendAbsentClasses(undersampled.appendRows(gathered, rareRows));
    return undersampled;
  }

  /** The accuracy weight: a tree's accuracy over the sum of all. */
  private weights(): number[] {
    return normalise(this.members.map(({ accuracy }) => accuracy));
  }

  /** Scores each tree on the chunk before anything learns it, and returns which rows the forest got wrong. */
  private verify(chunk: Batch, votes: Scores): boolean[] {
    if (this.members.length === 0) return [];
    const labels = chunk.labels.read(chunk.count);
    const rowWeights = chunk.weights.read(chunk.count);
    const sizes = chunk.classWeights();
    const weights = this.weights();
    this.members.forEach((member, index) => {
      votes.add(member.tree.predict(chunk, treeScores), weights[index]);
      const right = sizes.map(() => 0);
      for (let row = 0; row < chunk.count; row++) {
        right[labels[row]] += rowWeights[row] * Number(treeScores.best(row) === labels[row]);
      }
      member.accuracy = accuracyOf(right, sizes, this.options.weighting);
      member.age++;
    });
    return sequence(chunk.count).map((row) => votes.best(row) !== labels[row]);
  }

  private dropStaleTrees(): void {
    const accuracies = this.members.map(({ accuracy }) => accuracy);
    const selected = selectTrees(accuracies, this.options.driftMargin);
    // A tree that has seen only one class would outvote every other.
    const stays = this.members.map(({ tree }, index) => selected[index] && tree.classCount > 1);
    for (const [index, member] of this.members.entries()) if (!stays[index]) member.arena.free();
    this.members = this.members.filter((_, index) => stays[index]);
  }

  /** The newest too: its training set had more rare rows and errors than the stream has. */
  private updateTrees(chunk: Batch): void {
    // The second pass counts the rows where the moved centres send them.
    for (const { tree } of this.members) tree.update(chunk).update(chunk);
  }

  private sampleRows(chunk: Batch, misclassified: readonly boolean[]): number[] {
    const { rareSet, misclassifiedSet } = this.options;
    const { rare } = this.classShares;
    const labels = chunk.labels.view;
    return sequence(chunk.count).filter(
      (row) => (rareSet && rare[labels[row]]) || (misclassifiedSet && misclassified[row]),
    );
  }
}

export const cfim: Definition<typeof cfimOptions> = {
  name: "cfim",
  options: cfimOptions,
  create: (options, context) => new Cfim(options, context),
};
