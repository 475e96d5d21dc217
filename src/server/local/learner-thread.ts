import { Worker } from "node:worker_threads";
import { ServiceError } from "../service.js";
import type { Answer, Call, News } from "./learner-worker.js";
import type { Trainer } from "./trainer.js";

type Result<Name extends Call> = Awaited<ReturnType<Trainer[Name]>>;

/** The main thread's handle on a thread that learns. */
export class LearnerThread {
  models = 0;
  private readonly worker: Worker;
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private calls = 0;
  private ended: string | undefined;

  constructor(databasePath: string, warn: (message: string) => void, onCrash: (error: Error) => void) {
    // Without the process's flags, some of which, such as `--input-type`, a worker cannot start with.
    const options = { workerData: databasePath, execArgv: [] };
    this.worker = new Worker(new URL("./learner-worker.js", import.meta.url), options);
    this.worker.on("message", (news: News) => {
      if (typeof news === "string") return warn(news);
      this.waiting.get(news[0])?.(news[1]);
      this.waiting.delete(news[0]);
    });
    this.worker.on("error", (error: Error) => {
      this.end(`the learning thread has stopped: ${error.message}`);
      onCrash(error);
    });
  }

  /** A model's calls are answered in order. */
  call<Name extends Call>(uid: number, name: Name, ...parameters: Parameters<Trainer[Name]>): Promise<Result<Name>> {
    return new Promise((resolve, reject) => {
      const settle = (answer: Answer): void =>
        "error" in answer
          ? reject(new ServiceError("unavailable", answer.error))
          : resolve(answer.result as Result<Name>);
      if (this.ended !== undefined) return settle({ error: this.ended });
      this.worker.postMessage([++this.calls, uid, name, ...parameters]);
      this.waiting.set(this.calls, settle);
    });
  }

  async stop(): Promise<void> {
    this.end("the server is stopping");
    await this.worker.terminate();
  }

  private end(error: string): void {
    this.ended ??= error;
    for (const settle of this.waiting.values()) settle({ error });
    this.waiting.clear();
  }
}
