import type { Admin, Kafka } from "kafkajs";
import { causeOf } from "../broker/client.js";
import { answeredWithin } from "../broker/deadlines.js";
import { groupOf } from "../broker/group.js";
import { type JobContext, pause } from "../broker/keep-running.js";
import { Reader } from "../broker/reader.js";
import { partitionsOf, type Topic } from "../broker/topics.js";

const EVERY_MILLISECONDS = 1_000;
const ANSWER_MILLISECONDS = 5_000;

/** Knows whether the brokers answer, and where the topics end. */
export class Watch {
  /** The start has just reached them. */
  isReachable = true;
  /** By partition, as last seen. */
  labelEnds: number[] = [];
  eventLags: number[] = [];
  private trouble: string | undefined;
  private connection: { labels: Reader; snapshots: Reader } | undefined;

  constructor(private readonly context: JobContext) {}

  async run(kafka: Kafka, stop: AbortSignal): Promise<void> {
    try {
      const admin = kafka.admin();
      await answered(admin.connect());
      // An acknowledged label may lie behind another producer's open transaction.
      const labels = await answered(
        Reader.open(kafka, [this.context.topics.labels, this.context.topics.events], { readUncommitted: true }),
      );
      this.connection = { labels, snapshots: await answered(Reader.open(kafka, [this.context.topics.snapshots])) };
      while (!stop.aborted) {
        await answered(admin.describeCluster());
        this.setReachable(true);
        // One partition without a leader fails this, and is no reason to refuse every model's labels.
        this.noteTrouble(await answered(this.measure(admin, labels)).then(() => undefined, causeOf));
        await pause(EVERY_MILLISECONDS, stop);
      }
    } finally {
      this.connection = undefined;
      if (!stop.aborted) this.setReachable(false);
    }
  }

  /** The end of a partition of the labels topic, if a broker tells it. */
  labelEnd(partition: number): Promise<number | undefined> {
    return quietly(this.connection?.labels.edge(this.context.topics.labels, partition, "end"));
  }

  /** Likewise, of what is committed in the snapshots topic. */
  snapshotEnd(partition: number): Promise<number | undefined> {
    return quietly(this.connection?.snapshots.edge(this.context.topics.snapshots, partition, "end"));
  }

  private setReachable(isReachable: boolean): void {
    if (isReachable === this.isReachable) return;
    this.isReachable = isReachable;
    if (isReachable) this.context.log("info", "Kafka is back");
    else this.context.log("error", "Kafka is away; predicting from the last snapshots, and refusing labels");
  }

  private async measure(admin: Admin, reader: Reader): Promise<void> {
    const { topics, settings } = this.context;
    const edges = (topic: Topic, which: "start" | "end"): Promise<number[]> =>
      Promise.all(partitionsOf(topic).map((partition) => reader.edge(topic, partition, which)));
    const [labels, events] = await Promise.all([reader.current(topics.labels), reader.current(topics.events)]);
    this.labelEnds = await edges(topics.labels, "end");
    const groups = await admin.fetchOffsets({ groupId: groupOf(settings, "scorers") });
    const scored = groups.find(({ topic }) => topic === events.name)?.partitions ?? [];
    const committed = new Map(scored.map(({ partition, offset }) => [partition, Number(offset)]));
    const [starts, ends] = await Promise.all([edges(events, "start"), edges(events, "end")]);
    this.eventLags = ends.map((end, at) => Math.max(0, end - Math.max(starts[at], committed.get(at) ?? 0)));
    if (labels.partitions !== topics.labels.partitions) {
      throw new Error(`${labels.name} has been given more partitions, and labels in those are not learned`);
    }
  }

  /** Once for each cause in a row. */
  private noteTrouble(cause: string | undefined): void {
    if (cause !== undefined && cause !== this.trouble) this.context.log("warn", "the lags may be wrong", { cause });
    this.trouble = cause;
  }
}

function answered<Result>(asked: Promise<Result>): Promise<Result> {
  return answeredWithin(ANSWER_MILLISECONDS, asked);
}

async function quietly<Result>(asked: Promise<Result> | undefined): Promise<Result | undefined> {
  return asked && answered(asked).catch(() => undefined);
}
