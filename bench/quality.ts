import { Command, Option } from "commander";
import { addLearnerFlags, createModels } from "../src/cli/flags/learner-flags.js";
import { LEARNERS } from "../src/learners/registry.js";
import { compareDisguises, type DisguiseFlags } from "./disguises/compare.js";
import { labelsOption, type Regime, scheduleOf } from "./label-schedule.js";
import { type Replay, replay } from "./replay.js";
import { addStreamFlags, chosenStreams } from "./stream-flags.js";

interface Flags extends DisguiseFlags {
  labels: Regime;
  observe: boolean;
  disguises?: boolean;
}

/** In the order of the table's columns. An undefined metric is NaN, so that it shows in every mean. */
type Figures = number[];

const command = new Command("bench:quality")
  .description("Runs our learners over a suite of streams. --chunk overrides the suite's; --seed is the first seed.")
  .addOption(labelsOption)
  .option("--no-observe", "show a learner no row before its label arrives")
  .option("--seeds <n>", "runs of each learner on each stream", Number, 3)
  .addOption(
    new Option("--disguises", "score disguised spam instead, beside other tools (default learner: auto)").conflicts([
      "labels",
      "derived",
    ]),
  )
  .option("--no-peers", "with --disguises, leave out the other tools, which need Python");
addStreamFlags(command);
addLearnerFlags(command);
const flags = command.parse().opts<Flags>();
if (!Number.isInteger(flags.seeds) || flags.seeds < 1) command.error("error: --seeds takes a whole number from 1");

function figuresOf({ metrics, rows, seconds }: Replay): Figures {
  const { kappa, averagePrecision, logLoss, brier } = metrics;
  return [kappa, averagePrecision, logLoss, brier, rows / seconds].map((figure) => figure ?? Number.NaN);
}

/** Rates differ a hundredfold between streams, so theirs is a geometric mean. */
function meanOf(runs: readonly Figures[]): Figures {
  const mean = (figure: (run: Figures) => number) => runs.reduce((sum, run) => sum + figure(run), 0) / runs.length;
  const metrics = [0, 1, 2, 3].map((column) => mean((run) => run[column]));
  return [...metrics, Math.exp(mean((run) => Math.log(run[4])))];
}

function printRow(stream: string, learner: string, figures: Figures): void {
  const metrics = figures.slice(0, 4).map((figure) => figure.toFixed(4));
  console.log(`| ${[stream, learner, ...metrics, Math.round(figures[4]).toLocaleString("en-US")].join(" | ")} |`);
}

async function compareLearners(): Promise<void> {
  const streams = chosenStreams(flags);
  const learners = flags.learner ?? LEARNERS.map(({ name }) => name);
  const streamMeans = learners.map((): Figures[] => []);

  console.log("| stream | learner | kappa | average precision | log loss | Brier | rows a second |");
  console.log(`| --- | --- |${" ---: |".repeat(5)}`);
  for (const load of streams) {
    const stream = await load();
    const runs = learners.map((): Figures[] => []);
    for (let run = 0; run < flags.seeds; run++) {
      const models = createModels({ chunk: stream.chunk, ...flags, learner: learners, seed: (flags.seed ?? 1) + run });
      for (const [i, model] of models.entries()) {
        const schedule = scheduleOf(flags.labels, stream.labels, model.options.chunkSize);
        runs[i].push(figuresOf(replay(model, stream, schedule, flags.observe)));
        model.dispose();
      }
    }
    for (const [i, learner] of learners.entries()) {
      const figures = meanOf(runs[i]);
      streamMeans[i].push(figures);
      printRow(stream.name, learner, figures);
    }
  }
  for (const [i, learner] of learners.entries()) printRow("**mean**", learner, meanOf(streamMeans[i]));
}

await (flags.disguises ? compareDisguises(flags) : compareLearners());
