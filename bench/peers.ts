import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { drawRanks } from "./chart/critical-difference.js";
import { panelsOf } from "./chart/panels.js";
import { drawChart } from "./chart/svg.js";
import { labelsOption, type Regime, scheduleOf } from "./label-schedule.js";
import { DEFAULT_PEERS, PEERS, type Peer, roseFrom } from "./peers/catalogue.js";
import { inputOf } from "./peers/input.js";
import { measurePeer } from "./peers/measure.js";
import { measureOurs, variantsFor } from "./peers/ours.js";
import type { Outcome } from "./peers/outcome.js";
import { printReport } from "./peers/report.js";
import { rankingsOf } from "./peers/standings.js";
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
  ranks?: string;
  rose?: string;
  seeds: number;
  peerSeeds: number;
  speed?: boolean;
  pauses?: boolean;
  rounds: number;
  cells: number;
  before?: string;
}

const QUALITY_FLAGS = ["peer", "auto", "cached", "chart", "ranks", "rose", "seeds", "peerSeeds", "derived", "labels"];

const namesOf = (peers: readonly Peer[]): string[] => peers.map(({ name }) => name);
const command = new Command("bench:peers")
  .description("Runs our default learner and other tools over a suite of streams. Delete .peers/results to run anew.")
  .addOption(labelsOption)
  .addOption(
    new Option("--peer <names...>", `tools to run (default: ${namesOf(DEFAULT_PEERS).join(", ")})`).choices([
      ...namesOf(PEERS),
      "rose",
    ]),
  )
  .option("--rose <jar>", "also run ROSE, from a jar that holds moa.classifiers.meta.imbalanced.ROSE")
  .option("--seeds <n>", "runs of our learner on each stream", Number, 3)
  .option("--peer-seeds <n>", "runs of each peer that draws random numbers", Number, 1)
  .option(
    "--cap <seconds>",
    `a peer stops after the chunk in which it passes this (default: none; --speed: ${CAP_SECONDS})`,
    Number,
  )
  .option("--no-auto", "leave our own learner out")
  .option("--cached", "run no peer, and report the results already in .peers/results")
  .option("--chart <out.svg>", "also draw quality against speed")
  .option("--ranks <out.svg>", "also draw critical-difference diagrams")
  .addOption(new Option("--speed", "time us against native tools instead, with no cache").conflicts(QUALITY_FLAGS))
  .addOption(new Option("--pauses", "time our longest `learn` instead").conflicts([...QUALITY_FLAGS, "speed"]))
  .option("--rounds <n>", "with --speed or --pauses: the runs behind each median", Number, 1)
  .option("--cells <n>", `with --speed: where to cut a stream off; a text counts for ${CELLS_A_TEXT}`, Number, CELLS)
  .option("--before <dir>", "with --speed or --pauses: also time the build of ours whose index.js is there");
addStreamFlags(command);
const flags = command.parse().opts<Flags>();
const cap = flags.cap ?? (flags.speed ? CAP_SECONDS : Number.POSITIVE_INFINITY);
if (!(cap > 0)) command.error("error: --cap takes a number of seconds above 0");
const counts = { rounds: flags.rounds, cells: flags.cells, seeds: flags.seeds, "peer-seeds": flags.peerSeeds };
for (const [name, count] of Object.entries(counts)) {
  if (!Number.isInteger(count) || count < 1) command.error(`error: --${name} takes a whole number from 1`);
}
if (flags.before !== undefined && !existsSync(join(flags.before, "index.js"))) {
  command.error(`error: ${flags.before} has no index.js`);
}
if (flags.rose !== undefined && !statSync(flags.rose, { throwIfNoEntry: false })?.isFile()) {
  command.error(`error: --rose takes a jar, and ${flags.rose} is not a file`);
}
if (flags.peer?.includes("rose") && flags.rose === undefined) command.error("error: --peer rose needs --rose JAR");

const immediate = flags.labels === "immediate";
const named = PEERS.filter(({ name }) => flags.peer?.includes(name));
const refitted = named.find(({ rowByRow }) => !rowByRow);
if (immediate && refitted)
  command.error(`error: ${refitted.name} is refitted after a chunk, so it takes no immediate labels`);

async function compareQuality(): Promise<void> {
  const chosen = flags.peer ? named : DEFAULT_PEERS.filter(({ rowByRow }) => rowByRow || !immediate);
  const peers = flags.rose === undefined ? chosen : [...chosen, roseFrom(flags.rose)];
  const ours = flags.auto ? variantsFor(flags.labels) : [];
  const streams: Pick<LoadedStream, "name" | "kind">[] = [];
  const outcomes: Outcome[] = [];
  for (const load of chosenStreams(flags)) {
    const stream = await load();
    streams.push({ name: stream.name, kind: stream.kind });
    const input = inputOf(stream, scheduleOf(flags.labels, stream.labels, stream.chunk));
    for (const variant of ours) outcomes.push(measureOurs(variant, stream, input, flags.seeds));
    for (const peer of peers.filter(({ kinds }) => kinds.includes(stream.kind))) {
      outcomes.push(measurePeer(peer, input, { cap, seeds: flags.peerSeeds, cached: flags.cached }));
    }
  }
  console.log(`Labels: ${flags.labels}.`);
  printReport(outcomes, peers);
  if (flags.chart !== undefined) writeFileSync(flags.chart, drawChart(panelsOf(outcomes, streams)));
  if (flags.ranks !== undefined) writeFileSync(flags.ranks, drawRanks(rankingsOf(outcomes)));
}

const speedFlags = { ...flags, cap };
if (flags.pauses) printPauses(readSuite(flags.data, flags.stream), speedFlags);
else if (flags.speed) printRatios(await runRounds(readSuite(flags.data, flags.stream), speedFlags), speedFlags);
else await compareQuality();
