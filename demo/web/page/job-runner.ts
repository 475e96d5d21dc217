import type { Jobs, Reply } from "../worker/main.js";

interface Waiting {
  resolve(result: never): void;
  reject(error: Error): void;
  onProgress?(share: number): void;
}

const ADVICE = "Check that the page's server is running and that nothing blocks its scripts, then try again or reload.";

/** A worker, started on first use. Each panel has its own, so that a long file cannot hold up a keystroke. */
export class JobRunner {
  #worker: Worker | undefined;
  #waiting: Waiting[] = [];

  run<Job extends keyof Jobs>(
    job: Job,
    input?: Parameters<Jobs[Job]>[0],
    onProgress?: (share: number) => void,
  ): Promise<Awaited<ReturnType<Jobs[Job]>>> {
    this.#worker ??= this.#start();
    this.#worker.postMessage({ job, input });
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject, onProgress }));
  }

  /** Frees all that the worker holds. Its unfinished jobs never settle. */
  stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#waiting = [];
  }

  #start(): Worker {
    const worker = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (worker !== this.#worker) return;
      if ("progress" in data) this.#waiting[0].onProgress?.(data.progress);
      else if ("error" in data) this.#waiting.shift()?.reject(new Error(data.error));
      else this.#waiting.shift()?.resolve(data.result as never);
    };
    worker.onerror = ({ message }) => {
      if (worker !== this.#worker) return;
      // A script that could not be fetched gives an event with no message.
      const cause = message ? `stopped with an error (${message})` : "could not be loaded";
      const failure = new Error(`The script that does this panel's work ${cause}. ${ADVICE}`);
      for (const { reject } of this.#waiting) reject(failure);
      this.stop();
    };
    return worker;
  }
}
