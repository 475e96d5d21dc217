import { on } from "node:events";
import type { Worker } from "node:worker_threads";
import type { FileBatch } from "../../streams/format-reader.js";
import type { Failure, Lane, Outcome } from "./lane.js";
import type { LaneTask } from "./lane-worker.js";
import { type Parcel, unwrap } from "./parcel.js";
import { startThread, threadsFor } from "./start-thread.js";

const MOST_STEPS_BEHIND = 32;

/** The learners' places, for each thread. The first learner is the first thread's. */
export function shareOut(learners: number, path: string | undefined): number[][] {
  const threads = Math.min(learners, path === undefined ? 1 : threadsFor(path));
  const places = Array.from({ length: learners }, (_, place) => place);
  return places.slice(0, threads).map((thread) => places.filter((place) => place % threads === thread));
}

/** Runs lanes side by side, and gives the warnings and the error that one thread would, in the same order. */
export class Lanes {
  readonly #workers: Worker[];
  readonly #answers: ReturnType<typeof on>[];
  /** What is to be done as the other threads get through each batch. */
  #steps: (() => void | Promise<void>)[] = [];

  constructor(
    private readonly own: Lane,
    others: readonly LaneTask[],
  ) {
    this.#workers = others.map((task) => startThread("lane-worker", task));
    this.#answers = this.#workers.map((worker) => on(worker, "message"));
  }

  /** `null` ends the stream. */
  async push(batch: FileBatch | null): Promise<void> {
    for (const worker of this.#workers) worker.postMessage(batch);
    const ownFailure = this.own.take(batch);
    this.#steps.push(async () => {
      const failures = [ownFailure, ...(await this.#nextAnswers<Failure | undefined>())];
      const [first] = failures.filter((failure) => failure !== undefined).sort((a, b) => a.place - b.place);
      if (first) throw new Error(first.message);
    });
    await this.catchUp(ownFailure || this.#workers.length === 0 ? 0 : MOST_STEPS_BEHIND);
  }

  /** Does it once every learner has taken the batches so far, and never if one refuses a row of them. */
  inTurn(step: () => void): void {
    if (this.#steps.length === 0) step();
    else this.#steps.push(step);
  }

  async catchUp(stepsLeft = 0): Promise<void> {
    try {
      while (this.#steps.length > stepsLeft) await this.#steps.shift()?.();
    } catch (error) {
      this.#steps = [];
      throw error;
    }
  }

  /** In the learners' order. */
  async finish(): Promise<Outcome[]> {
    await this.push(null);
    await this.catchUp();
    const own = this.own.outcomes();
    const others = (await this.#nextAnswers<Parcel<Outcome[]>>()).flatMap(unwrap);
    return [...own, ...others].sort((a, b) => a.place - b.place);
  }

  stop(): void {
    for (const worker of this.#workers) void worker.terminate();
  }

  #nextAnswers<Answer>(): Promise<Answer[]> {
    return Promise.all(this.#answers.map(async (answers) => (await answers.next()).value[0]));
  }
}
