import type { Batch, Shape } from "../../../features/batch.js";
import type { State } from "../../../storage/container.js";
import type { Saved } from "../../../storage/saved.js";
import type { Learner, LearnerContext, LearnerStatus } from "../../learner.js";
import type { Scores } from "../../scoring/scores.js";
import { Committee, type Sampler } from "./committee.js";
import { type ClassRows, History } from "./history.js";
import type { CommonOptions } from "./options.js";

/** Keeps rare rows and no models: each chunk's trees replace the last one's. `samplerFor` chooses their rows. */
export class RebuiltEnsemble implements Learner {
  private readonly history: History;
  private committee: Committee;

  constructor(
    private readonly options: CommonOptions,
    private readonly context: LearnerContext,
    private readonly samplerFor: (classes: readonly ClassRows[]) => Sampler,
  ) {
    this.history = new History(context.arena, options.archiveSize);
    this.committee = new Committee(context.arena, options);
  }

  learnChunk(chunk: Batch): void {
    const { arena, random } = this.context;
    const { rows, classes } = this.history.advance(chunk, { withStored: true });
    this.committee.arena.free();
    this.committee = new Committee(arena, this.options).train(rows, this.samplerFor(classes), random);
  }

  predict(rows: Batch, scores: Scores): void {
    this.committee.vote(rows, 1, scores);
  }

  status(): LearnerStatus {
    const { trees } = this.committee;
    const members = trees.map(() => ({ name: "tree", weight: 1 / trees.length, age: 0 }));
    return { members, archive: this.history.size };
  }

  save(predictOnly: boolean): State {
    const committee = this.committee.save();
    return predictOnly ? { committee } : { committee, history: this.history.save() };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    this.committee.restore(saved.at("committee"), shape, this.options.members);
    if (!predictOnly) this.history.restore(saved.at("history"), shape);
  }
}
