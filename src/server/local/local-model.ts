import { Backlog } from "../engine/backlog.js";
import { type Command, type Outcome, rowCountOf, unlessRefused } from "../engine/commands.js";
import { Replica } from "../engine/replica.js";
import type { TimeBudget } from "../engine/time-budget.js";
import { type ModelGauges, ServiceError } from "../service.js";
import type { LearnerThread } from "./learner-thread.js";
import { type Store, toEntry } from "./store.js";
import type { Progress } from "./trainer.js";

/** What all of a server's models share. */
export interface Shared {
  readonly store: Store;
  readonly writing: Backlog;
  readonly budget: TimeBudget;
}

/** Scored rows wait on the disk, and a prediction should not be refused for a burst of labels. */
const SCORED_BACKLOG = 10;

/** One model on the main thread: it writes the log, has a learning thread follow it, and keeps the replica fresh. */
export class LocalModel {
  readonly learning = new Backlog("learning");
  readonly scoring = new Backlog("learning", SCORED_BACKLOG);
  readonly replica = new Replica();
  /** Set by `open`. */
  progress!: Progress;
  private logEnd: number;
  /** Resolves once the thread has been told of every entry so far. */
  private announced: Promise<unknown> = Promise.resolve();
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

  /** `position` resolves once the command is on disk, and `outcome` once it has been applied. */
  write(command: Command, json?: string): { position: Promise<number>; outcome: Promise<Outcome> } {
    const { store, writing } = this.shared;
    const [entry, rows, place] = [toEntry(command, json), rowCountOf(command), ++this.logEnd];
    const put = store.written(store.log.put([this.uid, place], entry));
    const position = writing.during(rows, entry.length, put).then(() => place);
    const told = Promise.allSettled([this.announced, position]).then(([, { status }]) => ({
      applied: status === "fulfilled" && !this.isClosed ? this.thread.call(this.uid, "apply", place) : undefined,
    }));
    this.announced = told;
    const outcome = told.then(async ({ applied }) => {
      await position;
      if (applied === undefined) throw new ServiceError("not-found", "the model has been removed");
      this.progress = await applied;
      return unlessRefused(this.progress.outcome);
    });
    const backlog = command.type === "remember" ? this.scoring : this.learning;
    backlog.during(rows, entry.length, outcome).catch(() => undefined);
    return { position, outcome };
  }

  /** Resolves once a call to the thread would come after every entry so far. */
  async announce(): Promise<void> {
    await this.announced;
    if (this.isClosed) throw new ServiceError("not-found", "the model has been removed");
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
    Promise.allSettled([this.write({ type: "expire", time }).outcome]).then(() => {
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
    await this.announced;
    this.isClosed = true;
    this.thread.models--;
    this.replica.dispose();
    await this.thread.call(this.uid, how).catch(() => undefined);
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
