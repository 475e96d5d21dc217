import kafkajs, { type Cluster, type IHeaders, type Kafka } from "kafkajs";
import type { Topic } from "./topics.js";

export interface StoredMessage {
  readonly offset: number;
  readonly time: number;
  readonly key: Buffer | null;
  readonly value: Buffer | null;
  readonly headers: IHeaders;
}

export interface Fetched {
  readonly partition: number;
  /** Only committed ones. */
  readonly messages: StoredMessage[];
  /** Where the next fetch starts. */
  readonly next: number;
  /** The end of the partition, open transactions included. */
  readonly end: number;
}

interface RawMessage extends Omit<StoredMessage, "offset" | "time"> {
  readonly offset: string;
  readonly timestamp: string;
  /** Or aborted: see `hideAborted`. */
  readonly isControlRecord: boolean;
}

interface RawPartition {
  readonly partition: number;
  readonly highWatermark: string;
  readonly lastStableOffset: string;
  readonly messages: RawMessage[];
}

const READ_COMMITTED = 1;
const PARTITION_BYTES = 2 * 2 ** 20;
const WAIT_MILLISECONDS = 500;

/**
 * Reads committed messages from given offsets, as Java's `assign` does. A kafkajs consumer reads only as a member of a
 * group, would skip silently past messages that retention has deleted, and cannot tell when it has reached the end.
 */
export class Reader {
  private constructor(private readonly cluster: Cluster) {}

  /** `readUncommitted` moves only the end that `edge` gives. */
  static async open(kafka: Kafka, topics: readonly Topic[], { readUncommitted = false } = {}): Promise<Reader> {
    let cluster!: Cluster;
    // An assigner is the one place where kafkajs hands out its connections. This consumer never runs.
    const capture: typeof kafkajs.PartitionAssigners.roundRobin = (config) => {
      cluster = config.cluster;
      return kafkajs.PartitionAssigners.roundRobin(config);
    };
    kafka.consumer({ groupId: "none", readUncommitted, allowAutoTopicCreation: false, partitionAssigners: [capture] });
    await cluster.connect();
    await cluster.addMultipleTargetTopics(topics.map(({ name }) => name));
    return new Reader(cluster);
  }

  /** The first offset that is still there, or the end of what is committed. */
  async edge({ name }: Topic, partition: number, which: "start" | "end"): Promise<number> {
    const asked = { topic: name, partitions: [{ partition }], fromBeginning: which === "start" };
    const [{ partitions }] = await this.cluster.fetchTopicsOffset([asked]).catch(async () => {
      // kafkajs would go on asking a broker that is no longer the leader.
      await this.cluster.refreshMetadata();
      return this.cluster.fetchTopicsOffset([asked]);
    });
    return Number(partitions[0].offset);
  }

  /** The topic, with any partitions that were added since the start. */
  async current(topic: Topic): Promise<Topic> {
    await this.cluster.refreshMetadata();
    return { ...topic, partitions: this.cluster.findTopicPartitionMetadata(topic.name).length };
  }

  async fetch(topic: Topic, partition: number, from: number, wait = WAIT_MILLISECONDS): Promise<Fetched> {
    const [[leader]] = this.byLeader(topic, [partition]);
    for (;;) {
      // A broker that enforces a quota answers with nothing.
      const [fetched] = await this.fetchFrom(leader, topic, [[partition, from]], wait);
      if (fetched !== undefined) return fetched;
    }
  }

  /** It waits for any transaction that is open at the call to end. */
  async *readAll(topic: Topic, partition: number): AsyncGenerator<StoredMessage> {
    let fetched = await this.fetch(topic, partition, await this.edge(topic, partition, "start"), 0);
    const { end } = fetched;
    for (; ; fetched = await this.fetch(topic, partition, fetched.next)) {
      yield* fetched.messages;
      if (fetched.next >= end) return;
    }
  }

  /** Moves each partition's position on as `take` is given its messages, until `stop` or a failure. */
  async follow(topic: Topic, positions: number[], stop: AbortSignal, take: (fetched: Fetched) => void): Promise<void> {
    for (const partition of positions.keys()) {
      positions[partition] = Math.max(positions[partition], await this.edge(topic, partition, "start"));
    }
    let hasFailed = false;
    const followLeader = async ([leader, partitions]: [string, number[]]): Promise<void> => {
      while (!stop.aborted) {
        const from = partitions.map((partition): [number, number] => [partition, positions[partition]]);
        const all = await this.fetchFrom(leader, topic, from, WAIT_MILLISECONDS);
        // A successor has the positions now.
        if (hasFailed) return;
        for (const fetched of all.filter(({ partition, next }) => next > positions[partition])) {
          const before = positions[fetched.partition];
          positions[fetched.partition] = fetched.next;
          try {
            take(fetched);
          } catch (error) {
            positions[fetched.partition] = before;
            throw error;
          }
        }
      }
    };
    await Promise.all(this.byLeader(topic, [...positions.keys()]).map(followLeader)).finally(() => {
      hasFailed = true;
    });
  }

  private byLeader({ name }: Topic, partitions: number[]): [leader: string, partitions: number[]][] {
    return Object.entries(this.cluster.findLeaderForPartitions(name, partitions));
  }

  private async fetchFrom(
    leader: string,
    topic: Topic,
    from: [partition: number, offset: number][],
    maxWaitTime: number,
  ): Promise<Fetched[]> {
    const broker = await this.cluster.findBroker({ nodeId: leader });
    const partitions = from.map(([partition, at]) => ({ partition, fetchOffset: `${at}`, maxBytes: PARTITION_BYTES }));
    const { responses }: { responses: { partitions: RawPartition[] }[] } = await broker.fetch({
      isolationLevel: READ_COMMITTED,
      maxWaitTime,
      topics: [{ topic: topic.name, partitions }],
    });
    const starts = new Map(from);
    const answers = responses.flatMap((response) => response.partitions);
    // Only the first partition that has data is sure to get some; the rest may have been cut off by size.
    const served = answers.find((raw) => Number(raw.lastStableOffset) > (starts.get(raw.partition) as number));
    return answers.map((raw) => {
      const start = starts.get(raw.partition) as number;
      const last = Number(raw.messages.at(-1)?.offset ?? -1);
      // If it got nothing new, compaction has emptied that offset. On another topic, slow storage may have timed out.
      const next = Math.max(last + 1, raw === served && topic.isCompacted ? start + 1 : start);
      return { partition: raw.partition, messages: committedIn(raw, start), next, end: Number(raw.highWatermark) };
    });
  }
}

function committedIn({ messages }: RawPartition, start: number): StoredMessage[] {
  return messages
    .filter(({ offset, isControlRecord }) => !isControlRecord && Number(offset) >= start)
    .map(({ offset, timestamp, key, value, headers }) => ({
      offset: Number(offset),
      time: Number(timestamp),
      key,
      value,
      headers,
    }));
}
