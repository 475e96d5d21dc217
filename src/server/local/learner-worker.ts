import { getPriority, setPriority } from "node:os";
import { parentPort, workerData } from "node:worker_threads";
import { Store } from "./store.js";
import { Trainer } from "./trainer.js";

// A thread that learns. Its models take turns, and each takes its calls in order, so an answer covers those before it.

export type Call = "open" | "apply" | "publish" | "status" | "snapshot" | "versions" | "close" | "drop";
export type Answer = { result: unknown } | { error: string };
/** The answer to a call, or a warning. */
export type News = [call: number, answer: Answer] | string;

// Predictions go first when cores are short. Only on Linux does this leave the other threads alone.
if (process.platform === "linux") setPriority(Math.min(19, getPriority() + 10));

const store = new Store(workerData);
const tell = (news: News): void => parentPort?.postMessage(news);
const models = new Map<number, { trainer: Trainer; done: Promise<void> }>();

parentPort?.on("message", ([call, uid, name, ...parameters]: [number, number, Call, ...unknown[]]) => {
  const model = models.get(uid) ?? { trainer: new Trainer(store, uid, tell), done: Promise.resolve() };
  if (name === "close" || name === "drop") models.delete(uid);
  else models.set(uid, model);
  model.done = model.done
    .then(() => (model.trainer[name] as (...given: unknown[]) => unknown)(...parameters))
    .then(
      (result) => tell([call, { result }]),
      (error: Error) => tell([call, { error: error.message }]),
    );
});
