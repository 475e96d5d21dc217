import { Batch } from "../../features/batch.js";
import { normalise, sequence, sum } from "../../math/arithmetic.js";
import { scratch } from "../../wasm/heap.js";
import type { Definition, Learner } from "../learner.js";
import { Scores } from "../scoring/scores.js";
import { Forest, Member } from "./forest.js";
import { cfimOptions } from "./options.js";
import { accuracyOf, misclassifiedRows, selectTrees } from "./selection.js";
import { undersample } from "./undersampling.js";

const gathered = new Batch(scratch);
const treeScores = new Scores(scratch);
const forestScores = new Scores(scratch);

/** Rare classes are lifted no further than from this share, so that a stray label does not take over its leaves. */
const LEAST_RARE_SHARE = 0.01;

/** The clustering forest for imbalanced and drifting streams of Song and Ye, 2014. Sections are the paper's. */
export class Cfim extends Forest implements Learner {
  /** Which rows of the coming chunk the forest got wrong, if `review` has seen it. */
  private forestErrors: boolean[] | undefined;

  /** Algorithm 1: the resample, training and verifying steps. The testing step is `predict`. */
  learnChunk(chunk: Batch): void {
    const { verifiesFirst, avoidsOneClassTrees } = this.departures;
    this.classShares.update(chunk.classWeights());
    let misclassified = this.forestErrors ?? this.review(chunk, forestScores.reset(chunk));
    this.forestErrors = undefined;
    if (verifiesFirst) this.selectAdaptively();

    const newest = this.train(this.resample(chunk));
    if (!verifiesFirst) {
      misclassified = misclassifiedRows(chunk, this.verify(newest, chunk));
      this.selectAdaptively(newest);
    }
    this.collectSamples(newest, chunk, misclassified);

    if (this.options.incremental) this.updateTrees(chunk);
    if (avoidsOneClassTrees) this.latest.add(chunk);
  }

  /** Verifies the trees that predate the chunk. That polls each of them, so it gives the forest's vote too. */
  review(chunk: Batch, votes: Scores): boolean[] {
    this.vote(votes, (member) => {
      member.age++;
      return this.verify(member, chunk);
    });
    this.forestErrors = this.members.length > 0 ? misclassifiedRows(chunk, votes) : [];
    return this.forestErrors;
  }

  predict(rows: Batch, votes: Scores): void {
    this.vote(votes, ({ tree }) => tree.predict(rows, treeScores));
  }

  /** Section 4: the chunk, the rare-class set and the misclassified set, undersampled if rare rows are too few. */
  resample(chunk: Batch): Batch {
    gathered.reset(chunk).append(chunk);
    for (const { samples } of this.members) gathered.append(samples);
    this.latest.lendAbsentClasses(gathered);
    const pool = this.departures.undersamplesErrors ? gathered : chunk;
    const training = undersample(gathered, pool, this.classShares.rare, this.options, this.context.random);
    this.latest.lendAbsentClasses(training);
    return training;
  }

  /** Adds a clustering tree, and holds the forest to `Mmax` of them. */
  private train(training: Batch): Member {
    const accuracies = this.accuracies();
    const newest = new Member(this.context.arena);
    newest.tree.grow(training, this.options);
    // It stands level with the best until it is verified.
    if (accuracies.length > 0) newest.accuracy = Math.max(...accuracies);
    const leaving = this.departures.dropsWeakest ? accuracies.indexOf(Math.min(...accuracies)) : 0;
    if (this.members.push(newest) > this.options.members) this.keep((_, index) => index !== leaving);
    return newest;
  }

  /** Sets a tree's accuracy on the chunk, and returns its predictions. */
  private verify(member: Member, chunk: Batch): Scores {
    member.accuracy = accuracyOf(chunk, member.tree.predict(chunk, treeScores), this.options.weighting);
    return treeScores;
  }

  /** Section 5.1: after drift only the more accurate trees stay, and always the newest. */
  private selectAdaptively(newest?: Member): void {
    const selected = selectTrees(this.accuracies(), this.options.driftMargin);
    // A tree that knows only one class would outvote every other.
    const leastClasses = this.departures.avoidsOneClassTrees ? 2 : 1;
    this.keep((member, index) => member === newest || (selected[index] && member.tree.classCount >= leastClasses));
  }

  /** Sections 4.1 and 4.2: a chunk's misclassified and rare rows are in the two sets for as long as its tree stays. */
  private collectSamples({ samples }: Member, chunk: Batch, misclassified: readonly boolean[]): void {
    const { rareSet, misclassifiedSet } = this.options;
    const { rare } = this.classShares;
    const labels = chunk.labels.view;
    const rows = sequence(chunk.count).filter(
      (row) => (rareSet && rare[labels[row]]) || (misclassifiedSet && misclassified[row]),
    );
    samples.reset(chunk).appendRows(chunk, rows);
  }

  /** Section 5.2: each tree votes with its accuracy weight, which is its accuracy over the sum of all. */
  private vote(votes: Scores, predictionsOf: (member: Member) => Scores): void {
    normalise(this.accuracies()).forEach((weight, index) => {
      const scores = predictionsOf(this.members[index]);
      if (this.departures.votesShares) votes.add(scores, weight);
      else
        for (let row = 0; row < scores.count; row++) votes.block.view[scores.best(row) * votes.stride + row] += weight;
    });
  }

  /** The incremental trees of section 7's future work. The newest learns too, since its training set was resampled. */
  private updateTrees(chunk: Batch): void {
    const { rare, shares } = this.classShares;
    // The trees count every row, so this does for them what undersampling does for a training set.
    const lift = this.options.rareRatio / Math.max(LEAST_RARE_SHARE, sum(shares.filter((_, label) => rare[label])));
    const classWeights = rare.map((isRare) => (isRare && lift > 1 ? lift : 1));
    // The second pass counts the rows where the moved centres send them.
    for (const { tree } of this.members) tree.update(chunk, classWeights).update(chunk, classWeights);
  }
}

export const cfim: Definition<typeof cfimOptions> = {
  name: "cfim",
  options: cfimOptions,
  create: (options, context) => new Cfim(options, context),
};
