import autocannon from "autocannon";
import { Tally } from "./tally.js";
import type { Plan, Workload } from "./workload.js";

export const BATCH_ROWS = 500;
export const CONNECTIONS = 16;

export type Throughput = Record<"echo" | "single" | "batch", Tally>;

export async function measureThroughput(echoUrl: string, workload: Workload, plan: Plan): Promise<Throughput> {
  const singles = workload.predictionBodies(200, 1);
  const batches = workload.predictionBodies(10, BATCH_ROWS);
  const run = async (turns: number, duration: number): Promise<Throughput> => {
    const tallies = { echo: new Tally(), single: new Tally(), batch: new Tally() };
    for (let turn = 0; turn < turns; turn++) {
      await saturate(echoUrl, singles, duration, tallies.echo);
      await saturate(`${workload.url}/predict`, singles, duration, tallies.single);
      await saturate(`${workload.url}/predict`, batches, duration, tallies.batch);
      // Nothing of ours may still be running in the echo route's turn.
      await workload.settle();
    }
    return tallies;
  };
  // A warm-up, for the compiler.
  if (plan.warmsUp) await run(1, 1);
  return run(plan.turns, plan.seconds);
}

/** `bodies` are sent over and over, or a function gives each request its own. */
export async function saturate(
  url: string,
  bodies: readonly string[] | (() => string),
  duration: number,
  tally: Tally,
): Promise<void> {
  const result = await autocannon({
    url,
    duration,
    connections: CONNECTIONS,
    method: "POST",
    headers: { "content-type": "application/json" },
    requests:
      typeof bodies === "function"
        ? [{ setupRequest: (request) => ({ ...request, body: bodies() }) }]
        : bodies.map((body) => ({ body })),
  });
  tally.seconds += result.duration;
  for (const [status, { count = 0 }] of Object.entries(result.statusCodeStats ?? {})) tally.add(Number(status), count);
  tally.add("no reply", result.errors);
}
