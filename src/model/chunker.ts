import { Batch, type Shape } from "../features/batch.js";
import type { Classes } from "../features/classes.js";
import type { Growth } from "../features/encoder.js";
import type { Schema } from "../features/schema.js";
import {
  type Definition,
  forecast,
  type Learner,
  type LearnerContext,
  type LearnerStatus,
} from "../learners/learner.js";
import { Scores } from "../learners/scoring/scores.js";
import { Random } from "../math/random.js";
import { scramble } from "../math/scramble.js";
import type { State } from "../storage/container.js";
import { ANY_INTEGER, COUNT, type Saved } from "../storage/saved.js";
import { Arena, scratch } from "../wasm/heap.js";
import { Backlog } from "./backlog.js";
import { ClassTally } from "./class-tally.js";
import { Decider } from "./decision/decider.js";
import { DriftMonitor } from "./drift/monitor.js";
import { TypicalValues } from "./explanation/typical-values.js";
import type { Notifier } from "./notifier.js";
import type { ResolvedOptions } from "./options.js";

const firstRows = new Batch(scratch);
const outOfSample = new Scores(scratch);

/** A disposable fit on the first rows. */
interface Draft {
  readonly rows: number;
  readonly arena: Arena;
  readonly learner: Learner;
}

/** Gathers encoded rows, however they are split across calls, into chunks for the learner and all that watches it. */
export class Chunker {
  chunks = 0;
  readonly tally: ClassTally;
  readonly pending: Batch;
  readonly decider: Decider;
  readonly drift: DriftMonitor;
  private readonly typical = new TypicalValues();
  readonly observed: Batch;
  readonly backlog = new Backlog();
  /** The last full chunk, which the backlog reads. */
  private readonly filled: Batch;
  /** It may be behind by the backlog. */
  private readonly fitted: Learner;
  private readonly random: Random;
  /** Whether `learner` can predict. Until then a draft does. */
  private trained = false;
  private draft: Draft | undefined;
  private draftsAsFormat1 = false;

  constructor(
    private readonly arena: Arena,
    private readonly definition: Definition,
    private readonly options: ResolvedOptions,
    private readonly schema: Schema,
    classes: Classes,
    private readonly notifier: Notifier,
  ) {
    this.drift = new DriftMonitor(arena, schema, options.chunkSize);
    this.tally = new ClassTally(classes, options.positive);
    this.decider = new Decider(options.decision, options.positive, classes);
    this.pending = new Batch(arena);
    this.observed = new Batch(arena);
    this.filled = new Batch(arena);
    this.random = seededRandom(options.seed);
    this.fitted = this.createLearner(arena, this.random, { defer: (step) => this.defer(step) });
  }

  get learner(): Learner {
    this.backlog.finish();
    return this.fitted;
  }

  /** Each row is taken in the shape that the model had at that row, as if it had come alone. */
  learn(rows: Batch, growth: readonly Growth[]): void {
    const { pending } = this;
    growth.forEach(({ row, width, classCount }, index) => {
      const end = growth[index + 1]?.row ?? rows.count;
      if (width > pending.width || classCount > pending.classCount) this.dropDraft();
      pending.widen(width);
      pending.classCount = classCount;
      for (let from = row, to = row; from < end; from = to) {
        to = Math.min(end, from + this.options.chunkSize - pending.count);
        // The first step is the only one that `learnRows` must follow.
        this.backlog.step();
        pending.appendRange(rows, from, to);
        if (this.trained) this.fitted.learnRows?.(pending, pending.count - (to - from), pending.count);
        this.tally.add(rows, from, to);
        if (pending.count === this.options.chunkSize) this.flush();
      }
    });
  }

  flush(): void {
    if (this.pending.count === 0) return;
    this.backlog.finish();
    if (this.observed.count > 0) this.scoreObserved(this.observed);
    this.dropDraft();
    const scores = this.trained ? forecast(this.learner, this.pending, outOfSample) : undefined;
    if (scores !== undefined) this.decider.learn(this.pending, scores, this.tally.weights);
    this.notifier.add(this.drift.learn(this.pending, scores));
    this.typical.learn(this.pending, this.chunks);
    this.filled.reset(this.pending).append(this.pending);
    this.backlog.add(() => this.fitted.learnChunk(this.filled));
    this.chunks++;
    this.trained = true;
    this.pending.count = 0;
    // Labels say more than the unlabelled rows before them.
    this.observed.count = 0;
  }

  observe(rows: Batch): void {
    const { observed } = this;
    // Where few rows get a label, the first chunk is long, and a share to flag must be met during it.
    if (!this.trained && !(this.decider.followsStream && this.pending.count > 0)) return;
    observed.widen(rows.width);
    observed.classCount = rows.classCount;
    if (observed.count === 0 && rows.count === this.options.observeEvery) {
      this.observeRun(rows);
      return;
    }
    for (let from = 0, to = 0; from < rows.count; from = to) {
      to = Math.min(rows.count, from + this.options.observeEvery - observed.count);
      if (observed.appendRange(rows, from, to).count < this.options.observeEvery) return;
      this.observeRun(observed);
      observed.count = 0;
    }
  }

  /** It must have been given a row. */
  predict(rows: Batch, scores: Scores): void {
    this.predictor().predict(rows, scores.reset(rows));
  }

  typicalValues(): Float64Array {
    return this.typical.current(this.pending);
  }

  status(): LearnerStatus {
    return this.learner.status();
  }

  save(predictOnly: boolean): State {
    this.backlog.finish();
    const { chunks, tally } = this;
    const common = {
      chunks,
      ...tally.save(),
      ...this.decider.save(predictOnly),
      drift: this.drift.save(predictOnly),
      typical: this.typical.save(predictOnly, this.pending),
    };
    if (predictOnly) return { ...common, learner: tally.rows.length > 0 ? this.predictor().save(true) : null };
    return {
      ...common,
      learner: this.trained ? this.learner.save(false) : null,
      random: this.random.state,
      draftsAsFormat1: this.draftsAsFormat1 && !this.trained,
      pending: this.pending.save(),
      observed: this.observed.save(false),
    };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    const { chunkSize, observeEvery } = this.options;
    this.chunks = saved.at("chunks").integer(COUNT);
    this.tally.restore(saved, shape.classCount);
    this.decider.restore(saved, shape.classCount, predictOnly);
    this.drift.restore(saved.at("drift"), shape, predictOnly);
    this.typical.restore(saved.at("typical"), shape.width);
    this.trained = !saved.at("learner").isAbsent;
    if (this.trained) this.learner.restore(saved.at("learner"), shape, predictOnly);
    if (!predictOnly) {
      this.draftsAsFormat1 = saved.at("draftsAsFormat1").flag();
      this.random.state = saved.at("random").integer(ANY_INTEGER);
      this.observed.restore(saved.at("observed"), shape, observeEvery - 1, false);
      const { width, classCount } = this.pending.restore(saved.at("pending"), shape, chunkSize - 1);
      saved.check(width === shape.width && classCount === shape.classCount, "has waiting rows of the wrong shape");
    }
    const drafts = this.pending.labels.read(this.pending.count).includes(shape.classCount - 1);
    saved.check(this.trained || drafts || shape.classCount === 0, "has classes, but nothing to predict them from");
  }

  private scoreObserved(rows: Batch): void {
    // Rows that waited may be from before a field or a class came.
    rows.widen(this.pending.width);
    rows.classCount = this.pending.classCount;
    const predict = (): Scores => {
      this.predict(rows, outOfSample);
      return outOfSample;
    };
    this.decider.observe(rows, predict, this.tally.weights);
  }

  private observeRun(rows: Batch): void {
    this.scoreObserved(rows);
    if (!this.trained) return;
    this.notifier.add(this.drift.observe(rows));
    this.learner.observe?.(rows);
  }

  private predictor(): Learner {
    return this.trained ? this.learner : this.currentDraft().learner;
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

  private createLearner(arena: Arena, random: Random, more: Partial<LearnerContext>): Learner {
    const { chunkSize, observeEvery } = this.options;
    return this.definition.create(this.options, {
      arena,
      random,
      chunkSize,
      observeEvery,
      columns: this.schema.columns,
      ...more,
    });
  }

  /** Past 64 rows it is refitted only every 1/32 or so, which keeps a long first chunk from taking quadratic time. */
  private currentDraft(): Draft {
    const { pending } = this;
    const rounded = pending.count - (pending.count % 2 ** Math.max(0, 26 - Math.clz32(pending.count)));
    // Every class is in it, however recent.
    const rows = Math.max(rounded, pending.labels.view.indexOf(pending.classCount - 1) + 1);
    if (this.draft?.rows === rows) return this.draft;
    this.dropDraft();
    const arena = new Arena(this.arena);
    try {
      const learner = this.createLearner(arena, seededRandom(this.options.seed), { asFormat1: this.draftsAsFormat1 });
      learner.learnChunk(firstRows.reset(pending).appendRange(pending, 0, rows));
      this.draft = { rows, arena, learner };
      return this.draft;
    } catch (error) {
      arena.free();
      throw error;
    }
  }

  dropDraft(): void {
    this.draft?.arena.free();
    this.draft = undefined;
  }
}

function seededRandom(seed: number): Random {
  return new Random(scramble(seed) ^ Math.floor(seed / 2 ** 32));
}
