import { setTimeout as sleep } from "node:timers/promises";
import kafkajs, { type Admin, type PartitionMetadata } from "kafkajs";
import type { KafkaSettings } from "../settings.js";
import { causeOf } from "./client.js";

/** Small segments, since a starting process reads all that is not compacted yet. */
const COMPACTED = { "cleanup.policy": "compact", "segment.bytes": String(64 * 2 ** 20) };
const ONE_HOUR = String(3_600_000);

/** What each topic is created with. docs/scaling.md describes them. */
const CONFIGS = {
  labels: {},
  uploads: {},
  snapshots: COMPACTED,
  ids: COMPACTED,
  receipts: { "retention.ms": ONE_HOUR, "segment.ms": ONE_HOUR },
  events: {},
  predictions: {},
  "dead-letters": {},
} satisfies Record<string, Record<string, string>>;

type Role = keyof typeof CONFIGS;
const ROLES = Object.keys(CONFIGS) as Role[];
const SINGLE: readonly Role[] = ["receipts", "dead-letters"];
/** A model has the same partition in each. */
const BESIDE_LABELS: readonly Role[] = ["uploads", "snapshots", "ids"];

/** For a message's key and headers, and its batch's. */
const HEADROOM = 4_096;
const LEAST_MESSAGE_LIMIT = 100_000;
const METADATA_TRIES = 50;
/** The ways in which brokers refuse a topic's settings. */
const REFUSALS = ["POLICY_VIOLATION", "INVALID_CONFIG", "INVALID_REQUEST"];

export interface Topic {
  readonly name: string;
  readonly partitions: number;
  /** The most bytes of values that one batch may carry. */
  readonly maxBytes: number;
  readonly isCompacted: boolean;
}

export type Topics = Readonly<Record<Role, Topic>>;

/** Creates those that are missing, and refuses any that would lose data. */
export async function openTopics(admin: Admin, { prefix, partitions }: KafkaSettings): Promise<Topics> {
  const nameOf = (role: Role): string => `${prefix}.${role}`;
  const existing = new Set(await admin.listTopics());
  const hasLabels = existing.has(nameOf("labels"));
  const ofLabels = hasLabels ? (await describe(admin, nameOf("labels"))).partitions : partitions;
  for (const role of ROLES.filter((each) => !existing.has(nameOf(each)))) {
    const numPartitions = SINGLE.includes(role) ? 1 : BESIDE_LABELS.includes(role) ? ofLabels : partitions;
    await create(admin, nameOf(role), numPartitions, CONFIGS[role]);
  }
  const found = await Promise.all(ROLES.map((role) => describe(admin, nameOf(role))));
  const topics = Object.fromEntries(ROLES.map((role, at) => [role, found[at]])) as Record<Role, Described>;
  for (const role of ROLES) check(role, topics[role], topics.labels);
  return topics;
}

/** Managed services fix or bound the size and age of segments. Ours only save time and space, so they can go. */
async function create(
  admin: Admin,
  topic: string,
  numPartitions: number,
  config: Record<string, string>,
): Promise<void> {
  const all = Object.entries(config).map(([name, value]) => ({ name, value }));
  const needed = all.filter(({ name }) => !name.startsWith("segment."));
  const createWith = (configEntries: typeof all): Promise<boolean> =>
    admin.createTopics({ topics: [{ topic, numPartitions, configEntries }], waitForLeaders: false });
  await createWith(all)
    .catch((error: { errors?: { type?: string }[] }) => {
      if (needed.length < all.length && REFUSALS.includes(error.errors?.[0]?.type ?? "")) return createWith(needed);
      throw error;
    })
    .catch((error: unknown) => {
      throw new Error(`topic ${topic} could not be created: ${causeOf(error)}`);
    });
}

type Described = Topic & { readonly policy: string };

/** A topic that was just created takes a moment to reach every broker. */
async function describe(admin: Admin, name: string, triesLeft = METADATA_TRIES): Promise<Described> {
  try {
    const type = kafkajs.ConfigResourceTypes.TOPIC;
    const { resources } = await admin.describeConfigs({ resources: [{ type, name }], includeSynonyms: false });
    const { topics } = await admin.fetchTopicMetadata({ topics: [name] });
    const config = new Map(resources[0].configEntries.map((entry) => [entry.configName, entry.configValue]));
    const maxBytes = Math.min(Number(config.get("max.message.bytes")), 2 ** 20) - HEADROOM;
    const policy = config.get("cleanup.policy") ?? "";
    return { name, partitions: topics[0].partitions.length, maxBytes, policy, isCompacted: policy.includes("compact") };
  } catch (error) {
    if (triesLeft === 0 || (error as { type?: string }).type !== "UNKNOWN_TOPIC_OR_PARTITION") throw error;
    await sleep(100);
    return describe(admin, name, triesLeft - 1);
  }
}

function check(role: Role, { name, partitions, maxBytes, policy }: Described, labels: Topic): void {
  const needed = CONFIGS[role] === COMPACTED ? "compact" : "delete";
  const isUsers = role === "events" || role === "predictions";
  if (!isUsers && policy !== needed) throw new Error(`topic ${name} needs cleanup.policy=${needed}, not ${policy}`);
  if (BESIDE_LABELS.includes(role) && partitions !== labels.partitions) {
    throw new Error(`topic ${name} has ${partitions} partitions, and needs the ${labels.partitions} of ${labels.name}`);
  }
  if (maxBytes + HEADROOM < LEAST_MESSAGE_LIMIT) {
    throw new Error(`topic ${name} needs a max.message.bytes of at least ${LEAST_MESSAGE_LIMIT}`);
  }
}

export function partitionsOf({ partitions }: Topic): number[] {
  return Array.from({ length: partitions }, (_, partition) => partition);
}

const murmur2 = kafkajs.Partitioners.DefaultPartitioner();

/** The partition of a model's messages: where Java's client puts that key. */
export function homeOf(model: string, { name, partitions }: Topic): number {
  const partitionMetadata = new Array<PartitionMetadata>(partitions);
  return murmur2({ topic: name, partitionMetadata, message: { key: model, value: null } });
}
