import { type Flood, floodOf } from "./learning.js";
import { pace, post } from "./paced-client.js";
import { Tally } from "./tally.js";
import type { Plan, Workload } from "./workload.js";

export const REQUEST_RATE = 2_000;
export const LABEL_RATE = 5_000;
export const LABEL_BATCH = 100;

export class Phase {
  readonly predictions = new Tally();
  readonly learning = new Tally();
  readonly milliseconds: number[] = [];
  /** The longest that learning went on after a turn, which shows whether it kept up. */
  catchUpMilliseconds = 0;

  percentile(share: number): number {
    return this.milliseconds.toSorted((a, b) => a - b)[Math.ceil(share * this.milliseconds.length) - 1] ?? Number.NaN;
  }
}

export type Latency = Record<"quiet" | "loaded", Phase>;

/** Beside a steady flow of labels to the model that predicts. */
export function measureLatency(workload: Workload, plan: Plan): Promise<Latency> {
  const batchRate = LABEL_RATE / LABEL_BATCH;
  let labelled = 0;
  return compare(workload, plan, async (seconds, tally) => {
    const batches = Array.from({ length: batchRate * seconds }, () =>
      JSON.stringify(workload.batch(labelled++, LABEL_BATCH)),
    );
    const start = performance.now();
    await pace(batchRate, seconds, (number) => post(`${workload.url}/learn`, batches[number], tally));
    tally.seconds += (performance.now() - start) / 1000;
  });
}

/** Beside clients that send another model all the labels that it will take. */
export function measureNeighbours(workload: Workload, other: Workload, plan: Plan): Promise<Latency> {
  return compare(workload, plan, floodOf([other]));
}

async function compare(workload: Workload, plan: Plan, load: Flood): Promise<Latency> {
  const singles = workload.predictionBodies(REQUEST_RATE, 1);
  const predict = async (phase: Phase, seconds: number): Promise<void> => {
    const start = performance.now();
    await pace(REQUEST_RATE, seconds, async (number) => {
      const time = await post(`${workload.url}/predict`, singles[number % singles.length], phase.predictions);
      if (time !== undefined) phase.milliseconds.push(time);
    });
    phase.predictions.seconds += (performance.now() - start) / 1000;
  };
  const turn = async (phase: Phase, seconds: number, beside?: Flood): Promise<void> => {
    await Promise.all([beside?.(seconds, phase.learning), predict(phase, seconds)]);
    const end = performance.now();
    await workload.settle();
    phase.catchUpMilliseconds = Math.max(phase.catchUpMilliseconds, performance.now() - end);
  };

  // A cold client would raise the p99 without labels, and so flatter the ratio.
  if (plan.warmsUp) await turn(new Phase(), 2, load);
  const latency = { quiet: new Phase(), loaded: new Phase() };
  for (let count = 0; count < plan.turns; count++) {
    await turn(latency.quiet, plan.seconds);
    await turn(latency.loaded, plan.seconds, load);
  }
  return latency;
}
