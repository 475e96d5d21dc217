import { randomUUID } from "node:crypto";
import { open, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { WriteBacklogs } from "../engine/backlog.js";
import type { Command, Outcome } from "../engine/commands.js";
import { Engine, type Labelling } from "../engine/engine.js";
import type { Replica } from "../engine/replica.js";
import { TimeBudget } from "../engine/time-budget.js";
import {
  type ModelGauges,
  type ModelStatus,
  type ModelVersion,
  noSuchModel,
  type Receipt,
  type Service,
  ServiceError,
} from "../service.js";
import { BACKUP_PREFIX, claimDirectory, type Directory } from "./directory.js";
import { migrateFormat1 } from "./format-1.js";
import { LearnerThread } from "./learner-thread.js";
import { LocalModel, type Shared } from "./local-model.js";
import { Store } from "./store.js";
import type { LocalOutcome } from "./trainer.js";
import type { Unread } from "./unread.js";

export interface LocalOptions {
  readonly dir: string;
  readonly maxModels: number;
  readonly threads: number;
  warn(message: string): void;
  /** A learning thread has died. Every acknowledged label is on disk, so the cure is a restart. */
  fatal(error: Error): void;
}

const TICK_MILLISECONDS = 50;
/** While writes fail, expiry is tried only this often. */
const RETRY_TICKS = 40;

/** Resolves once every model in the directory has learned all of its log. */
export async function openLocalService(options: LocalOptions): Promise<Service> {
  const directory = await claimDirectory(options.dir);
  let service: LocalService | undefined;
  try {
    service = new LocalService(directory, options);
    await service.start();
    return service;
  } catch (error) {
    await (service?.close() ?? directory.release());
    throw error;
  }
}

/** The models of one directory. Commands go to disk and then to the learning threads; predictions stay on this one. */
class LocalService extends Engine implements Service {
  private readonly shared: Shared;
  private readonly models = new Map<string, LocalModel>();
  private readonly threads: LearnerThread[] = [];
  private nextUid = 1;
  /** Models are added and removed one at a time. */
  private administration: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private ticks = 0;

  constructor(
    private readonly directory: Directory,
    private readonly options: LocalOptions,
  ) {
    super(options.maxModels);
    const store = new Store(directory.databasePath);
    this.shared = { store, writing: new WriteBacklogs("the disk"), budget: new TimeBudget() };
  }

  async start(): Promise<void> {
    migrateFormat1(this.shared.store);
    const opening = [...this.shared.store.names.getRange()].map(async ({ key: uid, value: name }) => {
      this.nextUid = uid + 1;
      const model = new LocalModel(uid, name, this.quietestThread(), this.shared);
      if (name !== "") await model.open();
      // A crash may have come before its first command was written, or after that was refused.
      if (name === "" || model.progress.modelVersion < 0) await model.end("drop");
      else this.models.set(name, model);
    });
    await Promise.all(opening);
    this.timer = setInterval(() => this.tick(), TICK_MILLISECONDS);
  }

  list(): string[] {
    return [...this.models.keys()].sort();
  }

  remove(name: string): Promise<void> {
    return this.inTurn(async () => {
      const { store } = this.shared;
      const model = this.model(name);
      await store.written(store.names.put(model.uid, ""));
      this.models.delete(name);
      await model.end("drop");
    });
  }

  async learnUnread(name: string, save: Uint8Array, maxBatch: number): Promise<Receipt | undefined> {
    const model = this.models.get(name);
    if (!model?.rowsPerByte) return undefined;
    this.flush(name);
    const rows = Math.ceil(model.rowsPerByte * save.length);
    const { receipt } = await this.label(model, { type: "unread", save, maxBatch }, rows).catch(
      (error: Error): LocalOutcome => {
        if (error instanceof ServiceError && error.failure !== "invalid") throw error;
        return {};
      },
    );
    if (receipt === undefined) return undefined;
    model.rowsPerByte = (receipt.accepted + receipt.duplicates.length) / save.length;
    model.replica.counters.acceptedLabels += receipt.accepted;
    return receipt;
  }

  async status(name: string): Promise<ModelStatus> {
    const model = await this.covering(name);
    const status = await model.thread.call(model.uid, "status");
    await model.freshen(true);
    return status;
  }

  async snapshot(name: string, predictOnly: boolean): Promise<Uint8Array> {
    const { thread, uid } = await this.covering(name);
    return thread.call(uid, "snapshot", predictOnly);
  }

  async versions(name: string): Promise<ModelVersion[]> {
    const { thread, uid } = await this.covering(name);
    return thread.call(uid, "versions");
  }

  /** LMDB copies the database as of one transaction, while writes go on. */
  async backup(): Promise<{ bytes: number; stream: Readable }> {
    const path = join(dirname(this.directory.databasePath), BACKUP_PREFIX + randomUUID());
    try {
      await this.shared.store.root.backup(path, true);
      const file = await open(path);
      return { bytes: (await file.stat()).size, stream: file.createReadStream() };
    } catch (error) {
      throw new ServiceError("storage", `cannot copy the database: ${(error as Error).message}`);
    } finally {
      // The open file outlives its name.
      await rm(path, { force: true });
    }
  }

  gauges(): ModelGauges[] {
    return [...this.models.values()].flatMap((model) => model.gauges());
  }

  problem(): string | undefined {
    const failed = [...this.models.values()].some(({ progress }) => progress.failure !== undefined);
    return this.shared.store.failure ?? (failed ? "a model has stopped learning; see the log" : undefined);
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.flushAll();
    await this.administration;
    await Promise.all([...this.models.values()].map((model) => model.end("close")));
    await Promise.all(this.threads.map((thread) => thread.stop()));
    await this.shared.store.root.close();
    await this.directory.release();
  }

  protected replica(name: string): Replica {
    const model = this.model(name);
    if (model.replica.manifest === undefined) model.checkCanLearn();
    return model.replica;
  }

  protected checkCanRemember(name: string): void {
    this.shared.writing.scored.refuseIfFull();
    this.model(name).scoring.refuseIfFull();
  }

  protected async append(name: string, command: Command): Promise<number | undefined> {
    const model = this.model(name);
    return model.progress.failure === undefined ? model.append(command) : undefined;
  }

  protected ask(name: string, command: Labelling): Promise<Outcome> {
    return this.label(this.model(name), command, command.labels.length);
  }

  protected administer(name: string, command: Command): Promise<Outcome> {
    const change = async (model: LocalModel): Promise<Outcome> => {
      const outcome = await model.ask(command, 0);
      await model.freshen(true);
      return outcome;
    };
    const held = this.models.get(name);
    if (held !== undefined) return change(held);
    if (command.type !== "create" && command.type !== "install") throw noSuchModel(name);
    return this.inTurn(() => (this.models.has(name) ? change(this.model(name)) : this.add(name, change)));
  }

  protected reinstall(name: string, version: number): Promise<Outcome> {
    const { store } = this.shared;
    store.refresh();
    const save = store.versions.get([this.model(name).uid, version]) ?? new Uint8Array(0);
    return this.administer(name, { type: "install", save, undoAfter: version });
  }

  private model(name: string): LocalModel {
    const model = this.models.get(name);
    if (model === undefined) throw noSuchModel(name);
    return model;
  }

  private async label(model: LocalModel, command: Labelling | Unread, rows: number): Promise<LocalOutcome> {
    model.checkCanLearn();
    model.learning.refuseIfFull();
    this.shared.writing.labels.refuseIfFull();
    const outcome = await model.ask(command, rows);
    // So that on a quiet server the caller's next prediction reflects its labels.
    if (model.learning.rows === 0) await model.freshen(false).catch(() => undefined);
    return outcome;
  }

  private async covering(name: string): Promise<LocalModel> {
    const model = this.model(name);
    this.flush(name);
    await model.applyAll();
    return model;
  }

  private inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const done = this.administration.then(task);
    this.administration = done.catch(() => undefined);
    return done;
  }

  private async add(name: string, create: (model: LocalModel) => Promise<Outcome>): Promise<Outcome> {
    this.checkRoomFor(name);
    const { store } = this.shared;
    const model = new LocalModel(this.nextUid++, name, this.quietestThread(), this.shared);
    try {
      await store.written(store.names.put(model.uid, name));
      await model.open();
      const outcome = await create(model);
      this.models.set(name, model);
      return outcome;
    } catch (error) {
      await model.end("drop");
      throw error;
    }
  }

  /** Threads start only as models need them. */
  private quietestThread(): LearnerThread {
    const { threads, warn, fatal } = this.options;
    const [quietest] = [...this.threads].sort((one, other) => one.models - other.models);
    if (quietest?.models === 0 || this.threads.length === threads) return quietest;
    this.threads.push(new LearnerThread(this.directory.databasePath, warn, fatal));
    return this.threads[this.threads.length - 1];
  }

  private tick(): void {
    const models = [...this.models.values()];
    // A different model goes first each time, so that none takes all of the time budget.
    const first = this.ticks++;
    const mayWrite = this.shared.store.failure === undefined || first % RETRY_TICKS === 0;
    for (let turn = 0; turn < models.length; turn++) models[(first + turn) % models.length].tick(mayWrite);
  }
}
