// The paper does not say how it averages kappa. This scores the same predictions in each likely way, and then changes
// the data, to see which reading gives its three figures for Spam: npx tsx bench/papers/cfim-measures.ts --data DIR
import { Command } from "commander";
import { parseWholeNumber } from "../../src/cli/flags/learner-flags.js";
import { type Metrics, Scorer } from "../../src/evaluate/index.js";
import { Classifier, type ClassifierOptions } from "../../src/index.js";
import { sequence, sum } from "../../src/math/arithmetic.js";
import { randomFor } from "../../src/streams/generators/options.js";
import type { StreamRows } from "../suite.js";
import { DEFAULT, PRESET, TWELVE_BASELINES } from "./cfim-experiments.js";
import { cfimStreams } from "./cfim-streams.js";
import type { PaperStream } from "./experiment.js";
import { suiteLoader } from "./sources.js";

/** A row's label, and the one that was predicted before its chunk was learned. */
type Outcome = readonly [actual: string, predicted: string];
type Measure = (chunks: Outcome[][]) => number | null;

/** The default of MOA's windowed evaluator. */
const WINDOW_ROWS = 1_000;

const CONTENDERS = {
  default: DEFAULT,
  preset: PRESET,
  "AUE-RF": TWELVE_BASELINES["AUE-RF"],
  "AUE-SVM": TWELVE_BASELINES["AUE-SVM"],
  "LB-SVM": TWELVE_BASELINES["LB-SVM"],
};

/** The paper's interleaved chunks: the outcomes of each chunk but the first. */
function interleave({ chunkSize, members }: PaperStream, stream: StreamRows, options: object): Outcome[][] {
  const model = new Classifier({ chunkSize, members, ...options } as ClassifierOptions);
  const chunks: Outcome[][] = [];
  for (let from = 0; from < stream.rows.length; from += chunkSize) {
    const rows = stream.rows.slice(from, from + chunkSize);
    const labels = stream.labels.slice(from, from + chunkSize);
    if (from > 0) {
      chunks.push(model.predictMany(rows).map(({ label }, row) => [labels[row], String(label)]));
      model.observe(rows);
    }
    model.learnMany(rows, labels);
  }
  model.dispose();
  return chunks;
}

function metricsOf(chunks: readonly (readonly Outcome[])[]): Metrics {
  const scorer = new Scorer();
  for (const chunk of chunks) {
    for (const [actual, predicted] of chunk) scorer.add(actual, predicted);
    scorer.endChunk();
  }
  return scorer.result().metrics;
}

const mean = (values: readonly number[]): number => sum(values) / values.length;
const meanChunkKappa: Measure = (chunks) => metricsOf(chunks).meanChunkKappa;
const upToEachChunk = (chunks: Outcome[][]): Outcome[][] => chunks.map((_, last) => chunks.slice(0, last + 1).flat());

const MEASURES: Record<string, Measure> = {
  "mean over chunks": meanChunkKappa,
  "the paper's 30 full chunks": (chunks) => meanChunkKappa(chunks.slice(0, 30)),
  "a faultless one-class chunk counts 0": (chunks) => mean(chunks.map((chunk) => metricsOf([chunk]).kappa ?? 0)),
  "a faultless one-class chunk counts 1": (chunks) => mean(chunks.map((chunk) => metricsOf([chunk]).kappa ?? 1)),
  "only chunks with both classes": (chunks) =>
    meanChunkKappa(chunks.filter((chunk) => chunk.some(([actual]) => actual !== chunk[0][0]))),
  "mean over windows of 1,000 rows": (chunks) =>
    meanChunkKappa(upToEachChunk(chunks).map((rows) => rows.slice(-WINDOW_ROWS))),
  "mean of the running kappa": (chunks) => meanChunkKappa(upToEachChunk(chunks)),
  pooled: (chunks) => metricsOf(chunks).kappa,
};

function reordered({ rows, labels }: StreamRows, order: readonly number[]): StreamRows {
  return { rows: order.map((row) => rows[row]), labels: order.map((row) => labels[row]) };
}

const flags = new Command("cfim-measures")
  .requiredOption("--data <dir>", "a folder with a suite.json")
  .option("--seeds <n>", "runs of each learner", parseWholeNumber, 3)
  .parse()
  .opts<{ data: string; seeds: number }>();
const load = suiteLoader(flags.data);
const [spam] = cfimStreams(load);

function report(stream: (seed: number) => StreamRows, measures: Record<string, Measure>): void {
  const runs = Object.values(CONTENDERS).map((options) =>
    sequence(flags.seeds, 1).map((seed) => interleave(spam, stream(seed), { ...options, seed })),
  );
  for (const [name, measure] of Object.entries(measures)) {
    const cells = runs.map((seeds) => mean(seeds.map((chunks) => measure(chunks) ?? Number.NaN)).toFixed(3));
    console.log(`| ${[name, ...cells].join(" | ")} |`);
  }
}

console.log(`| Kappa on Spam | ${Object.keys(CONTENDERS).join(" | ")} |`);
console.log(`| --- |${" ---: |".repeat(Object.keys(CONTENDERS).length)}`);
const inOrder = await load("spam");
const rowNumbers = sequence(inOrder.rows.length);
report(() => inOrder, MEASURES);
report(
  (seed) => {
    const random = randomFor("shuffle", seed);
    const places = rowNumbers.map(() => random.fraction());
    return reordered(
      inOrder,
      [...rowNumbers].sort((a, b) => places[a] - places[b]),
    );
  },
  { "mean over chunks, rows shuffled": meanChunkKappa },
);
const allWords = await load("spam-wide");
report(() => allWords, { "mean over chunks, all 39,916 words": meanChunkKappa });
