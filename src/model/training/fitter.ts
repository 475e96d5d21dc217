import { Batch, type Shape } from "../../features/batch.js";
import type { Schema } from "../../features/schema.js";
import type { Definition, Learner, LearnerContext } from "../../learners/learner.js";
import type { Scores } from "../../learners/scoring/scores.js";
import { Random } from "../../math/random.js";
import { scramble } from "../../math/scramble.js";
import type { State } from "../../storage/container.js";
import { ANY_INTEGER, type Saved } from "../../storage/saved.js";
import type { Arena } from "../../wasm/heap.js";
import type { ResolvedOptions } from "../options.js";
import { Backlog } from "./backlog.js";
import { ColdStart } from "./cold-start.js";

/** Owns the learner and its random numbers, and trains it in steps that no reader can see half done. */
export class Fitter {
  /** Whether `learner` can predict. Until then the cold start does. */
  trained = false;
  readonly backlog = new Backlog();
  readonly coldStart: ColdStart;
  /** The last full chunk, which the backlog reads. */
  private readonly filled: Batch;
  /** It may be behind by the backlog. */
  private readonly fitted: Learner;
  private readonly random: Random;
  private startsAsFormat1 = false;

  /** `pending` is the chunk that is being filled. */
  constructor(
    arena: Arena,
    definition: Definition,
    options: ResolvedOptions,
    schema: Schema,
    private readonly pending: Batch,
  ) {
    const { chunkSize, observeEvery, seed } = options;
    const create = (arena: Arena, random: Random, more: Partial<LearnerContext>): Learner =>
      definition.create(options, { arena, random, chunkSize, observeEvery, columns: schema.columns, ...more });
    this.filled = new Batch(arena);
    this.random = seededRandom(seed);
    this.fitted = create(arena, this.random, { defer: (step) => this.defer(step) });
    this.coldStart = new ColdStart(arena, pending, (own) =>
      create(own, seededRandom(seed), { asFormat1: this.startsAsFormat1 }),
    );
  }

  get learner(): Learner {
    this.backlog.finish();
    return this.fitted;
  }

  /** Adds rows to the pending chunk, and shows them to a learner that learns row by row. */
  addRows(rows: Batch, from: number, to: number): void {
    const { pending } = this;
    // The first step is the only one that `learnRows` must follow.
    this.backlog.step();
    pending.appendRange(rows, from, to);
    if (this.trained) this.fitted.learnRows?.(pending, pending.count - (to - from), pending.count);
  }

  /** Moves the pending chunk to the backlog, which must be empty. */
  learnPending(): void {
    this.filled.reset(this.pending).append(this.pending);
    this.backlog.add(() => this.fitted.learnChunk(this.filled));
    this.trained = true;
    this.pending.count = 0;
  }

  /** It must have been given a row. */
  predict(rows: Batch, scores: Scores): Scores {
    this.predictor().predict(rows, scores.reset(rows));
    return scores;
  }

  predictor(): Learner {
    return this.trained ? this.learner : this.coldStart.currentFit();
  }

  save(): State {
    return {
      learner: this.trained ? this.learner.save(false) : null,
      random: this.random.state,
      draftsAsFormat1: this.startsAsFormat1 && !this.trained,
    };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    this.trained = !saved.at("learner").isAbsent;
    if (this.trained) this.learner.restore(saved.at("learner"), shape, predictOnly);
    if (predictOnly) return;
    this.startsAsFormat1 = saved.at("draftsAsFormat1").flag();
    this.random.state = saved.at("random").integer(ANY_INTEGER);
  }

  /** The step gets random numbers of its own, since rows that come meanwhile may draw on the others. */
  private defer(step: () => void): void {
    const { random } = this;
    const seed = random.bits();
    this.backlog.add(() => {
      const { state } = random;
      random.state = seed;
      step();
      random.state = state;
    });
  }
}

function seededRandom(seed: number): Random {
  return new Random(scramble(seed) ^ Math.floor(seed / 2 ** 32));
}
