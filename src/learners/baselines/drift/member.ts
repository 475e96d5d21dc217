import type { Batch, Shape } from "../../../features/batch.js";
import type { State } from "../../../storage/container.js";
import { COUNT, type Saved } from "../../../storage/saved.js";
import { Arena, scratch } from "../../../wasm/heap.js";
import type { LearnerContext } from "../../learner.js";
import { Scores } from "../../scoring/scores.js";
import type { Base, BaseModel } from "./bases/base.js";

const ownScores = new Scores(scratch);

/** A base model, with the memory that it owns. */
export class Member {
  /** Chunks learned since it was last trained. */
  age = 0;
  private readonly arena: Arena;
  private readonly model: BaseModel;

  constructor(base: Base, { arena, random }: LearnerContext) {
    this.arena = new Arena(arena);
    this.model = base.create(this.arena, random);
  }

  learn(rows: Batch, weights: Uint8Array = new Uint8Array(rows.count).fill(1)): this {
    this.model.learn(rows, weights);
    this.age = 0;
    return this;
  }

  /** Its probabilities, which hold until any member is next asked. */
  predict(rows: Batch): Scores {
    this.model.predict(rows, ownScores.reset(rows));
    return ownScores;
  }

  free(): void {
    this.arena.free();
  }

  save(): State {
    return { age: this.age, model: this.model.save() };
  }

  restore(saved: Saved, shape: Shape): this {
    this.age = saved.at("age").integer(COUNT);
    this.model.restore(saved.at("model"), shape);
    return this;
  }
}
