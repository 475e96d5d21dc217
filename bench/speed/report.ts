import { cpus } from "node:os";
import { printTable, whole } from "../markdown.js";
import { LEARNING_RIVALS, PARQUET_WRITER, PREDICTING_RIVAL } from "../peers/catalogue.js";
import { type Comparison, comparisonsOf } from "./comparisons.js";
import { CELLS_A_TEXT, LOOP_SECONDS, OUR_WARM_UP_SECONDS, type Settings, WARM_UP_SECONDS } from "./rules.js";
import type { Timing } from "./timings.js";

type Figure = (comparison: Comparison) => number | undefined;

const RATES: Record<string, Figure> = {
  "our rows a second": ({ ours }) => ours,
  "without `observe`": ({ unobserved }) => unobserved,
  before: ({ before }) => before,
};

const RATIOS: Record<string, Figure> = {
  "ours over the fastest peer": ({ ours, fastestPeer }) => ours / fastestPeer,
  "the same without `observe`": ({ unobserved, fastestPeer }) => unobserved && unobserved / fastestPeer,
  "the same before": ({ before, fastestPeer }) => before && before / fastestPeer,
  "now over before": ({ ours, before }) => before && ours / before,
};

const ratio = (value: number): string => value.toFixed(value < 0.1 ? 3 : value < 10 ? 2 : 1);

export function printRatios(timings: readonly Timing[], settings: Settings): void {
  const byWork = comparisonsOf(timings);
  const all = [...byWork.values()].flat();
  const [rates, ratios] = [RATES, RATIOS].map((columns) =>
    Object.entries(columns).filter(([, figure]) => all.some((each) => figure(each) !== undefined)),
  );
  const titles = (columns: typeof rates): string[] => columns.map(([title]) => title);

  printTable(
    ["work", "stream", ...titles(rates), "their rows a second", ...titles(ratios)],
    all.map((each) => [
      each.work,
      each.stream,
      ...rates.map(([, figure]) => range([figure(each)], whole)),
      Object.entries(each.peers)
        .map(([name, rate]) => `${name} ${whole(rate)}`)
        .join("; "),
      ...ratios.map(([, figure]) => range([figure(each)], ratio)),
    ]),
  );
  printTable(
    ["work", "streams lost", ...titles(ratios)],
    [...byWork].map(([work, streams]) => [
      work,
      `${streams.filter(({ ours, fastestPeer }) => ours < fastestPeer).length} of ${streams.length}`,
      ...ratios.map(([, figure]) => range(streams.map(figure), ratio)),
    ]),
  );
  console.log(`\n${method(settings)}`);
}

function range(figures: readonly (number | undefined)[], format: (value: number) => string): string {
  const known = figures.filter((figure) => figure !== undefined);
  if (known.length === 0) return "-";
  return [...new Set([Math.min(...known), Math.max(...known)].map(format))].join(" to ");
}

function method({ rounds, cells, cap }: Settings): string {
  const peers = [...LEARNING_RIVALS, PREDICTING_RIVAL].map(({ packages }) => `\`${packages[0]}\``);
  return `- A rate is in rows a second of CPU time, as the median of ${rounds} run(s), with the tools taking turns. Each run is a new
  process that works on one thread. Every tool gets the same rows: a table up to ${whole(cells)} cells, or the first
  ${whole(cells / CELLS_A_TEXT)} rows of words or text. A ratio below 1 is a loss.
- Our clock covers a new model that predicts, observes and learns each chunk of rows in memory, with the suite's chunk
  size. It includes splitting text into words, collecting garbage and Node's compiling threads, but not reading or
  scoring. No peer has a step like \`observe\`, so a further column leaves it out. "New process" is the process's first
  pass, and "warm" is a new model's pass after at least ${OUR_WARM_UP_SECONDS} s of them.
- LightGBM, with its defaults, is refitted on a full window of ten chunks and predicts the next. After one refit to warm
  up, it is timed for ${cap} s at places spread over the stream, and that time is scaled by the trees that all windows need.
  A window of one class costs it nothing.
- MOA's forest has ten trees. It warms up for ${WARM_UP_SECONDS} s, and a new forest is timed for ${cap} s from the stream's start, while
  its trees are small, so it may not reach our last rows. Java's compiling and collecting threads are off its clock.
- Vowpal Wabbit runs its native loop over a file (\`-d FILE\`, logistic loss), less its time on an empty one. Its parser
  has a second thread, so both threads count, in the cheaper of a run on one core and a run on any. The words are split
  and lower-cased for it beforehand. It predicts and learns a row in one step, and writes no predictions. A short stream
  is repeated up to 3 MB.
- \`predictColumns\` and CatBoost predict the whole table from the same columns of 32-bit floats, with categories as
  codes, for ${LOOP_SECONDS} s after as long a warm-up. Our \`auto\` has learned the table and gives probabilities. CatBoost has 100
  trees of depth 6 and 32 borders, fitted on about 2,000 rows of all classes. It gives raw scores, from
  the faster of an array and a ready \`Pool\`.
- \`readRows\` reads a whole file into row objects, against a script that parses it into arrays of numbers with Papa
  Parse. "Columns" are what the commands give a model, with no object a row. The package does not export that step, so it
  is bundled from the sources, and its "before" is \`readRows\`. Warm reading follows ${LOOP_SECONDS} s of further passes. The
  Parquet file is written by \`${PARQUET_WRITER}\` with its defaults, and beside it the script and the earlier build read the
  plain CSV. The command's rows alone are in wall time, with Node's start-up on both sides: its time less its
  \`seconds\`, against that script's.
- The peers are ${peers.join(", ")}.
- Node ${process.versions.node} ran on ${cpus().length} cores of ${cpus()[0]?.model}.`;
}
