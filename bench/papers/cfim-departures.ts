// Some departures have no option, and the package renames their switches. So these runs use the sources' Classifier.
import { type Metrics, Scorer } from "../../src/evaluate/index.js";
import { Cfim, cfim } from "../../src/learners/cfim/cfim.js";
import { type Departures, departuresOf } from "../../src/learners/cfim/departures.js";
import { Classifier } from "../../src/model/classifier.js";
import type { ClassifierOptions } from "../../src/model/options.js";
import type { StreamRows } from "../suite.js";
import type { PaperStream } from "./experiment.js";

/** A row's label, and the one that was predicted before its chunk was learned. */
export type Outcome = readonly [actual: string, predicted: string];

/** The default's options, with one step as the paper has it. */
export function withoutDeparture(departure: keyof Departures): object {
  const learner: typeof cfim = {
    ...cfim,
    create: (options, context) => new Cfim(options, context, { ...departuresOf(options), [departure]: false }),
  };
  return { learner };
}

/** The paper's interleaved chunks: the outcomes of each chunk but the first. */
export function interleave({ chunkSize, members }: PaperStream, stream: StreamRows, options: object): Outcome[][] {
  const model = new Classifier({ chunkSize, members, ...options } as ClassifierOptions);
  const chunks: Outcome[][] = [];
  for (let from = 0; from < stream.rows.length; from += chunkSize) {
    const rows = stream.rows.slice(from, from + chunkSize);
    const labels = stream.labels.slice(from, from + chunkSize);
    if (from > 0) chunks.push(model.predictMany(rows).map(({ label }, row) => [labels[row], String(label)]));
    model.learnMany(rows, labels);
  }
  model.dispose();
  return chunks;
}

export function metricsOf(chunks: readonly (readonly Outcome[])[]): Metrics {
  const scorer = new Scorer();
  for (const chunk of chunks) {
    for (const [actual, predicted] of chunk) scorer.add(actual, predicted);
    scorer.endChunk();
  }
  return scorer.result().metrics;
}

export async function scoreFromSources(stream: PaperStream, rows: StreamRows, options: object): Promise<Metrics> {
  return metricsOf(interleave(stream, rows, options));
}
