import { loanStream } from "./derived/loans.js";
import { sensorStream } from "./derived/sensors.js";
import { smogStream } from "./derived/smog.js";
import type { LoadedStream, StreamRows } from "./suite.js";

interface Recipe {
  readonly chunk: number;
  draw(): StreamRows;
}

const UNEVEN_BATCHES = [450, 1_250, 1_600, 150, 200, 2_300, 3_600, 300, 450, 3_600];
const EVEN_BATCHES = new Array<number>(10).fill(1_400);

const RECIPES: Readonly<Record<string, Recipe>> = {
  smog: { chunk: 100, draw: () => smogStream({ seed: 1, rareShare: 0.06, outages: 0 }) },
  "smog-rare": { chunk: 250, draw: () => smogStream({ seed: 2, rareShare: 0.03, outages: 0.08 }) },
  sensors: { chunk: 500, draw: () => sensorStream({ seed: 3, batches: UNEVEN_BATCHES, run: 30, drift: 0.15 }) },
  "sensors-mixed": { chunk: 250, draw: () => sensorStream({ seed: 4, batches: EVEN_BATCHES, run: 4, drift: 0.25 }) },
  loans: { chunk: 500, draw: () => loanStream({ seed: 5, rows: 10_000, badShare: 0.15, persistence: 1 }) },
  "loans-drifting": { chunk: 250, draw: () => loanStream({ seed: 6, rows: 5_000, badShare: 0.2, persistence: 0.98 }) },
};

export const DERIVED_NAMES = Object.keys(RECIPES);

/**
 * Seeded streams of three kinds that the suite lacks, or those of them that are named. They are built to be hard for a
 * learner that ignores correlation, so they show a weakness and do not predict a score on the data that they imitate.
 */
export function derivedStreams(names: readonly string[] = DERIVED_NAMES): LoadedStream[] {
  return names.map((name) => {
    if (!DERIVED_NAMES.includes(name)) {
      throw new Error(`there is no derived stream "${name}"; there are ${DERIVED_NAMES.join(", ")}`);
    }
    const { chunk, draw } = RECIPES[name];
    return { name, kind: "table", chunk, ...draw() };
  });
}
