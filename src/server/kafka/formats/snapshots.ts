import * as v from "valibot";
import type { Dialect } from "../../../events/ledger/transfer.js";
import { isRecord } from "../../../features/type-guards.js";
import type { StoredMessage } from "../broker/reader.js";
import { type Outgoing, splitToFit } from "../broker/sending.js";
import type { Topic } from "../broker/topics.js";
import { feedbackSettings, upload } from "./messages.js";
import { parseMessage, toJson } from "./parse.js";

// The snapshots topic. One transaction writes the changed models' parts and manifests, and last the checkpoint.

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const range = v.pipe(v.tuple([count, count]), v.readonly());

const MANIFEST_VERSION = 2;

/** A message's position in the log is the offset after it, plus the checkpoint's `base`. */
const manifest = v.object({
  modelVersion: count,
  since: count,
  parts: count,
  feedback: feedbackSettings,
  /** As in its status. A replica's copy leaves out the labelled events that are not learned yet. */
  pending: v.optional(count),
  isDecided: v.optional(v.boolean()),
  queues: v.optional(v.partial(v.object({ waiting: range, labelled: range, settled: range, former: range }))),
  dialect: v.optional(v.custom<Dialect>(isRecord)),
  versions: v.optional(v.array(v.object({ version: count, time: v.number(), learned: count, upload })), []),
  /** In version 1, the numbers of its parts in the ids topic: the first, and one past the last. */
  ids: v.optional(v.object({ remembered: range, learned: range })),
  gauges: v.object({
    remembered: count,
    expiredRows: count,
    evictedRows: count,
    bytes: count,
    driftEvents: count,
    precision: v.optional(v.number()),
    recall: v.optional(v.number()),
  }),
});

const checkpoint = v.object({
  offset: count,
  base: v.optional(count, 0),
  gaps: v.optional(count, 0),
  last: v.optional(v.object({ offset: count, time: v.number() })),
  newest: v.optional(v.number()),
  partitions: count,
  models: v.array(v.string()),
});

/** How far a checkpoint has come in its partition of the labels topic. */
export interface Progress {
  /** Every message before this one is in its models. */
  readonly offset: number;
  /** Added to offsets, so that positions go on growing when the topic is replaced. */
  readonly base: number;
  /** How often a trainer has found messages missing. */
  readonly gaps: number;
  /** The last message that it covers, by which to know the topic again. */
  readonly last?: { readonly offset: number; readonly time: number };
  /** The latest time of any message that it covers. */
  readonly newest: number;
}

export const NO_PROGRESS: Progress = { offset: 0, base: 0, gaps: 0, newest: 0 };

export const positionOf = ({ base, offset }: Progress): number => base + offset;

/** The `base` of a topic that replaces the one which this covers. */
export const nextBase = (progress: Progress): number => positionOf(progress) + 1;

export type Manifest = v.InferOutput<typeof manifest>;

export interface Published {
  readonly manifest: Manifest;
  /** Together, a full save. */
  readonly parts: readonly Buffer[];
}

const CHECKPOINT_KEY = "checkpoint";
const manifestKey = (name: string): string => `model/${name}`;
const partKey = (name: string, part: number): string => `model/${name}/${part}`;

export function checkpointMessage(contents: v.InferOutput<typeof checkpoint>): Outgoing {
  return { key: CHECKPOINT_KEY, value: toJson(contents) };
}

export function manifestMessage(name: string, contents: Manifest | null): Outgoing {
  return { key: manifestKey(name), value: contents && toJson({ version: MANIFEST_VERSION, ...contents }) };
}

export function partMessages(name: string, modelVersion: number, save: Uint8Array, topic: Topic): Outgoing[] {
  const headers = { modelVersion: `${modelVersion}` };
  return splitToFit(save, topic).map((value, part) => ({ key: partKey(name, part), value, headers }));
}

export function partDeletions(name: string, from: number, to: number): Outgoing[] {
  return Array.from({ length: Math.max(0, to - from) }, (_, at) => ({ key: partKey(name, from + at), value: null }));
}

/** One partition of the topic, as of the last whole checkpoint that it has been given. */
export class SnapshotView {
  progress = NO_PROGRESS;
  models: ReadonlyMap<string, Published> = new Map();
  /** False after a checkpoint whose parts compaction has replaced. Their successors, and another checkpoint, follow. */
  isWhole = true;
  private readonly latest = new Map<string, { value: Buffer; modelVersion: number }>();

  constructor(private readonly topic: Topic) {}

  take({ key, value, headers, time }: StoredMessage): void {
    const name = String(key);
    if (name === CHECKPOINT_KEY) this.advance(this.parse(checkpoint, value), time);
    else if (value === null) this.latest.delete(name);
    // A copy, since a view would keep all of its fetch in memory.
    else this.latest.set(name, { value: Buffer.from(value), modelVersion: Number(headers.modelVersion?.toString()) });
  }

  private advance({ partitions, models, ...progress }: v.InferOutput<typeof checkpoint>, written: number): void {
    if (partitions !== this.topic.partitions) {
      throw new Error(`${this.topic.name} was written with ${partitions} partitions, and their number cannot change`);
    }
    const found = models.map((name) => [name, this.assemble(name)] as const);
    this.isWhole = found.every(([, published]) => published !== undefined);
    if (!this.isWhole) return;
    // Earlier releases did not store `newest`.
    this.progress = { ...progress, newest: progress.newest ?? written };
    this.models = new Map(found as [string, Published][]);
  }

  private assemble(name: string): Published | undefined {
    const stored = this.latest.get(manifestKey(name));
    if (stored === undefined) return undefined;
    const own = this.parse(manifest, stored.value, MANIFEST_VERSION);
    const parts: Buffer[] = [];
    while (parts.length < own.parts) {
      const part = this.latest.get(partKey(name, parts.length));
      if (part?.modelVersion !== own.modelVersion) return undefined;
      parts.push(part.value);
    }
    return { manifest: own, parts };
  }

  private parse<Schema extends v.GenericSchema>(
    schema: Schema,
    value: Buffer | null,
    latest?: number,
  ): v.InferOutput<Schema> {
    try {
      return parseMessage(schema, value, latest);
    } catch (error) {
      throw new Error(`${this.topic.name} cannot be read: ${(error as Error).message}`);
    }
  }
}
