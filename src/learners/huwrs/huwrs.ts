import type { Batch } from "../../features/batch.js";
import { sum } from "../../math/arithmetic.js";
import type { Definition, Learner } from "../learner.js";
import type { Scores } from "../scoring/scores.js";
import { Ensemble } from "./ensemble.js";
import type { Identity } from "./generation.js";
import { huwrsIpOptions, huwrsOptions } from "./options.js";
import { isStale, overlooks } from "./outdated.js";
import { startTraining } from "./training.js";
import { exceedsNoise, hellingerWeight } from "./weights.js";

/**
 * Heuristic Updatable Weighted Random Subspaces, with or without Instance Propagation: Hoens and Chawla, "Learning
 * in Non-stationary Environments with Class Imbalance", KDD 2012. docs/huwrs.md lists where the defaults depart from it.
 */
export class Huwrs extends Ensemble implements Learner {
  /** Algorithm 3, Train: one time step. */
  learnChunk(batch: Batch): void {
    this.classShares.update(batch.classWeights());
    const untrained = this.generations.length === 0 ? this.drawRandomSubspaces() : this.reweightAndDropDrifted(batch);
    if (untrained.length > 0) this.train(untrained, batch);
    this.archive.add(batch);
  }

  /** Algorithm 4, Test: every u unlabelled instances set the classless weights. */
  observe(instances: Batch): void {
    if (!this.options.classlessWeight) return;
    for (const generation of this.generations) {
      const comparison = generation.compareClassless(instances);
      for (const member of generation.members) member.classlessWeight = hellingerWeight(comparison, 0, member.subspace);
    }
  }

  /** Algorithm 4, Test: each member's probabilities count for its class weight plus its classless weight. */
  predict(instances: Batch, scores: Scores): void {
    const total = this.totalWeight();
    for (const generation of this.generations) generation.vote(instances, total, scores);
  }

  /** Algorithm 2: each member gets its own features, and its own number of them. */
  private drawRandomSubspaces(): Identity[] {
    const { random } = this.context;
    const [least, most] = this.options.subspace;
    return Array.from({ length: this.options.members }, () => ({
      seed: random.bits(),
      share: least + (most - least) * random.fraction(),
    }));
  }

  /** Algorithm 3's loop, up to its test: sets each member's weights, and takes out those that must be retrained. */
  private reweightAndDropDrifted(batch: Batch): Identity[] {
    const { retrainBelow, driftFactor } = this.options;
    const drifted: Identity[] = [];
    for (const generation of this.generations) {
      generation.age++;
      const outdated =
        overlooks(generation, batch) ||
        (retrainBelow === undefined &&
          isStale(generation, batch, this.context.chunkSize, this.propagating && this.archive));
      const comparison = generation.compareByClass(batch);
      const classes = generation.classStarts(batch);
      generation.members = generation.members.filter((member) => {
        // The mean over the classes, so that a rare one counts as much as a common one.
        member.classWeight =
          sum(classes.map((first) => hellingerWeight(comparison, first, member.subspace))) / classes.length;
        member.classlessWeight = 0;
        const hasDrifted =
          retrainBelow === undefined
            ? classes.some((first) => exceedsNoise(comparison, first, member.subspace, driftFactor))
            : member.classWeight < retrainBelow;
        if (!hasDrifted && !outdated) return true;
        drifted.push(member.identity);
        member.arena.free();
        return false;
      });
      if (generation.members.length === 0) generation.arena.free();
    }
    this.generations = this.generations.filter(({ members }) => members.length > 0);
    return drifted;
  }

  /** The rest of that loop: each member learns the batch and the minority instances that Algorithm 1 selects for it. */
  private train(untrained: readonly Identity[], batch: Batch): void {
    const { hybridBatch, members, instanceSelect, growTree } = startTraining(this, batch, untrained);
    for (const member of members) growTree(member, hybridBatch.concat(...instanceSelect(member)));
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
