import { parentPort, workerData } from "node:worker_threads";
import type { Log } from "../../log.js";
import { Appender } from "../broker/appender.js";
import type { JobContext } from "../broker/keep-running.js";
import { trainAssigned } from "./trainer-group.js";

// The thread that trains. It shares nothing with the one that predicts, which gets its models from Kafka as any replica does.

export type Report = { log: Parameters<Log> } | { assigned: number[] } | { deadLetters: number } | { stopped: true };

const { settings, topics }: Omit<JobContext, "log"> = workerData;
const report = (news: Report): void => parentPort?.postMessage(news);
const stop = new AbortController();
parentPort?.once("message", () => stop.abort());

trainAssigned(
  {
    settings,
    topics,
    send: new Appender(settings).send,
    log: (...log) => report({ log }),
    countDeadLetters: (deadLetters) => report({ deadLetters }),
  },
  stop.signal,
  (assigned) => report({ assigned }),
).then(() => report({ stopped: true }));
