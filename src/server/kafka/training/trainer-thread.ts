import { Worker } from "node:worker_threads";
import { within } from "../broker/deadlines.js";
import type { JobContext } from "../broker/keep-running.js";
import type { Report } from "./trainer-worker.js";

/** To leave the group, so that others take over at once. Stopping without it loses nothing. */
const STOP_MILLISECONDS = 5_000;

/** The main thread's handle on the thread that trains. */
export class TrainerThread {
  assigned: readonly number[] = [];
  deadLetters = 0;
  private readonly worker: Worker;
  private readonly stopped: Promise<unknown>;

  constructor({ settings, topics, log }: JobContext, onCrash: (error: Error) => void) {
    const workerData = { settings, topics };
    this.worker = new Worker(new URL("./trainer-worker.js", import.meta.url), { workerData, execArgv: [] });
    this.worker.on("error", onCrash);
    this.stopped = new Promise((resolve) => {
      this.worker.on("exit", resolve).on("message", (report: Report) => {
        if ("log" in report) log(...report.log);
        else if ("assigned" in report) this.assigned = report.assigned;
        else if ("deadLetters" in report) this.deadLetters += report.deadLetters;
        else resolve(undefined);
      });
    });
  }

  async stop(): Promise<void> {
    this.worker.postMessage("stop");
    await within(STOP_MILLISECONDS, this.stopped);
    await this.worker.terminate();
  }
}
