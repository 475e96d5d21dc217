import { evaluate, type Metrics } from "../../src/evaluate/index.js";
import { Classifier, type ClassifierOptions } from "../../src/index.js";
import type { StreamRows } from "../suite.js";

/** A stream that is sampled, joined or generated anew for each seed. */
export interface PaperStream {
  readonly name: string;
  readonly chunkSize: number;
  /** The size of every ensemble, where the paper gives one. */
  readonly members?: number;
  build(seed: number): Promise<StreamRows>;
}

export interface Experiment {
  readonly name: string;
  readonly title: string;
  readonly streams: readonly PaperStream[];
  /** Each contender's Classifier options, by name. */
  readonly contenders: Readonly<Record<string, object>>;
  readonly metrics: readonly (keyof Metrics)[];
  /** Which of the two go down the table: the more numerous. */
  readonly tableRows: "contenders" | "streams";
}

/** By stream, contender and seed. */
export type Runs = Metrics[][][];

/** The ablations repeat some of the comparisons' runs. */
const finished = new Map<string, Metrics>();

export async function runExperiment({ name, streams, contenders }: Experiment, seeds: number[]): Promise<Runs> {
  const runs: Runs = [];
  for (const stream of streams) {
    const started = performance.now();
    const byContender = Object.keys(contenders).map((): Metrics[] => []);
    for (const seed of seeds) {
      const rows = await stream.build(seed);
      for (const [index, options] of Object.values(contenders).entries()) {
        byContender[index].push(await score(stream, rows, { ...options, seed }));
      }
    }
    runs.push(byContender);
    console.error(`${name}: ${stream.name} took ${Math.round((performance.now() - started) / 1000)} s`);
  }
  return runs;
}

async function score({ name, chunkSize, members }: PaperStream, rows: StreamRows, options: object): Promise<Metrics> {
  const model = new Classifier({ chunkSize, ...(members && { members }), ...options } as ClassifierOptions);
  const key = JSON.stringify([name, model.options]);
  const metrics = finished.get(key) ?? (await evaluate([rows], [model]))[0].metrics;
  model.dispose();
  finished.set(key, metrics);
  return metrics;
}
