import { setImmediate as nextTurn } from "node:timers/promises";
import { isAdministration, type Outcome, refusalOf } from "../engine/commands.js";
import { LoggedModel } from "../engine/logged-model.js";
import type { Manifest } from "../engine/manifest.js";
import type { ModelStatus, ModelVersion, Receipt } from "../service.js";
import type { Store } from "./store.js";
import { readRequest } from "./unread.js";

/** The log is cut by a checkpoint after this much, which bounds the time of a restart. */
const CHECKPOINT_LABELS = 20_000;
const CHECKPOINT_BYTES = 32 * 2 ** 20;
/** However much has come, checkpoints take at most a fifth of a model's time. */
const WORK_PER_CHECKPOINT = 4;
/** The thread's other models get a turn this often. */
const TURN_MILLISECONDS = 2;

/** The main thread does not know the ids of a request that it has not read. */
export type LocalOutcome = Outcome & { readonly receipt?: Receipt };

/** Where a model stands after a command. */
export interface Progress {
  readonly outcome: LocalOutcome;
  /** Below 0 while it does not exist. */
  readonly modelVersion: number;
  readonly nextExpiry: number;
  readonly remembered: number;
  readonly failure: string | undefined;
}

export interface Publication {
  readonly manifest: Manifest;
  readonly save: Uint8Array;
  readonly position: number;
}

let turnStarted = 0;

/** Learns one model's log, on a learning thread. Reading it back from the disk means that a restart sees the very same. */
export class Trainer {
  /** Set by `open`. */
  private model!: LoggedModel;
  private position = 0;
  private unsaved = { labels: 0, bytes: 0, milliseconds: 0 };
  private checkpointMilliseconds = 0;

  constructor(
    private readonly store: Store,
    private readonly uid: number,
    private readonly warn: (message: string) => void,
  ) {}

  /** Loads the last checkpoint, and learns the log up to `end`. */
  async open(name: string, end: number): Promise<Progress> {
    const { store, uid } = this;
    store.refresh();
    this.model = new LoggedModel(name, (queue, page) => store.page(uid, queue, page));
    const stored = store.checkpoint(uid);
    if (stored !== undefined) this.model.open(stored.manifest, store.save(uid));
    if (this.model.failure !== undefined) this.warn(this.model.failure);
    this.position = stored?.position ?? 0;
    return this.apply(end);
  }

  /** Takes the entries up to `end`, and gives the last one's outcome. */
  async apply(end: number): Promise<Progress> {
    let outcome: LocalOutcome = {};
    while (this.position < end) {
      if (performance.now() - turnStarted > TURN_MILLISECONDS) {
        await nextTurn();
        turnStarted = performance.now();
      }
      outcome = this.take(++this.position);
    }
    const { modelVersion, nextExpiry, queues, failure } = this.model;
    return { outcome, modelVersion, nextExpiry, remembered: queues.waiting.size, failure };
  }

  /** A model that has stopped learning still predicts, from its last checkpoint. */
  publish(): Publication {
    const { model, store, uid, position } = this;
    const stored = model.failure === undefined ? undefined : store.checkpoint(uid);
    if (stored !== undefined) return { ...stored, save: store.save(uid) };
    return { manifest: model.manifest(), save: model.machine.save(true), position };
  }

  status(): ModelStatus {
    const { name, machine } = this.model;
    const { feedback, gauges } = this.model.manifest();
    return { name, ...machine.status(), options: machine.options, feedback, remembered: gauges.remembered };
  }

  snapshot(predictOnly: boolean): Uint8Array {
    return this.model.machine.snapshot(predictOnly);
  }

  versions(): ModelVersion[] {
    const { list, unsaved } = this.model.versions;
    return list.filter(({ version }) => !unsaved.has(version));
  }

  close(): void {
    if (this.unsaved.bytes > 0) this.checkpoint();
    this.model.dispose();
  }

  drop(): void {
    this.model?.dispose();
    this.store.clear(this.uid);
  }

  /** Positions whose writes failed have no entry. */
  private take(position: number): LocalOutcome {
    const { model, unsaved } = this;
    const started = performance.now();
    let outcome: LocalOutcome = {};
    let isUrgent = false;
    let isKeeping = false;
    try {
      const entry = this.store.entry(this.uid, position);
      if (entry === undefined) return outcome;
      unsaved.bytes += entry.bytes;
      const command = entry.command.type === "unread" ? readRequest(entry.command) : entry.command;
      unsaved.labels += "labels" in command ? command.labels.length : 0;
      isUrgent = isAdministration(command);
      outcome = model.apply(command, position, entry.time);
      if (command !== entry.command && command.type === "learn") {
        const duplicates = (outcome.duplicates ?? []).map((at) => (command.ids ?? [])[at]);
        outcome = { receipt: { accepted: command.labels.length - duplicates.length, duplicates } };
      }
      isKeeping = command.type === "keep";
    } catch (error) {
      outcome = this.refusalOrFailure(error as Error);
    }
    unsaved.milliseconds += performance.now() - started;
    const isLong = unsaved.labels >= CHECKPOINT_LABELS || unsaved.bytes >= CHECKPOINT_BYTES;
    const isDue = isLong && unsaved.milliseconds >= WORK_PER_CHECKPOINT * this.checkpointMilliseconds;
    if (isUrgent || isDue || model.versions.unsaved.size > 0) this.checkpoint();
    if (isKeeping && model.versions.unsaved.size > 0) {
      outcome = { error: { failure: "storage", message: "cannot write to the directory: the version was not stored" } };
    }
    return outcome;
  }

  private refusalOrFailure(error: Error): Outcome {
    try {
      return refusalOf(error);
    } catch {
      const message = `model ${this.model.name} has stopped learning: ${error.message}`;
      this.model.failure ??= message;
      this.warn(message);
      return { error: { failure: "unavailable", message } };
    }
  }

  /** A failure loses nothing, since the log stays. So must that of a model which has not learned all of it. */
  private checkpoint(): void {
    const { model } = this;
    if (!model.exists || model.failure !== undefined) return;
    const started = performance.now();
    this.unsaved = { labels: 0, bytes: 0, milliseconds: 0 };
    try {
      this.store.saveCheckpoint(this.uid, this.position, model);
      model.markSaved();
    } catch (error) {
      this.warn(`model ${model.name} could not be snapshotted: ${(error as Error).message}`);
    }
    this.checkpointMilliseconds = performance.now() - started;
  }
}
