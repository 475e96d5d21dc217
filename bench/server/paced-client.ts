import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Tally } from "./tally.js";

// autocannon's rate limit sends each second's requests in one burst, and its histogram has whole milliseconds.

const TIMEOUT_MILLISECONDS = 10_000;

const agent = new Agent({ keepAlive: true, maxSockets: 256, timeout: TIMEOUT_MILLISECONDS });

/** Sends what is due each millisecond, without waiting for replies, so that a stall delays all that it should. */
export async function pace(rate: number, seconds: number, send: (number: number) => Promise<unknown>): Promise<void> {
  const total = Math.round(rate * seconds);
  const pending = new Set<Promise<unknown>>();
  const start = performance.now();
  const wait = (number: number): number => start + (1000 * number) / rate - performance.now();
  for (let number = 0; number < total; number++) {
    if (wait(number) > 0) await sleep(wait(number));
    const sent: Promise<unknown> = send(number).then(() => pending.delete(sent));
    pending.add(sent);
  }
  await Promise.all(pending);
}

/** Resolves to the milliseconds until the whole reply had come, or to nothing if the request was not served. */
export async function post(url: string, body: string | Buffer, tally: Tally): Promise<number | undefined> {
  const start = performance.now();
  const outcome = await new Promise<number | string>((resolve) => {
    const fail = (error: NodeJS.ErrnoException): void => resolve(error.code ?? error.message);
    const sent = request(url, { method: "POST", agent, headers: { "content-type": "application/json" } }, (reply) => {
      reply.on("error", fail).on("end", () => resolve(reply.statusCode ?? "no status"));
      reply.resume();
    });
    sent.on("error", fail).on("timeout", () => sent.destroy(new Error("timeout")));
    sent.end(body);
  });
  return tally.add(outcome) ? performance.now() - start : undefined;
}
