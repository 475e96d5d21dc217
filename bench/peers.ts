import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { Classifier } from "../src/index.js";
import { panelsOf } from "./chart/panels.js";
import { drawChart } from "./chart/svg.js";
import { labelsOption, type Regime, type Schedule, scheduleOf } from "./label-schedule.js";
import { PEERS } from "./peers/catalogue.js";
import { inputOf } from "./peers/input.js";
import { type Outcome, printReport } from "./peers/report.js";
import { cachedRun, runPeer } from "./peers/run.js";
import { scoreRun } from "./peers/score.js";
import { replay } from "./replay.js";
import { printPauses } from "./speed/pause-report.js";
import { printRatios } from "./speed/report.js";
import { runRounds } from "./speed/rounds.js";
import { CAP_SECONDS, CELLS, CELLS_A_TEXT } from "./speed/rules.js";
import { addStreamFlags, chosenStreams, type StreamFlags } from "./stream-flags.js";
import { type LoadedStream, readSuite } from "./suite.js";

interface Flags extends StreamFlags {
  labels: Regime;
  peer?: string[];
  cap?: number;
  auto: boolean;
  cached?: boolean;
  chart?: string;
  speed?: boolean;
  pauses?: boolean;
  rounds: number;
  cells: number;
  before?: string;
}

const QUALITY_FLAGS = ["peer", "auto", "cached", "chart", "derived", "labels"];

const peerNames = PEERS.map(({ name }) => name);
const command = new Command("bench:peers")
  .description("Runs our default learner and other tools over a suite of streams. Delete .peers/results to run anew.")
  .addOption(labelsOption)
  .addOption(new Option("--peer <names...>", "tools to run (default: all)").choices(peerNames))
  .option(
    "--cap <seconds>",
    `a peer stops after the chunk in which it passes this (default: 100; --speed: ${CAP_SECONDS})`,
    Number,
  )
  .option("--no-auto", "leave our own learner out")
  .option("--cached", "run no peer, and report the results already in .peers/results")
  .option("--chart <out.svg>", "also draw quality against speed")
  .addOption(new Option("--speed", "time us against native tools instead, with no cache").conflicts(QUALITY_FLAGS))
  .addOption(new Option("--pauses", "time our longest `learn` instead").conflicts([...QUALITY_FLAGS, "speed"]))
  .option("--rounds <n>", "with --speed or --pauses: the runs behind each median", Number, 1)
  .option("--cells <n>", `with --speed: where to cut a stream off; a text counts for ${CELLS_A_TEXT}`, Number, CELLS)
  .option("--before <dir>", "with --speed or --pauses: also time the build of ours whose index.js is there");
addStreamFlags(command);
const flags = command.parse().opts<Flags>();
const cap = flags.cap ?? (flags.speed ? CAP_SECONDS : 100);
if (!(cap > 0)) command.error("error: --cap takes a number of seconds above 0");
for (const name of ["rounds", "cells"] as const) {
  if (!Number.isInteger(flags[name]) || flags[name] < 1) command.error(`error: --${name} takes a whole number from 1`);
}
if (flags.before !== undefined && !existsSync(join(flags.before, "index.js"))) {
  command.error(`error: ${flags.before} has no index.js`);
}

function runOurs(stream: LoadedStream, schedule: Schedule): Outcome {
  const model = new Classifier({ chunkSize: stream.chunk });
  const { metrics, rows, seconds } = replay(model, stream, schedule);
  model.dispose();
  const { kappa, averagePrecision } = metrics;
  // Our own labels already come from the online threshold.
  const figures = { kappa, thresholdKappa: kappa, averagePrecision, rowsPerSecond: rows / seconds };
  return { stream: stream.name, tool: model.options.learner, reached: 1, ...figures };
}

async function compareQuality(): Promise<void> {
  const streams: Pick<LoadedStream, "name" | "kind">[] = [];
  const peers = PEERS.filter(({ name }) => flags.peer?.includes(name) ?? true);
  const outcomes: Outcome[] = [];
  for (const load of chosenStreams(flags)) {
    const stream = await load();
    streams.push({ name: stream.name, kind: stream.kind });
    const schedule = scheduleOf(flags.labels, stream.labels, stream.chunk);
    if (flags.auto) outcomes.push(runOurs(stream, schedule));
    const input = inputOf(stream, schedule);
    for (const peer of peers.filter(({ kinds }) => kinds.includes(stream.kind))) {
      const run = cachedRun(peer, input, cap) ?? (flags.cached ? undefined : runPeer(peer, input, cap));
      if (run !== undefined) outcomes.push({ stream: stream.name, tool: peer.name, ...scoreRun(run, input) });
    }
  }
  console.log(`Labels: ${flags.labels}.${flags.cached ? " Cached runs only: a dash may also mean no run yet." : ""}`);
  printReport(outcomes, peers, cap);
  if (flags.chart !== undefined) writeFileSync(flags.chart, drawChart(panelsOf(outcomes, streams)));
}

const speedFlags = { ...flags, cap };
if (flags.pauses) printPauses(readSuite(flags.data, flags.stream), speedFlags);
else if (flags.speed) printRatios(await runRounds(readSuite(flags.data, flags.stream), speedFlags), speedFlags);
else await compareQuality();
