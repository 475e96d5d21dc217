import { Batch, type Shape } from "../../features/batch.js";
import type { Classes } from "../../features/classes.js";
import type { Growth } from "../../features/encoder.js";
import type { Schema } from "../../features/schema.js";
import { type Definition, forecast } from "../../learners/learner.js";
import { Scores } from "../../learners/scoring/scores.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { type Arena, scratch } from "../../wasm/heap.js";
import { ClassTally } from "../class-tally.js";
import { Decider } from "../decision/decider.js";
import { DriftMonitor } from "../drift/monitor.js";
import { TypicalValues } from "../explanation/typical-values.js";
import type { Notifier } from "../notifier.js";
import type { ResolvedOptions } from "../options.js";
import { Fitter } from "./fitter.js";

const outOfSample = new Scores(scratch);

/** Gathers encoded rows, however they are split across calls, into chunks for the learner and all that watches it. */
export class Chunker {
  chunks = 0;
  readonly tally: ClassTally;
  readonly pending: Batch;
  readonly decider: Decider;
  readonly drift: DriftMonitor;
  private readonly typical = new TypicalValues();
  readonly observed: Batch;
  readonly fitter: Fitter;

  constructor(
    arena: Arena,
    definition: Definition,
    private readonly options: ResolvedOptions,
    schema: Schema,
    classes: Classes,
    private readonly notifier: Notifier,
  ) {
    this.drift = new DriftMonitor(arena, schema, options.chunkSize);
    this.tally = new ClassTally(classes, options.positive);
    this.decider = new Decider(options.decision, options.positive, classes);
    this.pending = new Batch(arena);
    this.observed = new Batch(arena);
    this.fitter = new Fitter(arena, definition, options, schema, this.pending);
  }

  /** Each row is taken in the shape that the model had at that row, as if it had come alone. */
  learn(rows: Batch, growth: readonly Growth[]): void {
    const { pending } = this;
    growth.forEach(({ row, width, classCount }, index) => {
      const end = growth[index + 1]?.row ?? rows.count;
      if (width > pending.width || classCount > pending.classCount) this.fitter.coldStart.dropFit();
      pending.widen(width);
      pending.classCount = classCount;
      for (let from = row, to = row; from < end; from = to) {
        to = Math.min(end, from + this.options.chunkSize - pending.count);
        this.fitter.addRows(rows, from, to);
        this.tally.add(rows, from, to);
        if (pending.count === this.options.chunkSize) this.flush();
      }
    });
  }

  flush(): void {
    if (this.pending.count === 0) return;
    this.fitter.backlog.finish();
    if (this.observed.count > 0) this.scoreObserved(this.observed);
    this.fitter.coldStart.dropFit();
    const scores = this.fitter.trained ? forecast(this.fitter.learner, this.pending, outOfSample) : undefined;
    if (scores !== undefined) this.decider.learn(this.pending, scores, this.tally.weights);
    this.notifier.add(this.drift.learn(this.pending, scores));
    this.typical.learn(this.pending, this.chunks);
    this.fitter.learnPending();
    this.chunks++;
    // Labels say more than the unlabelled rows before them.
    this.observed.count = 0;
  }

  observe(rows: Batch): void {
    const { observed } = this;
    // Where few rows get a label, the first chunk is long, and a share to flag must be met during it.
    if (!this.fitter.trained && !(this.decider.followsStream && this.pending.count > 0)) return;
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

  typicalValues(): Float64Array {
    return this.typical.current(this.pending);
  }

  save(predictOnly: boolean): State {
    this.fitter.backlog.finish();
    const { chunks, tally } = this;
    const common = {
      chunks,
      ...tally.save(),
      ...this.decider.save(predictOnly),
      drift: this.drift.save(predictOnly),
      typical: this.typical.save(predictOnly, this.pending),
    };
    if (predictOnly) return { ...common, learner: tally.rows.length > 0 ? this.fitter.predictor().save(true) : null };
    return {
      ...common,
      ...this.fitter.save(),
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
    this.fitter.restore(saved, shape, predictOnly);
    if (!predictOnly) {
      this.observed.restore(saved.at("observed"), shape, observeEvery - 1, false);
      const { width, classCount } = this.pending.restore(saved.at("pending"), shape, chunkSize - 1);
      saved.check(width === shape.width && classCount === shape.classCount, "has waiting rows of the wrong shape");
    }
    const canStart = this.pending.labels.read(this.pending.count).includes(shape.classCount - 1);
    saved.check(
      this.fitter.trained || canStart || shape.classCount === 0,
      "has classes, but nothing to predict them from",
    );
  }

  private scoreObserved(rows: Batch): void {
    // Rows that waited may be from before a field or a class came.
    rows.widen(this.pending.width);
    rows.classCount = this.pending.classCount;
    this.decider.observe(rows, () => this.fitter.predict(rows, outOfSample), this.tally.weights);
  }

  private observeRun(rows: Batch): void {
    this.scoreObserved(rows);
    if (!this.fitter.trained) return;
    this.notifier.add(this.drift.observe(rows));
    this.fitter.learner.observe?.(rows);
  }
}
