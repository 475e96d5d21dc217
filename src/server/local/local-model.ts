import { setTimeout as sleep } from "node:timers/promises";
import { Backlog, type WriteBacklogs } from "../engine/backlog.js";
import { type Command, rowCountOf, unlessRefused } from "../engine/commands.js";
import { Replica } from "../engine/replica.js";
import type { TimeBudget } from "../engine/time-budget.js";
import { type ModelGauges, ServiceError } from "../service.js";
import type { LearnerThread } from "./learner-thread.js";
import { type Store, toEntry } from "./store.js";
import type { LocalOutcome, Progress } from "./trainer.js";
import type { Unread } from "./unread.js";

/** What all of a server's models share. */
export interface Shared {
  readonly store: Store;
  readonly writing: WriteBacklogs;
  readonly budget: TimeBudget;
}

/** Scored rows queue behind labels for the learning thread, but on the disk, where room is cheap. */
const SCORED_BACKLOG = 10;
const WAKE_MILLISECONDS = 20;

/** One model on the main thread: it writes the log, has a learning thread follow it, and keeps the replica fresh. */
export class LocalModel {
  readonly learning = new Backlog("learning");
  readonly scoring = new Backlog("learning", SCORED_BACKLOG);
  readonly replica = new Replica();
  /** Set by `open`. */
  progress!: Progress;
  /** Of its last request to learn, from which those that are unread are estimated. */
  rowsPerByte: number | undefined;
  private logEnd: number;
  /** Resolves once every write so far has ended, and every call that waited for one has been made. */
  private announced: Promise<unknown> = Promise.resolve();
  private comingWake: Promise<unknown> | undefined;
  private refreshing: Promise<void> | undefined;
  private isExpiring = false;
  private isClosed = false;

  constructor(
    readonly uid: number,
    readonly name: string,
    readonly thread: LearnerThread,
    private readonly shared: Shared,
  ) {
    this.logEnd = shared.store.logEnd(uid);
    thread.models++;
  }

  private get isStale(): boolean {
    const { failure, modelVersion } = this.progress;
    return !this.isClosed && failure === undefined && modelVersion !== this.replica.manifest?.modelVersion;
  }

  /** Resolves once it has learned all of its log. One that cannot be loaded has no replica, and says why. */
  async open(): Promise<void> {
    this.progress = await this.thread.call(this.uid, "open", this.name, this.logEnd);
    if (this.progress.modelVersion < 0) return;
    await this.refresh().catch((error: Error) => {
      if (this.progress.failure === undefined) throw error;
    });
  }

  checkCanLearn(): void {
    if (this.progress.failure !== undefined) throw new ServiceError("unavailable", this.progress.failure);
  }

  /** Resolves once the command is on disk and applied. `rows` may be an estimate. */
  ask(command: Command | Unread, rows: number): Promise<LocalOutcome> {
    const entry = toEntry(command);
    if (command.type === "learn") this.rowsPerByte = rows / entry.length;
    const position = this.write(command, entry, rows);
    const applied = this.applyAll();
    return this.learning.during(
      rows,
      entry.length,
      Promise.all([position, applied]).then(([, outcome]) => unlessRefused(outcome)),
    );
  }

  /** Resolves once it is on disk. The thread is told a moment later, since waking it costs as much as a prediction. */
  append(command: Command): Promise<number> {
    const [entry, rows] = [toEntry(command), rowCountOf(command)];
    const position = this.write(command, entry, rows);
    this.comingWake ??= sleep(WAKE_MILLISECONDS).then(() => {
      this.comingWake = undefined;
      return this.applyAll();
    });
    this.scoring.during(rows, entry.length, this.comingWake).catch(() => undefined);
    return position;
  }

  /** Resolves to the outcome of the last entry so far. Calls reach the thread in order, once their entries are on disk. */
  async applyAll(): Promise<LocalOutcome> {
    const end = this.logEnd;
    const told = this.announced.then(() => ({
      applied: this.isClosed ? undefined : this.thread.call(this.uid, "apply", end),
    }));
    this.announced = told;
    const { applied } = await told;
    if (applied === undefined) throw new ServiceError("not-found", "the model has been removed");
    this.progress = await applied;
    return this.progress.outcome;
  }

  /** Loading a replica holds up predictions, so it is rationed unless `isNeeded`. */
  async freshen(isNeeded: boolean): Promise<void> {
    if (this.isStale && (isNeeded || (this.refreshing === undefined && this.shared.budget.isAvailable))) {
      await this.refresh();
    }
  }

  tick(mayWrite: boolean): void {
    this.freshen(false).catch(() => undefined);
    const time = Date.now();
    if (!mayWrite || this.isExpiring || time < this.progress.nextExpiry) return;
    this.isExpiring = true;
    // A write that fails here shows in `problem`, and is tried again.
    Promise.allSettled([this.ask({ type: "expire", time }, 0)]).then(() => {
      this.isExpiring = false;
    });
  }

  gauges(): ModelGauges[] {
    const { name, replica, learning, progress } = this;
    if (replica.manifest === undefined) return [];
    const { remembered } = progress;
    return [{ name, ...replica.counters, ...replica.manifest.gauges, remembered, lagRows: learning.rows }];
  }

  /** With "drop", its records are cleared. A failure leaves that, or the log, to the next start. */
  async end(how: "close" | "drop"): Promise<void> {
    await (how === "close" ? this.applyAll().catch(() => undefined) : this.announced);
    this.isClosed = true;
    this.thread.models--;
    this.replica.dispose();
    await this.thread.call(this.uid, how).catch(() => undefined);
  }

  private write(command: Command | Unread, entry: Buffer, rows: number): Promise<number> {
    const { store } = this.shared;
    const writing = this.shared.writing.of(command);
    const place = ++this.logEnd;
    const written = writing.during(rows, entry.length, store.written(store.log.put([this.uid, place], entry)));
    this.announced = Promise.allSettled([this.announced, written]).then(() => undefined);
    return written.then(() => place);
  }

  private refresh(): Promise<void> {
    const done = this.thread.call(this.uid, "publish").then(({ manifest, save, position }) => {
      if (!this.isClosed) this.shared.budget.spend(() => this.replica.load(manifest, save, position));
    });
    const clear = (): void => {
      this.refreshing = undefined;
    };
    this.refreshing = done.then(clear, clear);
    return done;
  }
}
