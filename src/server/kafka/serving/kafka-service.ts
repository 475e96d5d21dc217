import type { Label, Row } from "../../../features/row.js";
import type { Explanation, Prediction } from "../../../model/predictor.js";
import { checkDeclared, createEmpty } from "../../engine/model-options.js";
import type { Log } from "../../http/log.js";
import { DEFAULT_FEEDBACK } from "../../limits.js";
import {
  type FeedbackReceipt,
  type FeedbackSettings,
  type Id,
  type KafkaGauges,
  type ModelGauges,
  type ModelStatus,
  type Receipt,
  type Service,
  ServiceError,
} from "../../service.js";
import { Appender } from "../broker/appender.js";
import { causeOf, createClient } from "../broker/client.js";
import { within } from "../broker/deadlines.js";
import { keepRunning, type Site } from "../broker/keep-running.js";
import { homeOf, openTopics } from "../broker/topics.js";
import type { Order } from "../formats/messages.js";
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
    const site = { settings, log, topics: await openTopics(admin, settings) };
    const watch = new Watch(site);
    const appender = new Appender(settings);
    const follower = new Follower(site.topics.snapshots);
    const labels = new LabelLog(site.topics, appender.send, watch);
    await follower.catchUp(kafka);
    await labels.skipOldReceipts(kafka);
    return new KafkaService(site, options, watch, appender, follower, labels);
  } catch (error) {
    throw new Error(`Kafka at ${settings.brokers.join(",")} cannot be used: ${causeOf(error)}`);
  } finally {
    cut.abort();
  }
}

/** One replica. It predicts from the published snapshots, and changes a model only by writing to its log. */
class KafkaService implements Service {
  private readonly replicas: Replicas;
  private readonly scorer: EventScorer;
  private readonly trainers: TrainerThread;
  private readonly stop = new AbortController();
  private readonly jobs: Promise<void>[];

  constructor(
    private readonly site: Site,
    private readonly options: KafkaServiceOptions,
    private readonly watch: Watch,
    private readonly appender: Appender,
    private readonly follower: Follower,
    private readonly labels: LabelLog,
  ) {
    const { signal } = this.stop;
    this.replicas = new Replicas(follower, site.log);
    this.scorer = new EventScorer(site, this.replicas, (names) => this.lookUp(names));
    this.trainers = new TrainerThread(site, options.fatal);
    this.jobs = [
      keepRunning("watching the brokers", site, signal, (kafka) => watch.run(kafka, signal)),
      keepRunning("following the snapshots", site, signal, (kafka) => follower.follow(kafka, signal)),
      keepRunning("following the receipts", site, signal, (kafka) => labels.followReceipts(kafka, signal)),
      keepRunning("scoring events", site, signal, (kafka) => this.scorer.run(kafka, signal)),
    ];
  }

  list(): string[] {
    return [...this.follower.all.keys()].sort();
  }

  async create(name: string, options: Record<string, unknown>, given?: Partial<FeedbackSettings>): Promise<boolean> {
    checkDeclared(given?.defaultLabel, createEmpty(options).options);
    this.checkRoomFor(name);
    return this.administer(name, { type: "create", options, feedback: given && { ...DEFAULT_FEEDBACK, ...given } });
  }

  async install(name: string, bytes: Uint8Array): Promise<boolean> {
    this.checkRoomFor(name);
    return this.administer(name, { type: "install", upload: await this.labels.upload(name, bytes) });
  }

  async remove(name: string): Promise<void> {
    await this.administer(name, { type: "delete" });
  }

  async status(name: string): Promise<ModelStatus> {
    const isFresh = await this.coverLog(name);
    const { classifier } = this.replicas.latest(name);
    const { feedback, gauges, modelVersion } = this.replicas.published(name).manifest;
    const { options } = classifier;
    const staleness = isFresh ? {} : { stale: true };
    return {
      name,
      ...classifier.status(),
      options,
      feedback,
      remembered: gauges.remembered,
      modelVersion,
      ...staleness,
    };
  }

  /** A full one may be a backup, so it is never stale. A page would rather have an old model than none. */
  async snapshot(name: string, predictOnly: boolean): Promise<Uint8Array> {
    const isFresh = await this.coverLog(name);
    if (predictOnly) return this.replicas.latest(name).classifier.save({ predictOnly });
    const { parts } = this.replicas.published(name);
    if (isFresh) return Buffer.concat(parts);
    throw new ServiceError(
      "unavailable",
      "the latest snapshot may lack acknowledged labels; Kafka or a trainer is behind",
    );
  }

  async predict(name: string, rows: readonly Row[], explain: boolean): Promise<(Prediction | Explanation)[]> {
    await this.lookUp([name]);
    const { classifier, counters } = this.replicas.recent(name);
    // Predicting first refuses a bad row by its place in the batch.
    const predictions = classifier.predictMany(rows);
    counters.predictedRows += rows.length;
    return explain ? rows.map((row) => classifier.explain(row)) : predictions;
  }

  async remember(
    name: string,
    ids: readonly Id[],
    rows: readonly Row[],
    predictions: readonly Prediction[],
  ): Promise<boolean> {
    try {
      const predicted = predictions.map(({ label }) => label);
      const written = this.labels.append(name, { type: "remember", ids, rows, predicted }).then(() => true);
      return (await within(WAIT_MILLISECONDS.receipt, written)) ?? false;
    } catch (error) {
      if ((error as ServiceError).failure === "unavailable") return false;
      throw error;
    }
  }

  async learn(name: string, rows: readonly Row[], labels: readonly Label[], ids?: readonly Id[]): Promise<Receipt> {
    await this.lookUp([name]);
    this.replicas.recent(name).classifier.predictMany(rows);
    const { unknown, ...receipt } = await this.submit(name, { type: "learn", rows, labels, ids });
    return receipt;
  }

  async feedback(name: string, ids: readonly Id[], labels: readonly Label[]): Promise<FeedbackReceipt> {
    await this.lookUp([name]);
    return this.submit(name, { type: "feedback", ids, labels });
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
      labelLag: follower.covered.map((offset, partition) => Math.max(0, (watch.labelEnds[partition] ?? 0) - offset)),
      eventLag: watch.eventLags,
      training: follower.covered.map((_, partition) => Number(trainers.assigned.includes(partition))),
    };
  }

  /** A replica without Kafka still predicts, so a balancer must not drop it. */
  problem(): undefined {
    return undefined;
  }

  async close(): Promise<void> {
    this.stop.abort();
    await Promise.all([...this.jobs, this.trainers.stop()]);
    this.appender.close();
    this.replicas.dispose();
  }

  /** Another replica may just have created those that are unknown. Resolves to false if that cannot be ruled out. */
  private async lookUp(names: string[]): Promise<boolean> {
    const unknown = names.filter((name) => !this.follower.all.has(name));
    for (const home of new Set(unknown.map((name) => homeOf(name, this.site.topics.labels)))) {
      const end = await this.watch.snapshotEnd(home);
      if (end === undefined || !(await this.follower.reads(home, end, WAIT_MILLISECONDS.status))) return false;
    }
    return true;
  }

  /** Whether, in time, the snapshots cover all that any replica or producer has written to the model's log. */
  private async coverLog(name: string): Promise<boolean> {
    const end = await this.watch.labelEnd(homeOf(name, this.site.topics.labels));
    return end !== undefined && this.follower.covers(name, end, WAIT_MILLISECONDS.status);
  }

  private checkRoomFor(name: string): void {
    const { maxModels } = this.options;
    const { all } = this.follower;
    if (all.size >= maxModels && !all.has(name)) {
      throw new ServiceError("conflict", `the server has its limit of ${maxModels} models`);
    }
  }

  /** Resolves to whether it created a model, once this replica has the result. */
  private async administer(name: string, order: Order): Promise<boolean> {
    const { administration } = WAIT_MILLISECONDS;
    const { created = false, published } = (await this.labels.ask(name, order, administration)) ?? {};
    if (published !== undefined && (await this.follower.covers(name, published, administration))) return created;
    throw new ServiceError(
      "unavailable",
      "Kafka has this, but no trainer has confirmed it yet; it may still take effect",
    );
  }

  private async submit(name: string, order: Order & { type: "learn" | "feedback" }): Promise<FeedbackReceipt> {
    const { labels, ids = [] } = order;
    const { classes, counters } = this.replicas.recent(name);
    classes.check(labels);
    const outcome = await this.labels.ask(name, order, WAIT_MILLISECONDS.receipt);
    const [duplicates, unknown] = [outcome?.duplicates, outcome?.unknown].map((places = []) =>
      places.map((at) => ids[at]),
    );
    const accepted = labels.length - duplicates.length - unknown.length;
    counters.acceptedLabels += accepted;
    if (outcome === undefined) return { accepted, duplicates, unknown, pending: true };
    // So that on a quiet server the caller's next prediction reflects its labels.
    if (outcome.published !== undefined) await this.follower.covers(name, outcome.published, WAIT_MILLISECONDS.receipt);
    return { accepted, duplicates, unknown };
  }
}
