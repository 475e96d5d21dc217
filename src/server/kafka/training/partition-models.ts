import type { Command, Outcome } from "../../engine/commands.js";
import { SERVER_LIMITS } from "../../limits.js";
import { noSuchModel, ServiceError } from "../../service.js";
import type { Reader } from "../broker/reader.js";
import type { Topics } from "../broker/topics.js";
import type { Upload } from "../formats/messages.js";
import { checkpointMessage, NO_PROGRESS, type Progress, SnapshotView } from "../formats/snapshots.js";
import { type Changes, StoredModel } from "./stored-model.js";

/** A message of the labels topic, with its upload fetched. */
export type Ready = Command | { readonly type: "delete" };

/** The models of one partition of the labels topic, and what has changed since their last checkpoint. */
export class PartitionModels {
  /** That of the last checkpoint. */
  stored = NO_PROGRESS;
  private readonly models = new Map<string, StoredModel>();
  private readonly pages = new Map<string, Buffer>();
  private readonly touched = new Set<StoredModel>();
  private readonly deleted: Changes[] = [];

  constructor(private readonly topics: Topics) {}

  /** Earlier trainers must be fenced first, so that no checkpoint can follow the one that this reads. */
  async restore(reader: Pick<Reader, "readAll">, partition: number): Promise<void> {
    const { snapshots, ids } = this.topics;
    const view = new SnapshotView(snapshots);
    for await (const message of reader.readAll(snapshots, partition)) view.take(message);
    if (!view.isWhole) throw new Error(`${snapshots.name} lacks part of a model in partition ${partition}`);
    for await (const { key, value } of reader.readAll(ids, partition)) {
      if (value === null) this.pages.delete(String(key));
      // A copy, since a view would keep all of its fetch in memory.
      else this.pages.set(String(key), Buffer.from(value));
    }
    for (const [name, published] of view.models)
      this.models.set(name, new StoredModel(name, this.pages).restore(published));
    this.stored = view.progress;
  }

  /** Why each model that cannot be loaded takes nothing but a replacement. */
  get failures(): string[] {
    return [...this.models.values()].flatMap(({ model }) => model.failure ?? []);
  }

  /** A refusal is a `ServiceError` or a `RowError`. */
  apply(name: string, command: Ready, position: number, time: number): Outcome {
    const held = this.models.get(name);
    if (command.type === "delete") return this.remove(name, held);
    const { partitionModels } = SERVER_LIMITS;
    if (held === undefined && this.models.size >= partitionModels && ["create", "install"].includes(command.type)) {
      throw new ServiceError("conflict", `the model's partition has its limit of ${partitionModels} models`);
    }
    const stored = held ?? new StoredModel(name, this.pages);
    const outcome = stored.model.apply(command, position, time);
    this.models.set(name, stored);
    this.touched.add(stored);
    return outcome;
  }

  withExpiredRows(time: number): string[] {
    return [...this.models].flatMap(([name, { model }]) => (model.nextExpiry <= time ? [name] : []));
  }

  async uploadVersions(upload: (model: string, bytes: Uint8Array) => Promise<Upload>): Promise<void> {
    for (const stored of this.touched) await stored.uploadVersions(upload);
  }

  /** The messages of a checkpoint. If they cannot be written, all of this must be restored anew. */
  checkpoint(progress: Progress): Changes {
    // Deletions go first, since a new model may have the name of a deleted one.
    const all = [...this.deleted.splice(0), ...[...this.touched].map((model) => model.changes(this.topics))];
    this.touched.clear();
    this.stored = progress;
    const last = checkpointMessage({
      ...progress,
      partitions: this.topics.labels.partitions,
      models: [...this.models.keys()],
    });
    return { snapshots: [...all.flatMap(({ snapshots }) => snapshots), last], ids: all.flatMap(({ ids }) => ids) };
  }

  dispose(): void {
    for (const { model } of this.models.values()) model.dispose();
  }

  private remove(name: string, stored: StoredModel | undefined): Outcome {
    if (stored === undefined) throw noSuchModel(name);
    this.deleted.push(stored.deletions());
    this.touched.delete(stored);
    this.models.delete(name);
    stored.model.dispose();
    return {};
  }
}
