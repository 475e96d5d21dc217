import { Classifier } from "../../../model/classifier.js";
import {
  checkDeclared,
  checkDefaultLabel,
  checkInstallable,
  checkRecreation,
  createEmpty,
} from "../../engine/model-options.js";
import { DEFAULT_FEEDBACK, SERVER_LIMITS } from "../../limits.js";
import { type FeedbackSettings, noSuchModel, ServiceError } from "../../service.js";
import type { Reader } from "../broker/reader.js";
import type { Topics } from "../broker/topics.js";
import type { Command, Outcome } from "../formats/messages.js";
import { invalid } from "../formats/parse.js";
import { checkpointMessage, SnapshotView } from "../formats/snapshots.js";
import { type Changes, LoggedModel } from "./logged-model.js";

/** A command with its upload fetched. */
export type Ready = Exclude<Command, { type: "large" | "install" }> | { type: "install"; save: Buffer };

/** The models of one partition of the labels topic, and what has changed since their last checkpoint. */
export class PartitionModels {
  /** The offset that the last checkpoint covers. */
  storedOffset = 0;
  private readonly models = new Map<string, LoggedModel>();
  private readonly touched = new Set<LoggedModel>();
  private readonly deleted: Changes[] = [];

  constructor(private readonly topics: Topics) {}

  /** Earlier trainers must be fenced first, so that no checkpoint can follow the one that this reads. */
  async restore(reader: Pick<Reader, "readAll">, partition: number): Promise<void> {
    const { snapshots, ids } = this.topics;
    const view = new SnapshotView(snapshots);
    for await (const message of reader.readAll(snapshots, partition)) view.take(message);
    if (!view.isWhole) throw new Error(`${snapshots.name} lacks part of a model in partition ${partition}`);
    const pages = new Map<string, Buffer>();
    for await (const { key, value } of reader.readAll(ids, partition)) {
      if (value === null) pages.delete(String(key));
      else pages.set(String(key), value);
    }
    for (const [name, published] of view.models) this.models.set(name, LoggedModel.restore(name, published, pages));
    this.storedOffset = view.offset;
  }

  /** `version` is the offset after the command's. A refusal is a `ServiceError` or a `RowError`. */
  apply(name: string, command: Ready, version: number, time: number): Outcome {
    if (command.type === "create") return this.create(name, command.options, command.feedback, version);
    if (command.type === "install") return this.install(name, command.save, version);
    const model = this.models.get(name);
    if (model === undefined) throw noSuchModel(name);
    this.touched.add(model);
    if (command.type === "learn") return model.learn(command.rows, command.labels, command.ids, version);
    if (command.type === "feedback") return model.feedback(command.ids, command.labels, version);
    if (command.type === "remember") model.remember(command.ids, command.rows, command.predicted, time);
    else if (command.type === "expire") model.expire(command.time, version);
    else this.remove(name, model);
    return {};
  }

  withExpiredRows(time: number): string[] {
    return [...this.models].flatMap(([name, model]) => (model.expiredIds(time, 1).length > 0 ? [name] : []));
  }

  /** The messages of a checkpoint at `offset`. If they cannot be written, all of this must be restored anew. */
  checkpoint(offset: number): Changes {
    // Deletions go first, since a new model may have the name of a deleted one.
    const all = [...this.deleted.splice(0), ...[...this.touched].map((model) => model.changes(this.topics))];
    this.touched.clear();
    this.storedOffset = offset;
    const last = checkpointMessage({
      offset,
      partitions: this.topics.labels.partitions,
      models: [...this.models.keys()],
    });
    return { snapshots: [...all.flatMap(({ snapshots }) => snapshots), last], ids: all.flatMap(({ ids }) => ids) };
  }

  dispose(): void {
    for (const { classifier } of this.models.values()) classifier.dispose();
  }

  private create(
    name: string,
    options: Record<string, unknown>,
    feedback: FeedbackSettings | undefined,
    version: number,
  ): Outcome {
    const empty = createEmpty(options);
    const existing = this.models.get(name);
    checkDeclared(feedback?.defaultLabel, empty.options);
    if (existing === undefined) return this.add(name, Classifier.load(empty.bytes), feedback, version);
    checkRecreation(name, existing.classifier.options, empty.options, { options, feedback });
    checkDeclared(feedback?.defaultLabel, existing.classifier.options);
    existing.settings = feedback ?? existing.settings;
    this.touched.add(existing);
    return { created: false };
  }

  private install(name: string, save: Buffer, version: number): Outcome {
    const existing = this.models.get(name);
    let classifier: Classifier | undefined;
    try {
      classifier = Classifier.load(save);
      const { predictOnly, classes } = classifier.status();
      checkInstallable({ predictOnly, options: classifier.options });
      checkDefaultLabel(existing?.settings.defaultLabel, { options: classifier.options, classes });
    } catch (error) {
      classifier?.dispose();
      throw invalid((error as Error).message);
    }
    if (existing === undefined) return this.add(name, classifier, undefined, version);
    existing.replace(classifier, version);
    this.touched.add(existing);
    return { created: false };
  }

  private add(name: string, classifier: Classifier, feedback: FeedbackSettings | undefined, version: number): Outcome {
    const { partitionModels } = SERVER_LIMITS;
    if (this.models.size >= partitionModels) {
      classifier.dispose();
      throw new ServiceError("conflict", `the model's partition has its limit of ${partitionModels} models`);
    }
    const model = new LoggedModel(name, classifier, feedback ?? DEFAULT_FEEDBACK, version);
    this.models.set(name, model);
    this.touched.add(model);
    return { created: true };
  }

  private remove(name: string, model: LoggedModel): void {
    this.deleted.push(model.deletions());
    this.touched.delete(model);
    this.models.delete(name);
    model.classifier.dispose();
  }
}
