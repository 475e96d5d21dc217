import { generate } from "../../src/evaluate/index.js";
import { Tally } from "./tally.js";
import { saturate } from "./throughput.js";
import { call, type Plan, TRAINING_BATCH } from "./workload.js";

export const ENTITIES = ["card", "merchant", "device"];
/** Bodies are made before a turn, for this many requests a second. A faster server gets the rest made on demand. */
const PREPARED_RATE = 30_000;

export type HistoryRates = Record<"echo" | "scored", Tally>;

function* paymentLog() {
  for (const { rows, labels } of generate("payments", { rows: 1e8 })) {
    for (const [at, { id, ...row }] of rows.entries()) yield { id, row, label: labels[at] };
  }
}

/** Every request has the log's next payment, since an id that is scored again would add nothing to history. */
export async function measureHistory(echoUrl: string, serverUrl: string, plan: Plan): Promise<HistoryRates> {
  const url = `${serverUrl}/v1/models/payments`;
  const log = paymentLog();
  const take = (count: number) =>
    Array.from({ length: count }, () => log.next().value).filter((each) => each !== undefined);
  await call("PUT", url, { time: "time", entities: ENTITIES, positive: "fraud" });
  for (let start = 0; start < plan.trainingRows; start += TRAINING_BATCH) {
    const batch = take(TRAINING_BATCH);
    await call("POST", `${url}/learn`, { rows: batch.map(({ row }) => row), labels: batch.map(({ label }) => label) });
  }
  await call("GET", url);

  const newBodies = (count: number): string[] =>
    take(count).map(({ id, row }) => JSON.stringify({ rows: [row], ids: [id] }));
  let [bodies, sent, echoed]: [string[], number, number] = [[], 0, 0];
  const run = async (turns: number, duration: number): Promise<HistoryRates> => {
    const tallies = { echo: new Tally(), scored: new Tally() };
    for (let turn = 0; turn < turns; turn++) {
      bodies = bodies.slice(sent);
      bodies = bodies.concat(newBodies(Math.max(0, PREPARED_RATE * duration - bodies.length)));
      sent = 0;
      await saturate(echoUrl, () => bodies[echoed++ % bodies.length], duration, tallies.echo);
      await saturate(`${url}/predict`, () => bodies[sent++] ?? newBodies(1)[0], duration, tallies.scored);
      // What the learning thread has yet to do is part of the cost.
      const end = performance.now();
      await call("GET", url);
      tallies.scored.seconds += (performance.now() - end) / 1000;
    }
    return tallies;
  };
  if (plan.warmsUp) await run(1, 1);
  return run(plan.turns, plan.seconds);
}
