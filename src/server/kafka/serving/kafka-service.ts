import type { Command, Outcome } from "../../engine/commands.js";
import { Engine, type Labelling } from "../../engine/engine.js";
import type { Replica } from "../../engine/replica.js";
import type { Log } from "../../log.js";
import {
  type KafkaGauges,
  type ModelGauges,
  type ModelStatus,
  type ModelVersion,
  type Service,
  ServiceError,
} from "../../service.js";
import { Appender } from "../broker/appender.js";
import { causeOf, createClient } from "../broker/client.js";
import { within } from "../broker/deadlines.js";
import { type JobContext, keepRunning } from "../broker/keep-running.js";
import { homeOf, openTopics } from "../broker/topics.js";
import type { Order } from "../formats/messages.js";
import { nextBase } from "../formats/snapshots.js";
import type { KafkaSettings } from "../settings.js";
import { TrainerThread } from "../training/trainer-thread.js";
import { Follower } from "./follower.js";
import { LabelLog } from "./label-log.js";
import { Replicas } from "./replicas.js";
import { EventScorer } from "./scorer.js";
import { Watch } from "./watch.js";

export interface KafkaServiceOptions {
  readonly settings: KafkaSettings;
  readonly maxModels: number;
  readonly log: Log;
  /** The training thread has died. */
  fatal(error: Error): void;
}

/** How long a request waits for a trainer. Creating, installing and deleting wait long enough for one to take over. */
const WAIT_MILLISECONDS = { receipt: 2_000, status: 10_000, administration: 45_000 };

/** Resolves once it has every model's latest snapshot. */
export async function openKafkaService(options: KafkaServiceOptions): Promise<Service> {
  const { settings, log } = options;
  const cut = new AbortController();
  const kafka = createClient(settings, cut.signal);
  try {
    const admin = kafka.admin();
    await admin.connect();
    const context = { settings, log, topics: await openTopics(admin, settings) };
    const watch = new Watch(context);
    const appender = new Appender(settings);
    const follower = new Follower(context.topics.snapshots);
    const labels = new LabelLog(context.topics, appender.send, watch);
    await follower.catchUp(kafka);
    await labels.skipOldReceipts(kafka);
    return new KafkaService(context, options, watch, appender, follower, labels);
  } catch (error) {
    throw new Error(`Kafka at ${settings.brokers.join(",")} cannot be used: ${causeOf(error)}`);
  } finally {
    cut.abort();
  }
}

/** One replica. It predicts from the published snapshots, and changes a model only by writing to its log. */
class KafkaService extends Engine implements Service {
  private readonly replicas: Replicas;
  private readonly scorer: EventScorer;
  private readonly trainers: TrainerThread;
  private readonly stop = new AbortController();
  private readonly jobs: Promise<void>[];

  constructor(
    private readonly context: JobContext,
    options: KafkaServiceOptions,
    private readonly watch: Watch,
    private readonly appender: Appender,
    private readonly follower: Follower,
    private readonly labels: LabelLog,
  ) {
    super(options.maxModels);
    const { signal } = this.stop;
    this.replicas = new Replicas(follower, context.log);
    this.scorer = new EventScorer(context, this.replicas, (names) => this.lookUp(names));
    this.trainers = new TrainerThread(context, options.fatal);
    this.jobs = [
      keepRunning("watching the brokers", context, signal, (kafka) => watch.run(kafka, signal)),
      keepRunning("following the snapshots", context, signal, (kafka) => follower.follow(kafka, signal)),
      keepRunning("following the receipts", context, signal, (kafka) => labels.followReceipts(kafka, signal)),
      keepRunning("scoring events", context, signal, (kafka, cut) => this.scorer.run(kafka, signal, cut)),
    ];
  }

  list(): string[] {
    return [...this.follower.all.keys()].sort();
  }

  async remove(name: string): Promise<void> {
    await this.order(name, { type: "delete" });
  }

  async status(name: string): Promise<ModelStatus> {
    const isFresh = await this.coverLog(name);
    const { hosted, manifest } = this.replicas.latest(name);
    const { feedback, gauges, modelVersion } = manifest;
    const status = hosted.status();
    const { pending = status.pending } = this.replicas.published(name).manifest;
    const own = { options: hosted.options, feedback, remembered: gauges.remembered, modelVersion };
    return { name, ...status, pending, ...own, ...(isFresh ? {} : { stale: true }) };
  }

  /** A full one may be a backup, so it is never stale. A page would rather have an old model than none. */
  async snapshot(name: string, predictOnly: boolean): Promise<Uint8Array> {
    const isFresh = await this.coverLog(name);
    const { hosted } = this.replicas.latest(name);
    if (predictOnly || (isFresh && hosted.isPlain)) return hosted.snapshot(predictOnly);
    if (isFresh) return Buffer.concat(this.replicas.published(name).parts);
    throw new ServiceError(
      "unavailable",
      "the latest snapshot may lack acknowledged labels; Kafka or a trainer is behind",
    );
  }

  async versions(name: string): Promise<ModelVersion[]> {
    await this.coverLog(name);
    return this.replicas.published(name).manifest.versions.map(({ upload, ...version }) => version);
  }

  gauges(): ModelGauges[] {
    return [...this.follower.all].map(([name, { manifest }]) => {
      return { name, ...this.replicas.countersOf(name), ...manifest.gauges, modelVersion: manifest.modelVersion };
    });
  }

  kafkaGauges(): KafkaGauges {
    const { watch, trainers, follower } = this;
    return {
      isReachable: watch.isReachable,
      deadLetters: this.scorer.deadLetters + trainers.deadLetters,
      labelLag: follower.covered.map(({ offset }, partition) =>
        Math.max(0, (watch.labelEnds[partition] ?? 0) - offset),
      ),
      labelGaps: follower.covered.map(({ gaps }) => gaps),
      eventLag: watch.eventLags,
      training: follower.covered.map((_, partition) => Number(trainers.assigned.includes(partition))),
    };
  }

  /** A replica without Kafka still predicts, so a balancer must not drop it. */
  problem(): undefined {
    return undefined;
  }

  async close(): Promise<void> {
    await this.flushAll();
    this.stop.abort();
    await Promise.all([...this.jobs, this.trainers.stop()]);
    this.appender.close();
    this.replicas.dispose();
  }

  protected async replica(name: string): Promise<Replica> {
    await this.lookUp([name]);
    return this.replicas.recent(name);
  }

  protected checkCanRemember(): void {
    this.labels.writing.scored.refuseIfFull();
  }

  protected async append(name: string, command: Command): Promise<number | undefined> {
    try {
      return await within(WAIT_MILLISECONDS.receipt, this.labels.append(name, command as Order));
    } catch (error) {
      if ((error as ServiceError).failure === "unavailable") return undefined;
      throw error;
    }
  }

  protected async ask(name: string, command: Labelling): Promise<Outcome | undefined> {
    const receipt = await this.labels.ask(name, command, WAIT_MILLISECONDS.receipt);
    // So that on a quiet server the caller's next prediction reflects its labels.
    if (receipt?.published !== undefined)
      await this.follower.covers(name, receipt.published, WAIT_MILLISECONDS.receipt);
    return receipt;
  }

  protected async administer(name: string, command: Command): Promise<Outcome> {
    if (command.type === "create" || command.type === "install") this.checkRoomFor(name);
    if (command.type !== "install") return this.order(name, command as Order);
    return this.order(name, { type: "install", upload: await this.labels.upload(name, command.save) });
  }

  protected reinstall(name: string, undoAfter: number): Promise<Outcome> {
    const [{ upload }] = this.replicas.published(name).manifest.versions.filter(({ version }) => version === undoAfter);
    return this.order(name, { type: "install", upload, undoAfter });
  }

  /** Another replica may just have created those that are unknown. Resolves to false if that cannot be ruled out. */
  private async lookUp(names: string[]): Promise<boolean> {
    const unknown = names.filter((name) => !this.follower.all.has(name));
    for (const home of new Set(unknown.map((name) => homeOf(name, this.context.topics.labels)))) {
      const end = await this.watch.snapshotEnd(home);
      if (end === undefined || !(await this.follower.reads(home, end, WAIT_MILLISECONDS.status))) return false;
    }
    return true;
  }

  /** Whether, in time, the snapshots cover all that any replica or producer has written to the model's log. */
  private async coverLog(name: string): Promise<boolean> {
    await this.flush(name);
    const covered = this.follower.coveredOf(name);
    const end = await this.watch.labelEnd(homeOf(name, this.context.topics.labels));
    if (end === undefined) return false;
    // A topic that ends before its checkpoint has been replaced, and none of it is covered until a trainer says so.
    const base = end < covered.offset ? nextBase(covered) : covered.base;
    return this.follower.covers(name, base + end, WAIT_MILLISECONDS.status);
  }

  /** Resolves once this replica has the result. */
  private async order(name: string, order: Order): Promise<Outcome> {
    const { administration } = WAIT_MILLISECONDS;
    const { created = false, published } = (await this.labels.ask(name, order, administration)) ?? {};
    if (published !== undefined && (await this.follower.covers(name, published, administration))) return { created };
    throw new ServiceError(
      "unavailable",
      "Kafka has this, but no trainer has confirmed it yet; it may still take effect",
    );
  }
}
