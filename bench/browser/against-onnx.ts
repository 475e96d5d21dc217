import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { Scorer } from "../../src/evaluate/index.js";
import { whole } from "../markdown.js";
import { median } from "../median.js";
import type { StreamRows } from "../suite.js";
import { fitBoosted, installRuntime } from "./onnx-peer.js";
import type { OnnxJob } from "./onnx-timers.js";
import { callTimer, type InFreshPage, ROUND_MILLISECONDS, SITE, WARM_UP_MILLISECONDS } from "./pages.js";
import type { RateJob } from "./rates.js";
import type { StartUp } from "./start-up.js";

export const RARE = "rare";

export interface Contest {
  readonly learned: StreamRows;
  readonly unseen: StreamRows;
  readonly ours: RateJob;
  /** Our probabilities of the rare class, for the unseen rows. */
  readonly ourScores: readonly number[];
}

interface Start {
  readonly milliseconds: number;
  readonly runtimeBytes: number;
}

const gzipped = (bytes: Uint8Array): number => gzipSync(bytes, { level: 9 }).length;
const numbersOf = ({ rows }: StreamRows): number[][] => rows.map((row) => Object.values(row));

/** Gives the lines of a table: a measure, its unit, our figure, theirs, and theirs over ours. */
export async function compareWithOnnx(contest: Contest, inFreshPage: InFreshPage, rounds: number): Promise<string[][]> {
  const { learned, unseen, ours, ourScores } = contest;
  const labels = learned.labels.map((label) => Number(label === RARE));
  const model = fitBoosted(numbersOf(learned), labels);
  const theirs: OnnxJob = { runtime: installRuntime(), model, rows: numbersOf(unseen) };

  const starts: [Start[], Start[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    starts[0].push(await inFreshPage((page) => startIn(page, "start-up", ours)));
    starts[1].push(await inFreshPage((page) => startIn(page, "onnx-timers", theirs)));
  }

  const microseconds: [number[], number[]] = [[], []];
  const theirScores = await inFreshPage(async (page) => {
    await callTimer(page, "rates", "prepare", ours);
    await callTimer(page, "onnx-timers", "timeStartUp", theirs);
    const timeBoth = async (milliseconds: number): Promise<number[]> => [
      await callTimer<number>(page, "rates", "timePrediction", false, milliseconds),
      await callTimer<number>(page, "onnx-timers", "timePrediction", milliseconds),
    ];
    await timeBoth(WARM_UP_MILLISECONDS);
    for (let round = 0; round < rounds; round++) {
      for (const [side, rate] of (await timeBoth(ROUND_MILLISECONDS)).entries()) microseconds[side].push(1e6 / rate);
    }
    return callTimer<number[]>(page, "onnx-timers", "scores");
  });

  const startUps = starts.map((side) => median(side.map(({ milliseconds }) => milliseconds)));
  const runtimes = starts.map(([{ runtimeBytes }]) => runtimeBytes);
  const models = [ours.saved, model].map(gzipped);
  const totals = runtimes.map((bytes, side) => bytes + models[side]);
  const precisions = [ourScores, theirScores].map((scores) => averagePrecision(scores, unseen.labels));
  return [
    lineOf("start-up", "ms", startUps, (value) => value.toFixed(1)),
    lineOf("runtime", "bytes gzipped", runtimes, whole),
    lineOf("model", "bytes gzipped", models, whole),
    lineOf("runtime and model", "bytes gzipped", totals, whole),
    lineOf("one row", "µs", microseconds.map(median), (value) => value.toFixed(1)),
    lineOf("quality", "average precision", precisions, (value) => value.toFixed(3)),
  ];
}

function lineOf(measure: string, unit: string, [ours, theirs]: number[], format: (value: number) => string): string[] {
  return [measure, unit, format(ours), format(theirs), (theirs / ours).toFixed(2)];
}

/** The runtime is whatever the page fetches, other than the timer. */
async function startIn(page: Page, timer: string, job: RateJob | OnnxJob): Promise<Start> {
  const paths: string[] = [];
  page.on("request", (request) => paths.push(new URL(request.url()).pathname));
  const { total } = await callTimer<StartUp>(page, timer, "timeStartUp", job);
  const files = paths.filter((path) => !path.startsWith("/timers/")).map((path) => readFileSync(join(SITE, path)));
  return { milliseconds: total, runtimeBytes: files.reduce((bytes, file) => bytes + gzipped(file), 0) };
}

function averagePrecision(scores: readonly number[], labels: readonly string[]): number {
  const scorer = new Scorer({ positive: RARE });
  for (const [row, score] of scores.entries()) {
    scorer.add(labels[row], score > 0.5 ? RARE : "common", { [RARE]: score, common: 1 - score });
  }
  return scorer.result().metrics.averagePrecision ?? Number.NaN;
}
