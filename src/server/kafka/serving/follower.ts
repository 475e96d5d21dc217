import { EventEmitter } from "node:events";
import type { Kafka } from "kafkajs";
import { within } from "../broker/deadlines.js";
import { Reader } from "../broker/reader.js";
import { homeOf, partitionsOf, type Topic } from "../broker/topics.js";
import { type Progress, type Published, positionOf, SnapshotView } from "../formats/snapshots.js";

/** The latest snapshot of every model. It outlives any connection, so that a replica predicts without a broker. */
export class Follower {
  readonly advances = new EventEmitter().setMaxListeners(0);
  private readonly views: SnapshotView[];
  private readonly positions: number[];
  private models = new Map<string, Published>();

  constructor(private readonly snapshots: Topic) {
    this.views = partitionsOf(snapshots).map(() => new SnapshotView(snapshots));
    this.positions = this.views.map(() => 0);
  }

  get all(): ReadonlyMap<string, Published> {
    return this.models;
  }

  /** For each partition of the labels topic, what its snapshots cover. */
  get covered(): Progress[] {
    return this.views.map(({ progress }) => progress);
  }

  coveredOf(model: string): Progress {
    return this.views[homeOf(model, this.snapshots)].progress;
  }

  /** Reads what is committed now. */
  async catchUp(kafka: Kafka): Promise<void> {
    const reader = await Reader.open(kafka, [this.snapshots]);
    for (const [partition, view] of this.views.entries()) {
      const end = await reader.edge(this.snapshots, partition, "end");
      let at = await reader.edge(this.snapshots, partition, "start");
      while (at < end) {
        const { messages, next } = await reader.fetch(this.snapshots, partition, at);
        for (const message of messages) view.take(message);
        at = next;
      }
      this.positions[partition] = at;
    }
    this.gather();
  }

  async follow(kafka: Kafka, stop: AbortSignal): Promise<void> {
    const reader = await Reader.open(kafka, [this.snapshots]);
    await reader.follow(this.snapshots, this.positions, stop, ({ partition, messages }) => {
      for (const message of messages) this.views[partition].take(message);
      this.gather();
    });
  }

  /** Whether, in time, the model's snapshot covers its log up to `position`. */
  covers(model: string, position: number, milliseconds: number): Promise<boolean> {
    return this.until(() => positionOf(this.coveredOf(model)) >= position, milliseconds);
  }

  /** Whether, in time, it has read a partition of the snapshots topic up to `offset`. */
  reads(partition: number, offset: number, milliseconds: number): Promise<boolean> {
    return this.until(() => this.positions[partition] >= offset, milliseconds);
  }

  private gather(): void {
    this.models = new Map(this.views.flatMap(({ models }) => [...models]));
    this.advances.emit("advance");
  }

  private async until(isMet: () => boolean, milliseconds: number): Promise<boolean> {
    let check!: () => void;
    const met = new Promise<void>((resolve) => {
      check = () => isMet() && resolve();
    });
    this.advances.on("advance", check);
    check();
    await within(milliseconds, met);
    this.advances.off("advance", check);
    return isMet();
  }
}
