import type { ReadEvent } from "../../events/event-reader.js";
import { verdictOf } from "../../events/ledger/records.js";
import { type Dialect, dialectOf, transfer } from "../../events/ledger/transfer.js";
import type { LabelOutcome } from "../../events/machine.js";
import { type Label, RowError } from "../../features/row.js";
import { DEFAULT_FEEDBACK, SERVER_LIMITS } from "../limits.js";
import { type FeedbackSettings, type Id, noSuchModel, ServiceError } from "../service.js";
import type { Command, Outcome, RecalledRow, Scores } from "./commands.js";
import { FormerLabels } from "./former-labels.js";
import { HostedMachine } from "./hosted-machine.js";
import { type Manifest, QUEUES, type QueueName } from "./manifest.js";
import { applyFeedback, checkRecreation, createMachine, loadInstallable, orInvalid } from "./model-options.js";
import { Outcomes } from "./outcomes.js";
import { PagedQueue, type Range } from "./paged-queue.js";
import { Versions } from "./versions.js";

type Of<Type> = Extract<Command, { type: Type }>;

/**
 * Gives the commands of a model's log to the state machine. It reads no clock and sees nothing outside that log, so any
 * trainer makes the same of it. A command that is refused, with a `ServiceError` or a `RowError`, has changed nothing.
 */
export class LoggedModel {
  modelVersion = -1;
  /** Why it takes nothing but a replacement. */
  failure: string | undefined;
  readonly queues: Record<QueueName, PagedQueue>;
  versions = new Versions();
  private hosted: HostedMachine | undefined;
  /** Of the stored queues, while no machine can say. */
  private dialect: Dialect | undefined;
  private feedback: FeedbackSettings = DEFAULT_FEEDBACK;
  private since = -1;
  private isDecided = false;
  private readonly outcomes = new Outcomes();

  /** It does not exist until it is opened, created or installed. */
  constructor(
    readonly name: string,
    private readonly readPage: (queue: QueueName, page: number) => Buffer,
  ) {
    const [waiting, labelled, settled, former] = QUEUES.map((queue) => this.openQueue(queue));
    this.queues = { waiting, labelled, settled, former };
  }

  get exists(): boolean {
    return this.modelVersion >= 0;
  }

  get machine(): HostedMachine {
    if (this.failure !== undefined) throw new ServiceError("unavailable", this.failure);
    if (this.hosted === undefined) throw noSuchModel(this.name);
    return this.hosted;
  }

  /** When an "expire" will next do something, in Unix milliseconds. */
  get nextExpiry(): number {
    if (this.hosted === undefined || this.failure !== undefined) return Infinity;
    const { settings, clock, ledger } = this.hosted.machine;
    return settings.time === undefined ? 1000 * ((clock.unixTime ?? 0) - clock.now + ledger.nextExpiry) : Infinity;
  }

  /** A checkpoint that cannot be loaded leaves a `failure`. */
  open(manifest: Manifest, save: Uint8Array): this {
    ({ modelVersion: this.modelVersion, since: this.since, feedback: this.feedback } = manifest);
    this.isDecided = manifest.isDecided ?? false;
    this.dialect = manifest.dialect;
    this.versions = new Versions(manifest.versions);
    try {
      this.openQueues(manifest.queues);
      const hosted = HostedMachine.load(save);
      this.use(hosted);
      applyFeedback(hosted, this.feedback);
      hosted.machine.ledger.attach(this.queues, SERVER_LIMITS.learnedIds);
    } catch (error) {
      this.failure = `model ${this.name} cannot be loaded (${(error as Error).message}); restore a version or replace it`;
    }
    return this;
  }

  /** `position` is the command's in the log, and grows. `time` is when it was written. */
  apply(command: Command, position: number, time: number): Outcome {
    if (command.type === "create") return this.create(command, position);
    if (command.type === "install") return this.install(command, position, time);
    const hosted = this.machine;
    hosted.machine.labeller.position = position;
    let outcome: Outcome = {};
    if (command.type === "keep") {
      this.keep(time);
      return outcome;
    }
    if (command.type === "learn" || command.type === "feedback") outcome = this.label(command, time);
    else if (command.type === "remember") this.remember(command, command.time ?? time);
    else if (command.type === "expire") hosted.advance(command.time);
    else if (command.type === "decide") this.decide(command.decision);
    else this.recall(command.learned, command.waiting);
    hosted.machine.collect();
    this.modelVersion = position;
    return outcome;
  }

  manifest(): Manifest {
    const { modelVersion, since, feedback, isDecided, queues } = this;
    const { machine } = this.machine;
    const { bytes, drift, positive } = this.machine.status();
    const { expired: expiredRows, evicted: evictedRows } = machine.counters;
    const counts = { remembered: queues.waiting.size, expiredRows, evictedRows, bytes, driftEvents: drift.events };
    return {
      ...{ modelVersion, since, feedback, isDecided },
      gauges: { ...counts, ...this.outcomes.scores(positive) },
      queues: Object.fromEntries(QUEUES.map((queue) => [queue, queues[queue].range])),
      dialect: dialectOf(machine),
      versions: this.versions.list,
    };
  }

  markSaved(): void {
    for (const queue of QUEUES) this.queues[queue].markSaved();
    this.versions.unsaved.clear();
  }

  dispose(): void {
    this.hosted?.dispose();
  }

  /** One that is damaged costs no other its ids. */
  private openQueues(ranges: Manifest["queues"]): void {
    const faults: unknown[] = [];
    for (const queue of QUEUES) {
      try {
        this.queues[queue] = this.openQueue(queue, ranges?.[queue]);
      } catch (error) {
        faults.push(error);
      }
    }
    if (faults.length > 0) throw faults[0];
  }

  private openQueue(queue: QueueName, range?: Range): PagedQueue {
    return new PagedQueue((page) => this.readPage(queue, page), range);
  }

  private use(hosted: HostedMachine): void {
    this.hosted?.dispose();
    this.hosted = hosted;
    this.failure = undefined;
    hosted.machine.watcher = { labelled: (served, label) => this.outcomes.add(served, label) };
  }

  private get former(): FormerLabels {
    return new FormerLabels(this.queues.former);
  }

  private keep(time: number): void {
    this.versions.keep(this.machine, this.modelVersion, time);
    this.former.trim(this.versions.list[0].version);
  }

  /** Whether some version has learned this record's label, which stands now. */
  private isKept(record: Uint8Array): boolean {
    return verdictOf(record).position <= (this.versions.list.at(-1)?.version ?? -1);
  }

  private create({ options, feedback }: Of<"create">, position: number): Outcome {
    const fresh = createMachine(options, feedback ?? DEFAULT_FEEDBACK);
    if (!this.exists) return this.replace(fresh, feedback ?? DEFAULT_FEEDBACK, position);
    fresh.dispose();
    const hosted = this.machine;
    // The request that created the model must stay safe to repeat after its decision rule has changed.
    const given = this.isDecided ? { ...fresh.options, decision: hosted.options.decision } : fresh.options;
    checkRecreation(this.name, hosted.options, given, { options, feedback });
    if (feedback !== undefined) {
      applyFeedback(hosted, feedback);
      this.feedback = feedback;
      this.modelVersion = position;
    }
    return { created: false };
  }

  private install({ save, undoAfter }: Of<"install">, position: number, time: number): Outcome {
    const [fresh, feedback] = loadInstallable(save, this.exists ? this.feedback : undefined, undoAfter !== undefined);
    if (this.exists && this.failure === undefined) this.keep(time);
    return this.replace(fresh, feedback, position, undoAfter);
  }

  private replace(fresh: HostedMachine, feedback: FeedbackSettings, position: number, undoAfter?: number): Outcome {
    const created = !this.exists;
    const own = dialectOf(fresh.machine);
    let from = (this.hosted === undefined ? this.dialect : dialectOf(this.hosted.machine)) ?? own;
    // A version of this very model counts the stream's seconds alike, however its calendar has been changed since.
    const followsEvents = fresh.machine.settings.time !== undefined && own.unixTime !== undefined;
    if (followsEvents && undoAfter !== undefined && undoAfter >= this.since) {
      from = { ...from, now: own.now, unixTime: own.unixTime };
    }
    if (undoAfter !== undefined) {
      for (const [id, record] of this.queues.labelled.entries()) {
        if (verdictOf(record).position > undoAfter && this.isKept(record))
          this.former.add(id, record, from.classes, position);
      }
    }
    transfer(this.queues, from, fresh.machine, SERVER_LIMITS.learnedIds, undoAfter);
    if (undoAfter !== undefined) this.former.reinstate(fresh.machine, undoAfter, position);
    // The events that it has been given may be more than it keeps.
    applyFeedback(fresh, feedback);
    this.use(fresh);
    this.feedback = feedback;
    this.isDecided = false;
    this.modelVersion = this.since = position;
    return { created };
  }

  private label(command: Of<"learn" | "feedback">, time: number): Outcome {
    const { machine, checks } = this.machine;
    const { length } = command.labels;
    const events = command.type === "learn" ? checks.events(command.rows) : [];
    const labels = checks.labels(command.labels, length, "labels");
    const weights = checks.weights(command.weights, length, "labels");
    if (this.versions.isDue(time, this.since)) this.keep(time);
    const outcomes = labels.map((label, at): LabelOutcome => {
      const [id, weight] = [idText(command.ids?.[at]), weights[at] ?? 1];
      if (command.type === "learn") return machine.learn(events[at], id, label, weight);
      if (command.correct) return this.correct(id as string, label, weight);
      return machine.ledger.hasLabel(id as string) ? "duplicate" : machine.label(id as string, label, weight);
    });
    const placesOf = (wanted: LabelOutcome): number[] => outcomes.flatMap((each, at) => (each === wanted ? [at] : []));
    const duplicates = placesOf("duplicate");
    if (command.type === "learn") return { duplicates };
    return { duplicates, unknown: placesOf("unknown"), corrected: command.correct ? placesOf("corrected") : undefined };
  }

  private correct(id: string, label: Label, weight: number): LabelOutcome {
    const { machine } = this.machine;
    const before = machine.ledger.labelled.get(id) as Uint8Array;
    const outcome = machine.label(id, label, weight);
    if (outcome === "corrected" && this.isKept(before)) {
      this.former.add(id, before, machine.trainer.classes.labels, machine.labeller.position);
    }
    return outcome;
  }

  private remember({ rows, ids, predicted, standsFor, codes, since }: Scores, time: number): void {
    const hosted = this.machine;
    hosted.advance(time);
    this.eachReadable(rows, (event, at) => {
      // History that was read under another model may mean something else.
      const own = codes !== undefined && since === this.since ? Buffer.from(codes[at], "base64") : undefined;
      hosted.machine.score(event, idText(ids[at]), {
        label: predicted[at],
        standsFor: standsFor?.[at] ?? 1,
        codes: own,
      });
    });
  }

  private decide(decision: unknown): void {
    const { model } = this.machine.machine;
    orInvalid(() => model.setDecision(decision as Parameters<typeof model.setDecision>[0]));
    this.isDecided = true;
  }

  private recall(learned: readonly string[], waiting: readonly RecalledRow[]): void {
    const { machine } = this.machine;
    for (const id of learned) machine.ledger.settle(id);
    this.eachReadable(
      waiting.map((entry) => entry[3]),
      (event, at) => {
        const [id, time, label] = waiting[at];
        machine.clock.advance(time / 1000);
        machine.recall(event, id, { label, standsFor: 1 });
      },
    );
  }

  /** A row that was predicted by a model since replaced may not fit this one, and is passed over. */
  private eachReadable(rows: readonly unknown[], take: (event: ReadEvent, at: number) => void, first = 0): void {
    let events: ReadEvent[];
    try {
      events = this.machine.checks.events(rows);
    } catch (error) {
      if (!(error instanceof RowError)) throw error;
      if (rows.length > 1) for (const [at, row] of rows.entries()) this.eachReadable([row], take, at);
      return;
    }
    for (const [at, event] of events.entries()) take(event, first + at);
  }
}

function idText(id: Id | null | undefined): string | undefined {
  return id === undefined || id === null ? undefined : String(id);
}
