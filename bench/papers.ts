import { Command } from "commander";
import { parseWholeNumber } from "../src/cli/flags/learner-flags.js";
import { sequence } from "../src/math/arithmetic.js";
import { cfimExperiments } from "./papers/cfim-experiments.js";
import { runExperiment } from "./papers/experiment.js";
import { huwrsExperiments } from "./papers/huwrs-experiments.js";
import { suiteLoader } from "./papers/sources.js";
import { metricTable } from "./papers/tables.js";

interface Flags {
  data: string;
  experiment?: string[];
  stream?: string[];
  seeds: number;
  seed: number;
}

const command = new Command("bench:papers")
  .description("Repeats the experiments of the CFIM and HUWRS.IP papers, and prints Markdown. See docs/papers.md.")
  .requiredOption("--data <dir>", "a folder with a suite.json")
  .option("--experiment <names...>", "such as cfim or huwrs-ip; docs/papers.md names them (default: all)")
  .option("--stream <names...>", "streams as the tables name them, such as Spam1 or sea-5% (default: all)")
  .option("--seeds <n>", "runs of each learner on each stream", parseWholeNumber, 5)
  .option("--seed <n>", "the first seed", parseWholeNumber, 1);
const flags = command.parse().opts<Flags>();
if (flags.seeds < 1) command.error("error: --seeds takes a whole number from 1");

function checkNames(kind: string, wanted: readonly string[] | undefined, known: readonly { name: string }[]): void {
  const names = new Set(known.map(({ name }) => name));
  const unknown = wanted?.find((name) => !names.has(name));
  if (unknown !== undefined) command.error(`error: unknown ${kind} "${unknown}"; choose ${[...names].join(", ")}`);
}

const load = suiteLoader(flags.data);
const all = [...cfimExperiments(load), ...huwrsExperiments(load)];
checkNames("experiment", flags.experiment, all);
const chosen = all.filter(({ name }) => flags.experiment?.includes(name) ?? true);
const theirStreams = chosen.flatMap(({ streams }) => streams);
checkNames("stream", flags.stream, theirStreams);

for (const whole of chosen) {
  const experiment = { ...whole, streams: whole.streams.filter(({ name }) => flags.stream?.includes(name) ?? true) };
  if (experiment.streams.length === 0) continue;
  const runs = await runExperiment(experiment, sequence(flags.seeds, flags.seed));
  console.log(`## ${experiment.title}\n`);
  for (const metric of experiment.metrics) console.log(`${metricTable(experiment, runs, metric)}\n`);
}
