import { LIMITS } from "../../features/limits.js";
import { type Label, type Row, RowError } from "../../features/row.js";
import type { Explanation, Prediction } from "../../model/predictor.js";
import {
  type FeedbackReceipt,
  type FeedbackSettings,
  type Id,
  type ModelGauges,
  type ModelStatus,
  type Receipt,
  ServiceError,
} from "../service.js";
import { ClassQuota } from "./class-quota.js";
import { IdLedger, type RememberedRow } from "./id-ledger.js";
import { checkDeclared, checkDefaultLabel, type SnapshotClasses } from "./model-options.js";
import { Outcomes } from "./outcomes.js";
import type { ModelRecord } from "./store.js";
import { type Shared, Trainer } from "./trainer.js";

const EXPIRED_AT_ONCE = 500;

interface Labelled {
  readonly rows: Row[];
  readonly labels: Label[];
}

type Match = RememberedRow & { readonly label: Label };

interface Matches {
  readonly matched: Match[];
  readonly duplicates: Id[];
  readonly unknown: Id[];
}

/** One named model: it checks what callers send, puts it on disk, and answers from its trainer's replica. */
export class ServedModel {
  readonly name: string;
  readonly trainer: Trainer;
  private settings: FeedbackSettings;
  private classes = new ClassQuota([]);
  private readonly outcomes = new Outcomes();
  private readonly counters = { predictedRows: 0, acceptedLabels: 0, expiredRows: 0, evictedRows: 0 };
  private isReplacing = false;
  private isExpiring = false;

  constructor(
    record: ModelRecord,
    private readonly shared: Shared,
  ) {
    this.name = record.name;
    this.settings = record.feedback;
    this.trainer = new Trainer(record.uid, record.name, shared);
  }

  async start(): Promise<void> {
    await this.trainer.start();
    this.classes = this.quotaFor(this.trainer.latest.classes);
  }

  /** Remembered rows and learned ids stay. */
  async replace(bytes: Uint8Array, snapshot: SnapshotClasses): Promise<void> {
    checkDefaultLabel(this.settings.defaultLabel, snapshot);
    this.isReplacing = true;
    try {
      await this.update((record) => {
        record.replaced = true;
        this.shared.store.saveSnapshot(record, ++record.logged, bytes);
      });
      await this.start();
    } finally {
      this.isReplacing = false;
    }
  }

  async changeSettings(settings: FeedbackSettings): Promise<void> {
    checkDeclared(settings.defaultLabel, this.trainer.replica.options);
    const labels = settings.defaultLabel === undefined ? [] : [settings.defaultLabel];
    await this.classes.during(labels, () =>
      this.update((record) => {
        record.feedback = settings;
        return { labels };
      }),
    );
    this.settings = settings;
  }

  predict(rows: readonly Row[], explain: boolean): (Prediction | Explanation)[] {
    const { replica } = this.trainer;
    // Predicting first refuses a bad row by its place in the batch.
    const predictions = replica.predictMany(rows);
    this.trainer.noteServed(rows);
    this.counters.predictedRows += rows.length;
    return explain ? rows.map((row) => replica.explain(row)) : predictions;
  }

  async remember(ids: readonly Id[], rows: readonly Row[], predictions: readonly Prediction[]): Promise<void> {
    const dropped = await this.write(rows, (ledger) =>
      ids.reduce<number>(
        (sum, id, at) => sum + ledger.remember(id, { row: rows[at], predicted: predictions[at].label }),
        0,
      ),
    );
    this.counters.evictedRows += dropped;
  }

  async learn(rows: readonly Row[], labels: readonly Label[], ids?: readonly Id[]): Promise<Receipt> {
    this.checkCanLearn();
    this.trainer.replica.predictMany(rows);
    const duplicates: Id[] = [];
    const accepted = await this.accept(rows, labels, (ledger) => {
      const isNew = rows.map((_, at) => {
        if (ids === undefined) return true;
        const isDuplicate = ledger.find(ids[at]) === "learned";
        if (isDuplicate) duplicates.push(ids[at]);
        else ledger.markLearned(ids[at]);
        return !isDuplicate;
      });
      return { rows: rows.filter((_, at) => isNew[at]), labels: labels.filter((_, at) => isNew[at]) };
    });
    return { accepted, duplicates };
  }

  async feedback(ids: readonly Id[], labels: readonly Label[]): Promise<FeedbackReceipt> {
    this.checkCanLearn();
    let found!: Matches;
    const accepted = await this.accept(ids, labels, (ledger) => {
      found = this.match(ledger, ids, labels);
      return toLabelled(found.matched);
    });
    const { matched, duplicates, unknown } = found;
    for (const { predicted, label } of matched) this.outcomes.add(predicted, label);
    return { accepted, duplicates, unknown };
  }

  /** Drops some of the rows that are past their age, or learns them with the default label. */
  async expire(): Promise<void> {
    const { store, learning } = this.shared;
    const current = store.record(this.trainer.uid);
    const cannotLearn = learning.isFull || this.trainer.failure !== undefined;
    const mustWait = this.isExpiring || this.isReplacing || (this.settings.defaultLabel !== undefined && cannotLearn);
    if (mustWait || !current?.remembered || !new IdLedger(store, current).hasExpired) return;
    this.isExpiring = true;
    try {
      let matched: Match[] = [];
      const count = await this.update((record) => {
        const ledger = new IdLedger(store, record);
        const ids = ledger.expiredIds(EXPIRED_AT_ONCE);
        const { defaultLabel } = record.feedback;
        if (defaultLabel === undefined) for (const id of ids) ledger.forget(id);
        else matched = this.match(ledger, ids, Array(ids.length).fill(defaultLabel)).matched;
        this.log(record, toLabelled(matched));
        return ids.length;
      });
      this.counters.expiredRows += count;
      for (const { predicted, label } of matched) this.outcomes.add(predicted, label);
      this.trainer.feed();
    } finally {
      this.isExpiring = false;
    }
  }

  async status(): Promise<ModelStatus> {
    const { options } = this.trainer.replica;
    const status = await this.complete(this.shared.thread.call("status", this.trainer.uid));
    return { name: this.name, ...status, options, feedback: this.settings, remembered: this.remembered };
  }

  snapshot(predictOnly: boolean): Promise<Uint8Array> {
    return this.complete(this.shared.thread.call("save", this.trainer.uid, predictOnly));
  }

  gauges(): ModelGauges {
    const { latest, lagRows } = this.trainer;
    const { name, remembered, counters } = this;
    const scores = this.outcomes.scores(latest.positive);
    return { name, ...counters, lagRows, remembered, bytes: latest.bytes, driftEvents: latest.drift.events, ...scores };
  }

  private get remembered(): number {
    return this.shared.store.record(this.trainer.uid)?.remembered ?? 0;
  }

  /** A model that has stopped learning lacks acknowledged labels, and must not pass for one that has them. */
  private async complete<Answer>(asked: Promise<Answer>): Promise<Answer> {
    const answer = await asked;
    if (this.trainer.failure !== undefined) throw new ServiceError("unavailable", this.trainer.failure);
    return answer;
  }

  private checkCanLearn(): void {
    const problem = this.isReplacing ? "the model is being replaced" : this.trainer.failure;
    if (problem !== undefined) throw new ServiceError("unavailable", problem);
    this.shared.learning.refuseIfFull();
  }

  /** The default label has a place from the start, so that expired rows can always be learned. */
  private quotaFor(classes: readonly Label[]): ClassQuota {
    const { defaultLabel } = this.settings;
    const declared = this.trainer.replica.options.classes;
    try {
      return new ClassQuota(defaultLabel === undefined ? classes : [...classes, defaultLabel], declared);
    } catch {
      throw new ServiceError("invalid", `feedback.defaultLabel would be a class past the limit of ${LIMITS.classes}`);
    }
  }

  /** Pairs each remembered row with its label, and marks its id as learned. */
  private match(ledger: IdLedger, ids: readonly Id[], labels: readonly Label[]): Matches {
    const matches: Matches = { matched: [], duplicates: [], unknown: [] };
    this.forgetRefused(ledger, ids);
    ids.forEach((id, at) => {
      const found = ledger.find(id);
      if (found === undefined) matches.unknown.push(id);
      else if (found === "learned") matches.duplicates.push(id);
      else {
        matches.matched.push({ ...found, label: labels[at] });
        ledger.markLearned(id);
      }
    });
    return matches;
  }

  /** A row that was remembered under a model since replaced may not fit the fields that this one declares. */
  private forgetRefused(ledger: IdLedger, ids: readonly Id[]): void {
    const { replica } = this.trainer;
    if (!ledger.wasReplaced || Object.keys(replica.options.fields).length === 0) return;
    for (const id of ids) {
      const found = ledger.find(id);
      try {
        if (typeof found === "object") replica.predict(found.row);
      } catch (error) {
        if (!(error instanceof RowError)) throw error;
        ledger.forget(id);
      }
    }
  }

  private update<Result>(change: (record: ModelRecord) => Result): Promise<Result> {
    return this.shared.store.update(this.trainer.uid, change);
  }

  private write<Result>(
    items: readonly unknown[],
    change: (ledger: IdLedger, record: ModelRecord) => Result,
  ): Promise<Result> {
    const { store, writing } = this.shared;
    writing.refuseIfFull();
    const written = this.update((record) => change(new IdLedger(store, record), record));
    return writing.during(items.length, roughBytes(items), written);
  }

  private log(record: ModelRecord, labelled: Labelled): Labelled {
    const { length } = labelled.rows;
    if (length > 0) this.shared.store.append(record, JSON.stringify(labelled), length);
    return labelled;
  }

  /** Logs those of the `labels` that `select` keeps, and resolves to their count once they are on disk. */
  private async accept(
    items: readonly unknown[],
    labels: readonly Label[],
    select: (ledger: IdLedger) => Labelled,
  ): Promise<number> {
    const { rows } = await this.classes.during(labels, () =>
      this.write(items, (ledger, record) => this.log(record, select(ledger))),
    );
    this.counters.acceptedLabels += rows.length;
    await this.trainer.catchUp();
    return rows.length;
  }
}

function toLabelled(matched: readonly Match[]): Labelled {
  return { rows: matched.map(({ row }) => row), labels: matched.map(({ label }) => label) };
}

/** From the middle item alone, since serialising them all would double the cost of a write. */
function roughBytes(items: readonly unknown[]): number {
  return items.length === 0 ? 0 : items.length * JSON.stringify(items[items.length >> 1]).length;
}
