import { staged } from "../features/encoder.js";
import type { Label, Row } from "../features/row.js";
import type { ExtendedRow } from "../features/row-source.js";
import { type Classifier, type Internals, internalsOf } from "../model/classifier.js";
import type { Prediction } from "../model/predictor.js";
import { SLICE_ROWS } from "../model/slices.js";
import type { State } from "../storage/container.js";
import { COUNT, type Saved } from "../storage/saved.js";
import type { Arena } from "../wasm/heap.js";
import type { ReadEvent } from "./event-reader.js";
import { FeatureBuilder } from "./feature-builder.js";
import { Ledger } from "./ledger/ledger.js";
import { recordCheck } from "./ledger/record-check.js";
import { Records, type Serving, servingOf, verdictOf } from "./ledger/records.js";
import type { EventSettings, Feedback } from "./options.js";
import { StreamClock, WITNESSES } from "./stream-clock.js";
import { Labeller } from "./training/labeller.js";
import { Trainer } from "./training/trainer.js";

/** What became of a label. */
export type LabelOutcome = "learned" | "corrected" | "duplicate" | "unknown";

const COUNTERS = ["scored", "misdated", "expired", "evicted", "corrected"] as const;

/** How another process scored an event, from its own copy of the model. */
export interface Served {
  readonly label: Label | null;
  readonly standsFor: number;
  /** The first of its derived features, as they were there. */
  readonly codes?: Uint8Array;
}

/** For a host that needs to know more than the predictions. */
export interface Watcher {
  /** The rows hold only for the call. */
  scored?(rows: readonly ExtendedRow[]): void;
  labelled?(served: Label | null, label: Label): void;
}

/** A scored event whose prediction has not been worked out yet. */
interface Scored {
  readonly event: ReadEvent;
  /** The id that it is to wait under. */
  readonly id: string | undefined;
  readonly time: number;
  readonly served: Served | undefined;
}

/**
 * The rules of events and their late labels. It reads no clock and no disk, so the same commands give the same state.
 * Its arguments have been checked, and its times are Unix seconds.
 *
 * Scored events gather in a run, which is predicted in one batch. The run is settled before anything that could change
 * those predictions, so that when `collect` is called changes nothing.
 */
export class EventMachine {
  readonly clock = new StreamClock();
  readonly features: FeatureBuilder;
  readonly ledger: Ledger;
  readonly trainer: Trainer;
  readonly counters = { scored: 0, misdated: 0, expired: 0, evicted: 0, corrected: 0 };
  readonly records: Records;
  readonly labeller: Labeller;
  watcher: Watcher = {};
  private readonly internals: Internals;
  private run: Scored[] = [];
  private readonly runIds = new Set<string>();
  private predictions: Prediction[] = [];
  /** The ids of the latest events, while the clock doubts their times. */
  private doubted: string[] = [];

  constructor(
    readonly model: Classifier,
    public settings: EventSettings,
    arena: Arena,
    readonly predictOnly = false,
  ) {
    const { entities, feedback } = settings;
    this.internals = internalsOf(model);
    this.features = new FeatureBuilder(arena, settings, model.options.positive);
    this.records = new Records(entities.length, this.features.catalogue, this.features.derivedNames);
    this.ledger = new Ledger(feedback);
    this.trainer = new Trainer(model, this.records, entities.length > 0);
    this.labeller = new Labeller(this, this.features.history, () => this.handOver());
    // It has its place from the start, so that an event that expires can always be learned.
    if (feedback.defaultLabel !== undefined) this.trainer.classes.admit(feedback.defaultLabel);
  }

  /** The row that `score` would predict from. Nothing may be left to collect. */
  rowOf(event: ReadEvent): ExtendedRow {
    this.features.add(event, this.timeOf(event));
    return this.features.takeRows()[0];
  }

  /** The event is predicted from what came before it. Only then does its time move the clock. */
  score(event: ReadEvent, id: string | undefined, served?: Served): void {
    const { clock, ledger } = this;
    if (this.trainer.isBehind) this.handOver();
    if (id !== undefined && this.runIds.has(id)) this.settle();
    const isLabelled = id !== undefined && ledger.hasLabel(id);
    const waitsAs = isLabelled || this.predictOnly ? undefined : id;
    const isLeap = this.enter(event, id, isLabelled);
    this.run.push({ event, id: waitsAs, time: clock.now, served });
    if (waitsAs !== undefined) this.runIds.add(waitsAs);
    this.counters.scored++;
    this.trackDoubts(waitsAs, isLeap);
    this.endFullRun();
    this.expire();
    this.evict();
  }

  /** Moves the clock and history on by an event, and returns whether the clock has leapt. */
  join(event: ReadEvent, isRepeat = false): boolean {
    const { clock } = this;
    const isLeap = event.time !== undefined && clock.follow(event.time);
    if (!isRepeat) this.features.history?.join(event, Math.min(clock.now, this.timeOf(event)));
    return isLeap;
  }

  /** Takes an event together with its label, and neither predicts nor observes it. It replaces one that waits. */
  learn(event: ReadEvent, id: string | undefined, label: Label, weight: number): LabelOutcome {
    if (id !== undefined && this.ledger.hasLabel(id)) return "duplicate";
    this.labeller.accept(id, this.recordOf(event, id).slice(), label, weight);
    this.expire();
    return "learned";
  }

  /** Lets an event wait that was predicted and observed long ago. Its id must be unknown. */
  recall(event: ReadEvent, id: string, served: Served): void {
    this.ledger.waiting.add(id, this.recordOf(event, id, served));
  }

  /** The default label must be one that the model can take. */
  setFeedback(feedback: Feedback): void {
    this.settle();
    if (feedback.defaultLabel !== undefined) this.trainer.classes.admit(feedback.defaultLabel);
    this.settings = Object.freeze({ ...this.settings, feedback });
    if (this.features.history !== undefined) this.features.history.settings = this.settings;
    this.ledger.feedback = feedback;
    this.ledger.trimLabelled();
    this.evict();
  }

  /** Without `canBeCorrected`, the id is forgotten at once. */
  label(id: string, label: Label, weight: number, canBeCorrected = true): LabelOutcome {
    const { ledger } = this;
    let waiting = ledger.waiting.take(id);
    if (waiting === undefined && this.runIds.has(id)) {
      this.settle();
      waiting = ledger.waiting.take(id);
    }
    if (waiting !== undefined) {
      this.report(waiting, label);
      this.labeller.accept(canBeCorrected ? id : undefined, waiting, label, weight);
      return "learned";
    }
    const labelled = ledger.labelled.get(id);
    if (labelled === undefined) return ledger.hasLabel(id) ? "duplicate" : "unknown";
    if (verdictOf(labelled).label === this.trainer.classes.find(label)) return "duplicate";
    // The label that it corrects may be of the same batch, and single calls would have learned it by now.
    if (this.trainer.isBehind) this.handOver();
    this.labeller.correct(id, labelled, label, weight);
    this.counters.corrected++;
    return "corrected";
  }

  advance(time: number): void {
    const { clock } = this;
    if (time < (clock.unixTime ?? time)) return;
    // Doubted events that it passes were right after all.
    if (clock.doubted > 0) clock.advance(Math.min(time, clock.lastDoubted));
    this.restampDoubted();
    clock.advance(time);
    this.expire();
  }

  /** Finishes the work of the commands so far, and gives the predictions of the events scored since the last call. */
  collect(): Prediction[] {
    if (this.trainer.isBehind) this.handOver();
    this.settle();
    const { predictions } = this;
    this.predictions = [];
    return predictions;
  }

  save(predictOnly: boolean): State {
    const { clock, features, trainer, counters } = this;
    const common = { clock: clock.save(), features: features.save(), trainer: trainer.save(predictOnly), counters };
    return predictOnly ? common : { ...common, ledger: this.ledger.save(), doubted: this.doubted };
  }

  restore(saved: Saved): void {
    const { trainer, settings } = this;
    this.clock.restore(saved.at("clock"));
    this.features.restore(saved.at("features"));
    trainer.restore(saved.at("trainer"));
    const { defaultLabel } = settings.feedback;
    saved.check(
      defaultLabel === undefined || trainer.classes.find(defaultLabel) !== undefined,
      "lacks its default label",
    );
    for (const name of COUNTERS) this.counters[name] = saved.at("counters").at(name).integer(COUNT);
    if (this.predictOnly) return;
    const isValid = recordCheck(this.records, this.model, trainer.classes.count);
    this.ledger.restore(saved.at("ledger"), isValid);
    trainer.examples.restore(saved.at("trainer").at("lessons"), isValid);
    this.doubted = saved
      .at("doubted")
      .list([0, WITNESSES])
      .map((id) => id.text());
  }

  private timeOf({ time }: ReadEvent): number {
    return time === undefined ? this.clock.now : this.clock.timeOf(time);
  }

  /** Asks for the event's row, and then lets it join history unless its id has been there before. */
  private enter(event: ReadEvent, id: string | undefined, isLabelled = false): boolean {
    const { features } = this;
    const isRepeat = isLabelled || (id !== undefined && this.ledger.waiting.take(id) !== undefined);
    // A copy that cannot learn has no use for new features, and so its own are always the first of the original's.
    if (!this.predictOnly) features.admit(event);
    features.add(event, this.timeOf(event));
    return this.join(event, isRepeat);
  }

  /** It holds until the next record is made. */
  private recordOf(event: ReadEvent, id: string | undefined, served?: Served): Uint8Array {
    if (this.run.length > 0) this.settle();
    this.enter(event, id);
    return this.records.pack(event.keys, this.features.takeRows()[0], this.clock.now, this.servingOf(served));
  }

  private servingOf(served: Served | undefined): Serving | undefined {
    if (served === undefined) return undefined;
    const place = served.label === null ? undefined : this.trainer.classes.find(served.label);
    return { served: place ?? -1, standsFor: served.standsFor };
  }

  private settle(): void {
    const { run, model } = this;
    const rows = this.features.takeRows();
    if (run.length === 0) return;
    this.run = [];
    this.runIds.clear();
    run.forEach(({ served }, place) => {
      const { codes, firstCode, codeCount } = rows[place];
      if (served?.codes !== undefined) codes.set(served.codes.subarray(0, codeCount), firstCode);
    });
    this.watcher.scored?.(rows);
    // Until a label comes, no feature has a column or changes the answer, and those without columns are slow to encode.
    const asked = this.internals.classes.count > 0 ? rows : rows.map(({ fields }) => fields);
    for (const prediction of model.predictMany(asked as unknown as Row[])) this.predictions.push(prediction);
    if (this.predictOnly) return;
    // The rows are still encoded.
    this.internals.chunker.observe(staged);
    this.internals.notifier.deliver();
    for (let place = 0; place < run.length; place++) {
      const { event, id, time, served } = run[place];
      if (id === undefined) continue;
      this.ledger.waiting.add(id, this.records.pack(event.keys, rows[place], time, this.servingOf(served)));
    }
  }

  /** The classifier acts on each full run that it observes. Before its first chunk it may observe none. */
  private endFullRun(): void {
    const { observed, chunks } = this.internals.chunker;
    const isFull = observed.count + this.run.length >= this.model.options.observeEvery;
    if (isFull && chunks > 0) this.handOver();
    else if (isFull || this.run.length === SLICE_ROWS) this.settle();
  }

  private handOver(): void {
    this.settle();
    this.trainer.handOver();
  }

  /** A doubted event waits from the clock's time. Once the clock has leapt to its own, that would cut its wait short. */
  private trackDoubts(id: string | undefined, isLeap: boolean): void {
    const { doubted } = this.clock;
    if (!isLeap && doubted <= 1 && this.doubted.length > 0) this.doubted = [];
    if (doubted > 0) this.counters.misdated++;
    if ((doubted > 0 || isLeap) && id !== undefined) this.doubted.push(id);
    if (isLeap) this.restampDoubted();
  }

  private restampDoubted(): void {
    if (this.doubted.length === 0) return;
    this.settle();
    for (const id of this.doubted.splice(0)) this.ledger.restamp(id, this.clock.now);
  }

  private evict(): void {
    const { ledger } = this;
    while (ledger.waiting.size + this.runIds.size > this.settings.feedback.maxRows) {
      if (ledger.waiting.size === 0) this.settle();
      ledger.takeOldest();
      this.counters.evicted++;
    }
  }

  private expire(): void {
    const { ledger } = this;
    const { now } = this.clock;
    const { maxAgeSeconds, defaultLabel } = this.settings.feedback;
    if (this.run.length > 0 && this.run[0].time <= now - maxAgeSeconds) this.settle();
    ledger.forgetOldLabels(now);
    for (let entry = ledger.takeExpired(now); entry !== undefined; entry = ledger.takeExpired(now)) {
      this.counters.expired++;
      if (defaultLabel === undefined) continue;
      this.report(entry[1], defaultLabel);
      this.labeller.accept(entry[0], entry[1], defaultLabel, 1, maxAgeSeconds);
    }
    this.labeller.releaseDue();
  }

  private report(record: Uint8Array, label: Label): void {
    this.watcher.labelled?.(this.trainer.classes.labels[servingOf(record).served] ?? null, label);
  }
}
