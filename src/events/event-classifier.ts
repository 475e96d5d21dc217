import { Refusal } from "../features/refusal.js";
import type { Label, Row, RowOf } from "../features/row.js";
import type { Classifier } from "../model/classifier.js";
import type { Decision } from "../model/decision/decision.js";
import type { Notifier } from "../model/notifier.js";
import {
  type ExplainOptions,
  type LearnManyOptions,
  type LearnOptions,
  type LoadOptions,
  resolveLearnManyOptions,
  resolveLearnOptions,
  resolveSaveOptions,
  type SaveOptions,
} from "../model/options.js";
import type { Explanation, Prediction } from "../model/predictor.js";
import { abandoned } from "../wasm/abandoned.js";
import { Arena } from "../wasm/heap.js";
import { Checks } from "./checks.js";
import type { Id } from "./event-reader.js";
import { explainEvent } from "./explanation.js";
import { EventMachine, type LabelOutcome } from "./machine.js";
import {
  type EventClassifierOptions,
  type ResolvedEventOptions,
  resolveScoreManyOptions,
  resolveScoreOptions,
} from "./options.js";
import { createParts, loadParts, Parts, saveParts } from "./parts.js";
import { Replay } from "./replay.js";
import { type LabelDelay, START_REPLAY } from "./replay-port.js";
import { type EventStatus, statusOf } from "./status.js";
import { readTime } from "./time.js";

export interface ScoreOptions {
  /** The event waits for a label under this id. Without one, it only joins history. */
  id?: Id;
}

export interface ScoreManyOptions {
  ids?: ArrayLike<Id | null | undefined>;
}

/**
 * Scores raw events from their entities' history, and learns from labels that come later, by id.
 *
 * @example
 * const model = new EventClassifier({ time: "created", entities: ["card", "merchant"], positive: "fraud" });
 * model.score({ created: "2026-01-31T10:00:00Z", card: "c1", merchant: "m7", amount: 25 }, { id: "o-17" });
 * model.label("o-17", "fraud");
 */
export class EventClassifier {
  readonly #arena = new Arena();
  readonly #notifier: Notifier;
  readonly #model: Classifier;
  readonly #machine: EventMachine;
  readonly #checks: Checks;
  /** Why it can no longer be used. */
  #closed: string | undefined;

  static {
    Object.defineProperty(EventClassifier.prototype, START_REPLAY, {
      value(this: EventClassifier, delay: LabelDelay): Replay {
        this.#checkCanLearn();
        return new Replay(this.#machine, this.#checks, delay, (commands) => this.#change(commands));
      },
    });
  }

  constructor(options: EventClassifierOptions = {}) {
    const { model, settings, notifier } = options instanceof Parts ? options : createParts(options);
    this.#notifier = notifier;
    this.#model = model;
    this.#machine = new EventMachine(model, settings, this.#arena, model.status().predictOnly);
    this.#checks = new Checks(this.#machine);
    abandoned?.register(this, this.#arena, this);
  }

  /** Takes the result of `save`, which need not be trusted: anything wrong with it throws. */
  static load(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): EventClassifier {
    const { parts, state } = loadParts(bytes, options);
    const model = new EventClassifier(parts as EventClassifierOptions);
    try {
      model.#machine.restore(state);
    } catch (error) {
      model.dispose();
      throw error;
    }
    return model;
  }

  /** The options in force. */
  get options(): ResolvedEventOptions {
    return Object.freeze({ ...this.#model.options, ...this.#machine.settings });
  }

  /** What the last `save` was given as `metadata`. */
  get metadata(): Record<string, unknown> {
    return this.#model.metadata;
  }

  /** Predicts from what came before. The event then joins history, and with an id it waits for its label. */
  score<Fields>(event: RowOf<Fields>, options?: ScoreOptions): Prediction {
    return this.#score([event], [resolveScoreOptions(options).id])[0];
  }

  /** If any event is refused, none is scored. */
  scoreMany<Fields>(events: readonly RowOf<Fields>[], options?: ScoreManyOptions): Prediction[] {
    return this.#score(events, resolveScoreManyOptions(options).ids);
  }

  /** What `score` would give. It changes nothing. */
  predict<Fields>(event: RowOf<Fields>): Prediction {
    this.#checkOpen();
    return this.#model.predict(this.#machine.rowOf(this.#checks.events([event])[0]) as unknown as Row);
  }

  /** The prediction, with the fields and the history that pushed it. It changes nothing. */
  explain<Fields>(event: RowOf<Fields>, options: ExplainOptions = {}): Explanation {
    this.#checkOpen();
    return explainEvent(this.#machine, this.#checks.events([event])[0], options);
  }

  /** Labels the event that was scored with this id. Another label for the same id is a correction. */
  label(id: Id, label: Label, options?: LearnOptions): LabelOutcome {
    const { weight } = resolveLearnOptions(options);
    return this.#label([id], [label], weight === undefined ? undefined : [weight])[0];
  }

  /** If any id, label or weight is refused, no label is taken. */
  labelMany(ids: ArrayLike<Id>, labels: ArrayLike<Label>, options?: LearnManyOptions): LabelOutcome[] {
    return this.#label(ids, labels, resolveLearnManyOptions(options).weights);
  }

  /** Moves the clock on to a time, so that waiting events expire while no others arrive. An earlier time does nothing. */
  advance(time: Date | string | number): void {
    this.#checkOpen();
    let milliseconds: number;
    try {
      milliseconds = readTime(time, "time", this.#machine.settings.dateOrder);
    } catch (error) {
      throw error instanceof Refusal ? new TypeError(error.message.replace('field "time"', "the time")) : error;
    }
    this.#change(() => this.#machine.advance(milliseconds / 1000));
  }

  /** Changes how probabilities become a label, from the next prediction on. */
  setDecision(decision: Decision): void {
    this.#checkOpen();
    this.#model.setDecision(decision);
  }

  status(): EventStatus {
    this.#checkOpen();
    return statusOf(this.#machine, this.#arena.bytes);
  }

  /** A model loaded from these bytes goes on exactly as this one would, with its history and its waiting events. */
  save(options: SaveOptions = {}): Uint8Array {
    this.#checkOpen();
    return saveParts(this.#machine, resolveSaveOptions(options));
  }

  /** Frees the model's memory now, not when it is collected. */
  dispose(): void {
    this.#close("was disposed of");
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #score(given: unknown, givenIds: unknown): Prediction[] {
    this.#checkOpen();
    const events = this.#checks.events(given);
    const ids = this.#checks.eventIds(givenIds, events.length);
    return this.#change(() => {
      for (let row = 0; row < events.length; row++) this.#machine.score(events[row], ids[row]);
    });
  }

  #label(givenIds: unknown, givenLabels: unknown, givenWeights: unknown): LabelOutcome[] {
    this.#checkCanLearn();
    const ids = this.#checks.labelIds(givenIds);
    const labels = this.#checks.labels(givenLabels, ids.length, "ids");
    const weights = this.#checks.weights(givenWeights, ids.length, "ids");
    let outcomes: LabelOutcome[] = [];
    this.#change(() => {
      outcomes = ids.map((id, row) => this.#machine.label(id, labels[row], weights[row] ?? 1));
    });
    return outcomes;
  }

  /** A change that stops halfway, for want of memory, would leave a model that is silently wrong. */
  #change(commands: () => void): Prediction[] {
    this.#checkOpen();
    let predictions: Prediction[];
    try {
      commands();
      predictions = this.#machine.collect();
    } catch (error) {
      this.#close(`failed halfway through a call (${(error as Error).message}); load it again from its last save`);
      throw error;
    }
    this.#notifier.deliver();
    return predictions;
  }

  #close(reason: string): void {
    this.#closed ??= reason;
    this.#model.dispose();
    this.#arena.free();
    abandoned?.unregister(this);
  }

  #checkCanLearn(): void {
    this.#checkOpen();
    if (this.#machine.predictOnly) throw new Error("this model was saved as predict-only, and takes no labels");
  }

  #checkOpen(): void {
    if (this.#closed !== undefined) throw new Error(`this model ${this.#closed}`);
  }
}
