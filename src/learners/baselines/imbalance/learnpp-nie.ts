import type { Batch, Shape } from "../../../features/batch.js";
import { normalise } from "../../../math/arithmetic.js";
import type { State } from "../../../storage/container.js";
import type { Saved } from "../../../storage/saved.js";
import { scratch } from "../../../wasm/heap.js";
import type { Definition, Learner, LearnerContext, LearnerStatus } from "../../learner.js";
import { Scores } from "../../scoring/scores.js";
import { Committee } from "./committee.js";
import { History, type Pool } from "./history.js";
import { type LearnppNieOptions, learnppNieOptions } from "./options.js";
import { slicedSamples } from "./slices.js";
import { perClassError, TrackRecord } from "./track-record.js";

const votes = new Scores(scratch);

interface SubEnsemble {
  readonly committee: Committee;
  readonly record: TrackRecord;
}

/**
 * Learn++.NIE, with its weighted recall measure: Ditzler and Polikar, "Incremental Learning of Concept Drift from
 * Streaming Imbalanced Data", IEEE TKDE 2013.
 */
class LearnppNie implements Learner {
  /** Oldest first. */
  private readonly members: SubEnsemble[] = [];
  private readonly history: History;

  constructor(
    private readonly options: LearnppNieOptions,
    private readonly context: LearnerContext,
  ) {
    this.history = new History(context.arena, options.archiveSize);
  }

  learnChunk(chunk: Batch): void {
    const pool = this.history.advance(chunk, { withStored: false });
    for (const member of this.members) this.assess(member, pool);
    if (this.members.length === this.options.members) this.dropWeakest();
    const newest = this.trainSubEnsemble(pool);
    this.assess(newest, pool);
    this.members.push(newest);
  }

  predict(rows: Batch, scores: Scores): void {
    this.weights().forEach((weight, index) => {
      if (weight > 0) this.members[index].committee.vote(rows, weight, scores);
    });
  }

  status(): LearnerStatus {
    const weights = this.weights();
    const members = this.members.map(({ record }, index) => ({
      name: "sub-ensemble",
      weight: weights[index],
      age: record.chunks - 1,
    }));
    return { members, archive: this.history.size };
  }

  save(predictOnly: boolean): State {
    const members = this.members.map(({ committee, record }) => ({
      committee: committee.save(),
      record: record.save(),
    }));
    return predictOnly ? { members } : { members, history: this.history.save() };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    const { options } = this;
    for (const item of saved.at("members").list([1, options.members])) {
      const committee = new Committee(this.context.arena, options).restore(item.at("committee"), shape, options.slices);
      this.members.push({ committee, record: new TrackRecord().restore(item.at("record")) });
    }
    if (!predictOnly) this.history.restore(saved.at("history"), shape);
  }

  private weights(): number[] {
    return normalise(this.members.map(({ record }) => record.weight));
  }

  private trainSubEnsemble({ rows, classes }: Pool): SubEnsemble {
    const { arena, random } = this.context;
    const { slices } = this.options;
    const committee = new Committee(arena, this.options);
    committee.train(rows, () => slicedSamples(classes, slices, slices, random), random);
    return { committee, record: new TrackRecord() };
  }

  private assess({ committee, record }: SubEnsemble, { rows, classes }: Pool): void {
    committee.vote(rows, 1, votes.reset(rows));
    const rowsByClass = classes.map(({ current }) => current);
    record.add(perClassError(votes, rowsByClass), this.options);
  }

  /** The published ensemble grows without end. Of equals, the oldest goes. */
  private dropWeakest(): void {
    const weights = this.weights();
    const [weakest] = this.members.splice(weights.indexOf(Math.min(...weights)), 1);
    weakest.committee.arena.free();
  }
}

export const learnppNie: Definition<typeof learnppNieOptions> = {
  name: "learnpp-nie",
  refusesWeights: true,
  options: learnppNieOptions,
  create: (options, context) => new LearnppNie(options, context),
};
