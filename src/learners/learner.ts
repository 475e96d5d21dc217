import type * as v from "valibot";
import type { Batch, Shape } from "../features/batch.js";
import type { Random } from "../math/random.js";
import type { State } from "../storage/container.js";
import type { Saved } from "../storage/saved.js";
import type { Arena } from "../wasm/heap.js";
import type { Reservoir } from "./sampling/reservoir.js";
import type { Scores } from "./scoring/scores.js";

export interface MemberStatus {
  readonly name: string;
  /** Its share of the vote. The shares sum to 1. */
  readonly weight: number;
  /** Chunks learned since it was last trained. */
  readonly age: number;
}

export interface LearnerStatus {
  readonly members: MemberStatus[];
  /** Rows that it stores. */
  readonly archive: number;
}

/** A batch is lent for the call: a learner copies the rows that it keeps. */
export interface Learner {
  /** Its sample of the labelled stream, if it keeps one. */
  readonly reservoir?: Reservoir;
  /** Takes rows of the chunk being filled as they arrive, from the second chunk on. `learnChunk` still gets them all. */
  learnRows?(rows: Batch, from: number, to: number): void;
  /**
   * Called with each chunk but the first, just before `learnChunk`: scores it as the learner would have before it saw
   * any of its labels, and may reweight members by the outcome. Without it, `predict` serves.
   */
  review?(chunk: Batch, scores: Scores): void;
  learnChunk(chunk: Batch): void;
  /** Takes a run of unlabelled rows. */
  observe?(rows: Batch): void;
  /** Adds each class's share to `scores`, which start at zero. It is called only after learning, and changes nothing. */
  predict(rows: Batch, scores: Scores): void;
  status(): LearnerStatus;
  /** With `predictOnly`, it leaves out every stored row and whatever else `predict` does not read. */
  save(predictOnly: boolean): State;
  /** A learner with `learnRows` gives its predict-only state as it was before the chunk under review. */
  saveEarlier?(): State;
  /** Called once, on a new learner, with the state of one that had learned. It must check all that a kernel will read. */
  restore(saved: Saved, shape: Shape, predictOnly: boolean): void;
}

export interface LearnerContext {
  /** Owns every block of the learner. */
  readonly arena: Arena;
  readonly random: Random;
  readonly chunkSize: number;
  readonly observeEvery: number;
  /** The field of each dense column. Its salt identifies it whatever other fields there are. */
  readonly columns: readonly { readonly salt: number }[];
  /** Within `learnChunk`, puts off a step that `learnRows` does not depend on. The chunk holds until it has run. */
  defer?(step: () => void): void;
  /** Set for the draft of a model that format 1 saved within its first chunk, which must predict as it did. */
  readonly asFormat1?: boolean;
}

export type OptionsOf<Entries extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Entries, undefined>>;

/** A learner that is not in the core, such as one of `baselines` in `skewstream/evaluate`. Only its name is public. */
export interface LearnerDefinition {
  readonly name: string;
}

export interface Definition<Entries extends v.ObjectEntries = v.ObjectEntries> extends LearnerDefinition {
  readonly options: Entries;
  /** Whether it reads pieces of words, which treble the cost of text. */
  readonly readsPieces?: boolean;
  /** Whether it has no way to honour a row's weight, so that any but 1 must be refused. */
  readonly refusesWeights?: boolean;
  /** The default decision. A paper's learner votes by argmax, as its paper does. */
  readonly decision?: "adaptive" | "argmax";
  /** The options whose defaults depend on others. */
  complete?(options: OptionsOf<Entries>): object;
  create(options: OptionsOf<Entries>, context: LearnerContext): Learner;
}

/** Sets `scores` to what the learner made of a chunk before it knew the labels. */
export function forecast(learner: Learner, chunk: Batch, scores: Scores): Scores {
  scores.reset(chunk);
  if (learner.review) learner.review(chunk, scores);
  else learner.predict(chunk, scores);
  return scores;
}
