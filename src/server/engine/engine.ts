import type { Label, Row } from "../../features/row.js";
import type { Explanation, Prediction } from "../../model/predictor.js";
import { DEFAULT_FEEDBACK } from "../limits.js";
import {
  type FeedbackReceipt,
  type FeedbackSettings,
  type Id,
  type ModelGauges,
  type ModelStatus,
  noSuchModel,
  type Receipt,
  type Service,
  ServiceError,
} from "../service.js";
import { Backlog } from "./backlog.js";
import { claimDirectory, type Directory } from "./directory.js";
import { LearnerThread } from "./learner-thread.js";
import { checkDeclared, checkInstallable, checkRecreation, createEmpty } from "./model-options.js";
import { ServedModel } from "./served-model.js";
import { type ModelRecord, Store } from "./store.js";
import { TimeBudget } from "./time-budget.js";
import type { Shared } from "./trainer.js";

export interface EngineOptions {
  readonly dir: string;
  readonly maxModels: number;
  warn(message: string): void;
  /** The learning thread has died. Every acknowledged label is on disk, so the cure is a restart. */
  fatal(error: Error): void;
}

const TICK_MILLISECONDS = 50;
/** While writes fail, upkeep is tried only this often. */
const RETRY_TICKS = 40;

/** Resolves once every model in the directory has learned all of its log. */
export async function openEngine(options: EngineOptions): Promise<Service> {
  const directory = await claimDirectory(options.dir);
  let engine: Engine | undefined;
  try {
    engine = new Engine(directory, options);
    await engine.start();
    return engine;
  } catch (error) {
    await (engine?.close() ?? directory.release());
    throw error;
  }
}

/** The models of one directory. Labels go to disk and then to a second thread; predictions stay on this one. */
class Engine implements Service {
  private readonly shared: Shared;
  private readonly models = new Map<string, ServedModel>();
  /** Removed models that still have records. */
  private readonly uncleared = new Set<number>();
  private nextUid = 1;
  /** Creating, replacing and removing go one at a time. */
  private administration: Promise<unknown> = Promise.resolve();
  private upkeep: Promise<unknown> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private ticks = 0;

  constructor(
    private readonly directory: Directory,
    private readonly options: EngineOptions,
  ) {
    this.shared = {
      store: new Store(directory.databasePath),
      thread: new LearnerThread(options.fatal),
      writing: new Backlog("the disk"),
      learning: new Backlog("learning"),
      budget: new TimeBudget(),
      warn: options.warn,
    };
  }

  async start(): Promise<void> {
    for (const record of this.shared.store.records()) {
      this.nextUid = record.uid + 1;
      if (record.removed) this.uncleared.add(record.uid);
      else await this.serve(record);
    }
    this.timer = setInterval(() => this.tick(), TICK_MILLISECONDS);
  }

  list(): string[] {
    return [...this.models.keys()].sort();
  }

  async create(name: string, options: Record<string, unknown>, given?: Partial<FeedbackSettings>): Promise<boolean> {
    const feedback = { ...DEFAULT_FEEDBACK, ...given };
    const empty = createEmpty(options);
    checkDeclared(feedback.defaultLabel, empty.options);
    return this.inTurn(async () => {
      const existing = this.models.get(name);
      if (existing === undefined) return this.add(name, feedback, empty.bytes);
      checkRecreation(name, existing.trainer.replica.options, empty.options, { options, feedback: given });
      if (given !== undefined) await existing.changeSettings(feedback);
      return false;
    });
  }

  install(name: string, bytes: Uint8Array): Promise<boolean> {
    return this.inTurn(async () => {
      const found = await this.shared.thread.call("inspect", bytes).catch(({ message }: Error) => {
        throw new ServiceError("invalid", message);
      });
      checkInstallable(found);
      const existing = this.models.get(name);
      if (existing === undefined) return this.add(name, DEFAULT_FEEDBACK, bytes);
      await existing.replace(bytes, found);
      return false;
    });
  }

  remove(name: string): Promise<void> {
    return this.inTurn(async () => {
      const { trainer } = this.model(name);
      await this.markRemoved(trainer.uid);
      this.models.delete(name);
      trainer.stop();
    });
  }

  async status(name: string): Promise<ModelStatus> {
    return this.model(name).status();
  }

  async snapshot(name: string, predictOnly: boolean): Promise<Uint8Array> {
    return this.model(name).snapshot(predictOnly);
  }

  predict(name: string, rows: readonly Row[], explain: boolean): (Prediction | Explanation)[] {
    return this.model(name).predict(rows, explain);
  }

  async remember(
    name: string,
    ids: readonly Id[],
    rows: readonly Row[],
    predictions: readonly Prediction[],
  ): Promise<true> {
    await this.model(name).remember(ids, rows, predictions);
    return true;
  }

  async learn(name: string, rows: readonly Row[], labels: readonly Label[], ids?: readonly Id[]): Promise<Receipt> {
    return this.model(name).learn(rows, labels, ids);
  }

  async feedback(name: string, ids: readonly Id[], labels: readonly Label[]): Promise<FeedbackReceipt> {
    return this.model(name).feedback(ids, labels);
  }

  gauges(): ModelGauges[] {
    return [...this.models.values()].map((model) => model.gauges());
  }

  problem(): string | undefined {
    const failed = [...this.models.values()].some(({ trainer }) => trainer.failure !== undefined);
    return this.shared.store.failure ?? (failed ? "a model has stopped learning; see the log" : undefined);
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all([this.administration, this.upkeep]);
    for (const { trainer } of this.models.values()) {
      await trainer.finish();
      trainer.stop();
    }
    await this.shared.thread.stop();
    await this.shared.store.close();
    await this.directory.release();
  }

  private model(name: string): ServedModel {
    const model = this.models.get(name);
    if (model === undefined) throw noSuchModel(name);
    return model;
  }

  private inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const done = this.administration.then(task);
    this.administration = done.catch(() => undefined);
    return done;
  }

  private async add(name: string, feedback: FeedbackSettings, bytes: Uint8Array): Promise<true> {
    const { store } = this.shared;
    const { maxModels } = this.options;
    if (this.models.size >= maxModels)
      throw new ServiceError("conflict", `the server has its limit of ${maxModels} models`);
    const uid = this.nextUid++;
    await store.write(() => store.add(uid, name, feedback, bytes));
    await this.serve(store.record(uid) as ModelRecord).catch(async ({ message }: Error) => {
      // Left on disk, it would stop every later start.
      await this.markRemoved(uid);
      throw new ServiceError("unavailable", message);
    });
    return true;
  }

  private async markRemoved(uid: number): Promise<void> {
    await this.shared.store.update(uid, (record) => {
      record.removed = true;
    });
    this.uncleared.add(uid);
  }

  private async serve(record: ModelRecord): Promise<void> {
    const model = new ServedModel(record, this.shared);
    await model.start().catch((cause: Error) => {
      model.trainer.stop();
      throw new Error(`model ${record.name} cannot be loaded: ${cause.message}`, { cause });
    });
    this.models.set(record.name, model);
  }

  private tick(): void {
    const models = [...this.models.values()];
    // A different model goes first each time, so that none takes all of the time budget.
    const first = this.ticks++;
    for (let turn = 0; turn < models.length; turn++) models[(first + turn) % models.length].trainer.tick();
    if (this.shared.store.failure !== undefined && first % RETRY_TICKS !== 0) return;
    // A write that fails here shows in `problem`, and is tried again.
    this.upkeep ??= Promise.allSettled([...models.map((model) => model.expire()), this.clearRemoved()]).then(() => {
      this.upkeep = undefined;
    });
  }

  private async clearRemoved(): Promise<void> {
    const { store } = this.shared;
    for (const uid of this.uncleared) {
      await store.write(() => store.clearSome(uid));
      if (store.record(uid) === undefined) this.uncleared.delete(uid);
    }
  }
}
