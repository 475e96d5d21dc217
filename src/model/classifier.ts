import type { Batch } from "../features/batch.js";
import { Classes } from "../features/classes.js";
import { Encoder } from "../features/encoder.js";
import type { SeenKind } from "../features/field.js";
import { describe } from "../features/refusal.js";
import type { Columns, Label, Row, RowOf } from "../features/row.js";
import { checkedColumns, RowList, type RowSource } from "../features/row-source.js";
import { Schema } from "../features/schema.js";
import { TextHasher } from "../features/text/hasher.js";
import { isFloat64Array, isList, isRecord } from "../features/type-guards.js";
import { sum } from "../math/arithmetic.js";
import { pack, unpack } from "../storage/container.js";
import { damaged, type Saved } from "../storage/saved.js";
import { abandoned } from "../wasm/abandoned.js";
import { Arena, scratch } from "../wasm/heap.js";
import { IN_WORKERD } from "../wasm/workerd.js";
import type { Decision } from "./decision/decision.js";
import { migrate } from "./migrations/migrate.js";
import { Notifier } from "./notifier.js";
import {
  type ClassifierOptions,
  type ExplainOptions,
  type LearnManyOptions,
  type LearnOptions,
  type LoadOptions,
  type ResolvedOptions,
  resolveExplainOptions,
  resolveLearnManyOptions,
  resolveLearnOptions,
  resolveLoadOptions,
  resolveOptions,
  resolveSaveOptions,
  type SaveOptions,
  withDecision,
  withDefinition,
} from "./options.js";
import { type Explanation, type Prediction, Predictor } from "./predictor.js";
import { savedBytes } from "./saved-bytes.js";
import { Slicer } from "./slices.js";
import type { Status } from "./status.js";
import { Chunker } from "./training/chunker.js";

export interface Internals {
  readonly encoder: Encoder;
  readonly chunker: Chunker;
  readonly classes: Classes;
  readonly notifier: Notifier;
  readonly arena: Arena;
  readonly schema: Schema;
  readonly predictor: Predictor;
  checkCanLearn(): void;
  learnFrom(source: RowSource, labels: ArrayLike<Label>, weights: ArrayLike<unknown> | undefined): void;
  change(step: () => void): void;
}

/** For events, evaluation and the command line, which drive a model more closely than users can. No entry exports it. */
export let internalsOf: (model: Classifier) => Internals;

/**
 * Learns from labelled rows as they arrive, and predicts at any time.
 *
 * @example
 * const model = new Classifier();
 * model.learn({ subject: "Win a prize", links: 7 }, "spam");
 * model.learn({ subject: "Lunch?", links: 0 }, "ham");
 * model.predict({ subject: "A prize for you", links: 5 }).label; // "spam"
 */
export class Classifier {
  #options: ResolvedOptions;
  #savedMetadata: Record<string, unknown> = {};
  #predictOnly = false;
  readonly #arena = new Arena();
  readonly #classes: Classes;
  readonly #schema: Schema;
  readonly #hasher: TextHasher;
  readonly #encoder: Encoder;
  readonly #notifier: Notifier;
  readonly #slicer: Slicer;
  readonly #predictor: Predictor;
  readonly #chunker: Chunker;
  /** Why it can no longer be used. */
  #closed: string | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  static {
    internalsOf = (model) => ({
      encoder: model.#encoder,
      chunker: model.#chunker,
      classes: model.#classes,
      notifier: model.#notifier,
      arena: model.#arena,
      schema: model.#schema,
      predictor: model.#predictor,
      checkCanLearn: () => model.#checkCanLearn(),
      learnFrom: (source, labels, weights) => model.#learnFrom(source, labels, weights),
      change: (step) => model.#change(step),
    });
  }

  constructor(options: ClassifierOptions = {}) {
    const resolved = resolveOptions(options);
    this.#options = resolved.options;
    this.#classes = new Classes(this.options.classes);
    this.#schema = new Schema(new Map(Object.entries(this.options.fields)));
    const { name, readsPieces = false, refusesWeights } = resolved.definition;
    this.#hasher = new TextHasher(readsPieces);
    this.#encoder = new Encoder(this.#schema, this.#classes, this.#hasher, refusesWeights ? name : undefined);
    this.#notifier = new Notifier(resolved.onDrift);
    this.#chunker = new Chunker(
      this.#arena,
      resolved.definition,
      this.options,
      this.#schema,
      this.#classes,
      this.#notifier,
    );
    this.#slicer = new Slicer(this.#schema, this.#classes, this.#encoder);
    this.#predictor = new Predictor(this.#schema, this.#classes, this.#encoder, this.#chunker);
    abandoned?.register(this, this.#arena, this);
  }

  /** Takes the result of `save`, which need not be trusted: anything wrong with it throws. */
  static load(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): Classifier {
    const { onDrift, learners } = resolveLoadOptions(options);
    const saved = migrate(unpack(savedBytes(bytes)));
    if (!saved.at("events").isAbsent) throw new Error("this is a model of events; use EventClassifier.load");
    let model: Classifier;
    try {
      model = new Classifier(withDefinition(saved.at("options").value, learners) as ClassifierOptions);
    } catch (error) {
      throw error instanceof TypeError ? damaged(error.message) : error;
    }
    try {
      model.#restore(saved);
    } catch (error) {
      model.dispose();
      throw error;
    }
    model.#notifier.listener = onDrift;
    return model;
  }

  /** The options in force. */
  get options(): ResolvedOptions {
    return this.#options;
  }

  /** What the last `save` was given as `metadata`. */
  get metadata(): Record<string, unknown> {
    return this.#savedMetadata;
  }

  learn<Fields>(row: RowOf<Fields>, label: Label, options?: LearnOptions): void {
    const { weight } = resolveLearnOptions(options);
    this.#learnFrom(new RowList([row as Row]), [label], weight === undefined ? undefined : [weight]);
  }

  /** If any row is refused, none is learned. */
  learnMany<Fields>(rows: readonly RowOf<Fields>[], labels: ArrayLike<Label>, options?: LearnManyOptions): void {
    this.#learnFrom(new RowList(rows as readonly Row[]), labels, resolveLearnManyOptions(options).weights);
  }

  /** `learnMany` with no object for each row. */
  learnColumns(columns: Columns, labels: ArrayLike<Label>, options?: LearnManyOptions): void {
    this.#learnFrom(checkedColumns(columns), labels, resolveLearnManyOptions(options).weights);
  }

  /** Learns from a part-filled chunk now. */
  flush(): void {
    this.#checkCanLearn();
    this.#change(() => {
      this.#chunker.flush();
      this.#chunker.fitter.backlog.finish();
    });
  }

  /** Takes unlabelled rows, such as those just predicted, to find drift, follow the class shares and meet a `flagShare`. */
  observe<Fields>(rows: readonly RowOf<Fields>[]): void {
    const source = new RowList(rows as readonly Row[]);
    this.#checkCanLearn();
    this.#change(this.#slicer.prepare(source, undefined, (batch) => this.#chunker.observe(batch)));
  }

  /** Changes how probabilities become a label, from the next prediction on. The rule starts from the rows seen so far. */
  setDecision(decision: Decision): void {
    this.#checkOpen();
    const options = withDecision(this.#options, decision);
    // The rule in force keeps what it has learned.
    if (JSON.stringify(options) === JSON.stringify(this.#options)) return;
    this.#chunker.decider.setRule(options.decision, this.#chunker.tally.weights);
    this.#options = options;
  }

  predict<Fields>(row: RowOf<Fields>): Prediction {
    return this.predictMany([row])[0];
  }

  predictMany<Fields>(rows: readonly RowOf<Fields>[]): Prediction[] {
    const source = new RowList(rows as readonly Row[]);
    this.#checkOpen();
    return this.#predictor.predictions(source);
  }

  /** Probabilities, row after row, each in the order of `status().classes`. */
  predictColumns(columns: Columns): Float64Array {
    this.#checkOpen();
    return this.#predictor.probabilities(checkedColumns(columns));
  }

  /** The labels for the result of `predictColumns`, each as an index into `status().classes`. */
  decide(probabilities: Float64Array): Int32Array {
    this.#checkOpen();
    if (!isFloat64Array(probabilities)) {
      throw new TypeError(`probabilities must be a Float64Array, not ${describe(probabilities)}`);
    }
    const { length } = probabilities;
    if (length > 0 && length % this.#classes.count !== 0) {
      throw new TypeError(`${length} probabilities do not make rows of ${this.#classes.count} classes`);
    }
    return this.#predictor.decide(probabilities);
  }

  /** The prediction, with the numbers, categories, words and sparse indices that pushed it. */
  explain<Fields>(row: RowOf<Fields>, options: ExplainOptions = {}): Explanation {
    this.#checkOpen();
    return this.#predictor.explain(row as Row, resolveExplainOptions(options).limit);
  }

  status(): Status {
    this.#checkOpen();
    const { tally, chunks, pending, decider, drift, fitter } = this.#chunker;
    const { labels, names } = this.#classes;
    return {
      learner: this.options.learner,
      predictOnly: this.#predictOnly,
      learned: sum(tally.rows),
      pending: pending.count,
      chunks,
      classes: [...labels],
      counts: Object.fromEntries(names.map((name, label) => [name, tally.rows[label]])),
      positive: this.options.positive ?? labels[decider.positive(tally.weights)] ?? null,
      threshold: decider.threshold(tally.weights),
      fields: Object.fromEntries(this.#schema.fields.map(({ name, kind }) => [name, kind as SeenKind])),
      drift: drift.status(),
      warnings: [...tally.warnings.messages, ...this.#schema.warnings.messages],
      ...fitter.learner.status(),
      bytes: this.#arena.bytes,
    };
  }

  /** A model loaded from these bytes goes on exactly as this one would. */
  save(options: SaveOptions = {}): Uint8Array {
    this.#checkOpen();
    const { predictOnly = this.#predictOnly, metadata = this.#savedMetadata } = resolveSaveOptions(options);
    if (!predictOnly) this.#checkCanLearn();
    const bytes = pack({
      options: this.options,
      metadata,
      predictOnly,
      readsAsFormat1: this.#hasher.asFormat1,
      classes: this.#classes.labels,
      fields: this.#schema.save(),
      fieldWarnings: this.#schema.warnings.messages,
      state: this.#chunker.save(predictOnly),
    });
    this.#savedMetadata = metadata;
    return bytes;
  }

  /** Frees the model's memory now, not when it is collected. */
  dispose(): void {
    this.#close("was disposed of");
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #restore(saved: Saved): void {
    const metadata = saved.at("metadata");
    metadata.check(isRecord(metadata.value), "is not an object");
    this.#savedMetadata = metadata.value as Record<string, unknown>;
    this.#predictOnly = saved.at("predictOnly").flag();
    this.#hasher.asFormat1 = saved.at("readsAsFormat1").flag();
    this.#classes.restore(saved.at("classes"));
    this.#schema.restore(saved.at("fields"));
    this.#schema.warnings.restore(saved.at("fieldWarnings"));
    this.#chunker.restore(
      saved.at("state"),
      { width: this.#schema.width, classCount: this.#classes.count },
      this.#predictOnly,
    );
  }

  #learnFrom(source: RowSource, labels: ArrayLike<Label>, weights: ArrayLike<unknown> | undefined): void {
    this.#checkCanLearn();
    if (!isList(labels)) throw new TypeError(`labels must be an array, not ${describe(labels)}`);
    if (labels.length !== source.count)
      throw new TypeError(`there are ${source.count} rows but ${labels.length} labels`);
    if (weights !== undefined && weights.length !== source.count)
      throw new TypeError(`there are ${source.count} rows but ${weights.length} weights`);
    const learn = (batch: Batch): void => this.#chunker.learn(batch, this.#encoder.growth);
    const apply = this.#slicer.prepare(source, { labels, weights }, learn);
    this.#change(() => {
      apply();
      // workerd refuses a timer outside a request, and drops one when its request ends.
      if (source.count > 1 || IN_WORKERD) this.#chunker.fitter.backlog.finish();
    });
    this.#catchUpWhenIdle();
  }

  /** The timer holds the model, so that its memory is not freed under the backlog. */
  #catchUpWhenIdle(): void {
    if (this.#timer !== undefined || this.#closed !== undefined || this.#chunker.fitter.backlog.isEmpty) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      try {
        this.#change(() => this.#chunker.fitter.backlog.step());
      } catch {
        // The model is closed now, and its next call says why.
      }
      this.#catchUpWhenIdle();
    });
  }

  /** A change that stops halfway, for want of memory, would leave a model that is silently wrong. */
  #change(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.#close(`failed while learning (${(error as Error).message}); load it again from its last save`);
      scratch.free();
      throw error;
    }
    this.#notifier.deliver();
  }

  #close(reason: string): void {
    this.#closed ??= reason;
    clearTimeout(this.#timer);
    this.#arena.free();
    abandoned?.unregister(this);
  }

  #checkCanLearn(): void {
    this.#checkOpen();
    if (this.#predictOnly)
      throw new Error("this model was saved as predict-only, without the state that learning needs");
  }

  #checkOpen(): void {
    if (this.#closed !== undefined) throw new Error(`this model ${this.#closed}`);
  }
}
