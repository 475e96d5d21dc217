import { setTimeout as sleep } from "node:timers/promises";
import type { Kafka } from "kafkajs";
import type { Log } from "../../log.js";
import type { KafkaSettings } from "../settings.js";
import { causeOf, createClient } from "./client.js";
import type { Topics } from "./topics.js";

/** What every job that talks to the brokers needs. */
export interface JobContext {
  readonly settings: KafkaSettings;
  readonly topics: Topics;
  readonly log: Log;
}

const PAUSE_MILLISECONDS = 500;
/** How long a job has, once told to stop, to end a transaction or leave its group. */
const GRACE_MILLISECONDS = 5_000;
const LOG_EVERY_MILLISECONDS = 30_000;

/**
 * Runs a job until `stop`, and after any failure from its start, with a new client. It never rejects. `cut` ends that
 * client, and must end any other that the attempt makes.
 */
export async function keepRunning(
  job: string,
  { settings, log }: JobContext,
  stop: AbortSignal,
  attempt: (kafka: Kafka, cut: AbortSignal) => Promise<void>,
): Promise<void> {
  let logged = Number.NEGATIVE_INFINITY;
  let failures = 0;
  while (!stop.aborted) {
    const cut = new AbortController();
    const cutSoon = (): unknown => setTimeout(() => cut.abort(), GRACE_MILLISECONDS).unref();
    stop.addEventListener("abort", cutSoon);
    try {
      await attempt(createClient(settings, cut.signal), cut.signal);
    } catch (error) {
      // A new cluster makes its coordinators when they are first asked for.
      const isExpected = failures++ === 0 && /coordinator is (loading|not available)/.test(causeOf(error));
      if (!stop.aborted && !isExpected && performance.now() - logged > LOG_EVERY_MILLISECONDS) {
        logged = performance.now();
        log("warn", `${job} failed, and will be tried again`, { cause: causeOf(error) });
      }
    }
    stop.removeEventListener("abort", cutSoon);
    cut.abort();
    await pause(PAUSE_MILLISECONDS, stop);
  }
}

export async function pause(milliseconds: number, stop: AbortSignal): Promise<void> {
  await sleep(milliseconds, undefined, { signal: stop }).catch(() => undefined);
}
