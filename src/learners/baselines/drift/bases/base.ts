import type { Batch, Shape } from "../../../../features/batch.js";
import type { Random } from "../../../../math/random.js";
import type { State } from "../../../../storage/container.js";
import type { Saved } from "../../../../storage/saved.js";
import type { Arena } from "../../../../wasm/heap.js";
import type { Scores } from "../../../scoring/scores.js";

export interface BaseModel {
  /** A row counts as many times as its weight. At least one weight is above zero. */
  learn(rows: Batch, weights: Uint8Array): void;
  /** Writes each class's probability in `scores`, which start at zero. */
  predict(rows: Batch, scores: Scores): void;
  save(): State;
  restore(saved: Saved, shape: Shape): void;
}

/** A kind of model that an ensemble is made of. */
export interface Base {
  /** Whether `learn` adds to what the model knows. Otherwise it replaces it. */
  readonly incremental: boolean;
  create(arena: Arena, random: Random): BaseModel;
}
