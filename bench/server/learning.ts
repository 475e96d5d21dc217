import { post } from "./paced-client.js";
import { Tally } from "./tally.js";
import type { Plan, Workload } from "./workload.js";

export const HEAVY_CLIENTS = 4;
export const HEAVY_BATCH = 2_000;
const BODIES = 20;

export type Learning = Record<"one" | "two", Tally>;

/** Sends labels for that long, and resolves once the last is answered. */
export type Flood = (seconds: number, tally: Tally) => Promise<void>;

/** The clients are spread among the models. Each sends its next batch as soon as it has a reply. */
export function floodOf(models: readonly Workload[]): Flood {
  const bodies = Array.from({ length: BODIES }, (_, number) =>
    Buffer.from(JSON.stringify(models[0].batch(number, HEAVY_BATCH))),
  );
  const sent = models.map(() => 0);
  return async (seconds, tally) => {
    const start = performance.now();
    const client = async (model: number): Promise<void> => {
      while (performance.now() - start < 1000 * seconds) {
        await post(`${models[model].url}/learn`, bodies[sent[model]++ % BODIES], tally);
      }
    };
    await Promise.all(Array.from({ length: HEAVY_CLIENTS }, (_, number) => client(number % models.length)));
    await Promise.all(models.map((model) => model.settle()));
    tally.seconds += (performance.now() - start) / 1000;
  };
}

export async function measureLearning(first: Workload, second: Workload, plan: Plan): Promise<Learning> {
  const [one, two] = [floodOf([first]), floodOf([first, second])];
  if (plan.warmsUp) await two(2, new Tally());
  const learning = { one: new Tally(), two: new Tally() };
  for (let turn = 0; turn < plan.turns; turn++) {
    await one(plan.seconds, learning.one);
    await two(plan.seconds, learning.two);
  }
  return learning;
}
