import { LoggedModel } from "../../engine/logged-model.js";
import { QUEUES, type QueueName } from "../../engine/manifest.js";
import type { PageChange } from "../../engine/paged-queue.js";
import type { Outgoing } from "../broker/sending.js";
import type { Topics } from "../broker/topics.js";
import { readIds1 } from "../formats/ids-1.js";
import type { Upload } from "../formats/messages.js";
import { manifestMessage, type Published, partDeletions, partMessages } from "../formats/snapshots.js";

/** What a checkpoint writes, by topic. */
export interface Changes {
  readonly snapshots: Outgoing[];
  readonly ids: Outgoing[];
}

/** A model, and what the topics hold of it. */
export class StoredModel {
  readonly model: LoggedModel;
  private stored = { modelVersion: -1, parts: 0 };
  private uploads = new Map<number, Upload>();
  private outdatedIds: Outgoing[] = [];

  /** `pages` is its partition of the ids topic, by key, which cannot be read at random. */
  constructor(
    private readonly name: string,
    private readonly pages: Map<string, Buffer>,
  ) {
    this.model = new LoggedModel(name, (queue, page) => {
      const bytes = pages.get(this.keyOf(queue, page));
      if (bytes === undefined) throw new Error(`the ids topic lacks ${this.keyOf(queue, page)}`);
      return bytes;
    });
  }

  restore({ manifest, parts }: Published): this {
    const { modelVersion, versions, ids } = manifest;
    this.model.open(manifest, Buffer.concat(parts));
    this.stored = { modelVersion, parts: parts.length };
    this.uploads = new Map(versions.map(({ version, upload }) => [version, upload]));
    if (ids === undefined || this.model.failure !== undefined) return this;
    const { command, deletions } = readIds1(this.name, ids, this.pages);
    this.model.apply(command, modelVersion, 0);
    for (const { key } of deletions) this.pages.delete(key as string);
    this.outdatedIds = deletions;
    // Its save has no clock, without which the rows' ages would mean nothing.
    this.stored.modelVersion = -1;
    return this;
  }

  /** To be called before `changes`. Every replica reads every snapshot, so versions go in the uploads topic. */
  async uploadVersions(upload: (model: string, bytes: Uint8Array) => Promise<Upload>): Promise<void> {
    for (const [version, save] of this.model.versions.unsaved) this.uploads.set(version, await upload(this.name, save));
  }

  /** It takes them to be written. */
  changes(topics: Topics): Changes {
    const { name, model } = this;
    const { modelVersion } = model;
    const snapshots: Outgoing[] = [];
    if (this.stored.modelVersion !== modelVersion) {
      const parts = partMessages(name, modelVersion, model.machine.save(false), topics.snapshots);
      snapshots.push(...parts, ...partDeletions(name, parts.length, this.stored.parts));
      this.stored = { modelVersion, parts: parts.length };
    }
    const ids = this.writePages((queue) => model.queues[queue].changes());
    const versions = model.versions.list.map((each) => ({ ...each, upload: this.uploads.get(each.version) as Upload }));
    this.uploads = new Map(versions.map(({ version, upload }) => [version, upload]));
    const { pending } = model.machine.status();
    snapshots.push(manifestMessage(name, { ...model.manifest(), pending, parts: this.stored.parts, versions }));
    model.markSaved();
    return { snapshots, ids };
  }

  /** What removes all that it has stored. */
  deletions(): Changes {
    return {
      snapshots: [...partDeletions(this.name, 0, this.stored.parts), manifestMessage(this.name, null)],
      ids: this.writePages((queue) => this.model.queues[queue].deletions()),
    };
  }

  private writePages(changesOf: (queue: QueueName) => PageChange[]): Outgoing[] {
    const messages = QUEUES.flatMap((queue) =>
      changesOf(queue).map(([page, value]) => ({ key: this.keyOf(queue, page), value })),
    );
    for (const { key, value } of messages) {
      if (value === null) this.pages.delete(key);
      else this.pages.set(key, value);
    }
    return [...this.outdatedIds.splice(0), ...messages];
  }

  private keyOf(queue: QueueName, page: number): string {
    return `${this.name}/${queue}/${page}`;
  }
}
