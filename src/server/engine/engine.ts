import { DEFAULT_FEEDBACK } from "../limits.js";
import {
  type FeedbackReceipt,
  type FeedbackRequest,
  type FeedbackSettings,
  type LearnRequest,
  type ModelVersion,
  type PredictReply,
  type PredictRequest,
  type Receipt,
  ServiceError,
} from "../service.js";
import type { Command, Outcome } from "./commands.js";
import { endOfTurn } from "./end-of-turn.js";
import { createMachine } from "./model-options.js";
import { type Replica, ScoredBatch } from "./replica.js";

/** How long a sample of rows without ids gathers. */
const GATHER_MILLISECONDS = 50;

export type Labelling = Extract<Command, { type: "learn" | "feedback" }>;

/** The rows of many requests, which share one entry of the log. */
interface Gathering {
  readonly batch: ScoredBatch;
  readonly timer: NodeJS.Timeout;
  /** Set once a request waits for it. */
  isUrgent: boolean;
  readonly written: Promise<boolean>;
  settle(written: Promise<boolean>): void;
}

/** The part of a `Service` that is the same wherever the logs are kept: it predicts from replicas, and makes commands. */
export abstract class Engine {
  private readonly gatherings = new Map<string, Gathering>();

  constructor(private readonly maxModels: number) {}

  abstract list(): string[];
  abstract versions(name: string): Promise<ModelVersion[]>;
  /** It may be a little behind the log. */
  protected abstract replica(name: string): Replica | Promise<Replica>;
  /** Throws if rows that must be logged would have too long to wait. */
  protected abstract checkCanRemember(name: string): void;
  /** Resolves to the command's position once it is in the log, or to nothing if predictions are to go on without it. */
  protected abstract append(name: string, command: Command): Promise<number | undefined>;
  /** Resolves to nothing if the log has it, but no trainer has answered. */
  protected abstract ask(name: string, command: Labelling): Promise<Outcome | undefined>;
  /** Resolves once this process predicts with the result. */
  protected abstract administer(name: string, command: Command): Promise<Outcome>;
  /** Installs a kept version, with `undoAfter`. */
  protected abstract reinstall(name: string, version: number): Promise<Outcome>;

  async create(name: string, options: Record<string, unknown>, given?: Partial<FeedbackSettings>): Promise<boolean> {
    const feedback = given && { ...DEFAULT_FEEDBACK, ...given };
    createMachine(options, feedback ?? DEFAULT_FEEDBACK).dispose();
    return this.change(name, { type: "create", options, feedback });
  }

  install(name: string, save: Uint8Array): Promise<boolean> {
    return this.change(name, { type: "install", save });
  }

  async setDecision(name: string, decision: unknown): Promise<void> {
    await this.change(name, { type: "decide", decision });
  }

  async keepVersion(name: string): Promise<ModelVersion> {
    await this.change(name, { type: "keep" });
    return (await this.versions(name)).at(-1) as ModelVersion;
  }

  async restoreVersion(name: string, version: number): Promise<void> {
    if (!(await this.versions(name)).some((each) => each.version === version)) {
      throw new ServiceError("not-found", `the model "${name}" has no version ${version}`);
    }
    await this.reinstall(name, version);
  }

  async predict(name: string, { rows, ids, explain = false, dryRun }: PredictRequest): Promise<PredictReply> {
    await endOfTurn();
    const replica = await this.replica(name);
    if (dryRun) return { predictions: replica.predict(rows, explain) };
    if (ids !== undefined) this.checkCanRemember(name);
    const gathering = this.gather(name, replica);
    const scored = replica.score(rows, ids, explain, gathering.batch);
    if (ids === undefined && replica.hosted.isPlain) return { predictions: scored };
    // Once this turn's other requests have been scored.
    if (!gathering.isUrgent) process.nextTick(() => this.flush(name));
    gathering.isUrgent = true;
    const predictions = ids === undefined ? scored : scored.map((each, at) => ({ id: ids[at], ...each }));
    const isLogged = await (ids === undefined ? gathering.written.catch(() => false) : gathering.written);
    return isLogged ? { predictions } : { predictions, remembered: false };
  }

  async learn(name: string, request: LearnRequest): Promise<Receipt> {
    const { unknown, ...receipt } = await this.submit(name, { type: "learn", ...request });
    return receipt;
  }

  feedback(name: string, request: FeedbackRequest): Promise<FeedbackReceipt> {
    return this.submit(name, { type: "feedback", ...request });
  }

  /** Sends the model's scored rows to its log, ahead of any command that follows. */
  protected async flush(name: string): Promise<void> {
    const gathering = this.gatherings.get(name);
    if (gathering === undefined) return;
    this.gatherings.delete(name);
    clearTimeout(gathering.timer);
    gathering.settle(this.write(name, gathering));
    // Those who wait for it hear of a failure. Nobody waits for a sample.
    await gathering.written.catch(() => undefined);
  }

  protected async flushAll(): Promise<void> {
    await Promise.all([...this.gatherings.keys()].map((name) => this.flush(name)));
  }

  protected checkRoomFor(name: string): void {
    const names = this.list();
    if (names.length < this.maxModels || names.includes(name)) return;
    throw new ServiceError("conflict", `the server has its limit of ${this.maxModels} models`);
  }

  private gather(name: string, { manifest }: Replica): Gathering {
    let gathering = this.gatherings.get(name);
    if (gathering?.batch.since === manifest.since) return gathering;
    this.flush(name);
    let settle!: Gathering["settle"];
    const written = new Promise<boolean>((resolve) => {
      settle = resolve;
    });
    const timer = setTimeout(() => this.flush(name), GATHER_MILLISECONDS);
    gathering = { batch: new ScoredBatch(manifest.since), timer, isUrgent: false, written, settle };
    this.gatherings.set(name, gathering);
    return gathering;
  }

  private async write(name: string, { batch }: Gathering): Promise<boolean> {
    let position: number | undefined;
    try {
      if (batch.rows.length === 0) return true;
      if (batch.ids.every((id) => id === null)) this.checkCanRemember(name);
      position = await this.append(name, batch.command);
      return position !== undefined;
    } finally {
      batch.position = position ?? 0;
    }
  }

  private async change(name: string, command: Command): Promise<boolean> {
    this.flush(name);
    return (await this.administer(name, command)).created ?? false;
  }

  private async submit(name: string, command: Labelling): Promise<FeedbackReceipt> {
    const replica = await this.replica(name);
    // JSON would turn an infinite number into a missing one, and a reply may go out before any trainer has seen it.
    replica.check(command);
    this.flush(name);
    const outcome = await this.ask(name, command);
    const idsAt = (places: number[] = []) => places.map((at) => (command.ids ?? [])[at]);
    const [duplicates, unknown] = [idsAt(outcome?.duplicates), idsAt(outcome?.unknown)];
    const accepted = command.labels.length - duplicates.length - unknown.length;
    replica.counters.acceptedLabels += accepted;
    const corrections = "correct" in command && command.correct ? { corrected: idsAt(outcome?.corrected) } : {};
    return { accepted, duplicates, unknown, ...corrections, ...(outcome === undefined ? { pending: true } : {}) };
  }
}
