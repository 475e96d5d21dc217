import { fileURLToPath } from "node:url";
import { runProgram } from "../peers/driver.js";
import { busyEntityCosts, singleCallCosts } from "./costs.js";
import { LABEL_PATTERNS, runPattern } from "./label-patterns.js";
import { type Log, type LogEntry, loadLog } from "./logs.js";
import { averagePrecision, mean } from "./measures.js";
import { runOurs } from "./ours.js";
import { PEER_PACKAGES, runPeer } from "./peer.js";
import { fixed, meanAndRange, printRow, REPORTED_PASSES } from "./table.js";

export interface Settings {
  readonly seeds: readonly number[];
  readonly maxRows: number;
  readonly peer: "run" | "reuse" | "skip";
}

/** A table of the report. */
interface Section {
  readonly title: string;
  readonly note: string;
  readonly columns: readonly string[];
  printRows(entry: LogEntry, settings: Settings): Promise<void> | void;
}

const FOOTPRINT = fileURLToPath(new URL("../../build/bench/footprint.js", import.meta.url));

async function printComparison(entry: LogEntry, { seeds, maxRows, peer }: Settings): Promise<void> {
  const log = await loadLog(entry, maxRows);
  const runs = seeds.map((seed) => runOurs(log, seed));
  const precisions = runs.map(({ scores }) => averagePrecision(log, scores));
  const seconds = runs.map(({ cpuSeconds }) => cpuSeconds);
  const rival = peer === "skip" ? undefined : runPeer(log, peer === "reuse");
  printRow([
    log.name,
    fixed(log.events.length, 0),
    meanAndRange(precisions, 3),
    rival ? fixed(averagePrecision(log, rival.scores), 3) : "-",
    meanAndRange(seconds, 2),
    rival ? fixed(rival.cpuSeconds, 2) + (rival.isReused ? " (an earlier run)" : "") : "-",
    rival ? fixed(rival.cpuSeconds / mean(seconds), 1) : "-",
  ]);
}

async function printPatterns(entry: LogEntry, { seeds, maxRows }: Settings): Promise<void> {
  const log = await loadLog(entry, maxRows);
  for (const pattern of LABEL_PATTERNS) {
    const runs = seeds.map((seed) => runPattern(log, pattern, seed));
    const precisions = runs.map(({ scores }) => averagePrecision(log, scores));
    const seconds = mean(runs.map(({ cpuSeconds }) => cpuSeconds));
    printRow([log.name, pattern.name, meanAndRange(precisions, 3), fixed(runs[0].corrected, 0), fixed(seconds, 2)]);
  }
}

function costRows(costsOf: (log: Log) => number[]): Section["printRows"] {
  return async (entry, { maxRows }) => {
    const [cost, baseline] = costsOf(await loadLog(entry, maxRows));
    printRow([entry.name, fixed(cost, 1), fixed(baseline, 1), fixed(cost / baseline, 2)]);
  };
}

function footprintRows(measure: "sizes" | "growth"): Section["printRows"] {
  return (entry, { maxRows }) => {
    const command = [process.execPath, "--expose-gc", FOOTPRINT, measure, JSON.stringify(entry), `${maxRows}`];
    process.stdout.write(runProgram(command));
  };
}

export const SECTIONS: Readonly<Record<string, Section>> = {
  peer: {
    title: "Against LightGBM on aggregates",
    note:
      "Average precision (AP) is over the last 60% of rows. Our CPU time covers scoring, history and learning, through " +
      "the replay port that `evaluate --time` uses. The peer's covers aggregates, refits and predictions, with " +
      `${PEER_PACKAGES.join(" and ")}. Rows are in memory; the peer's times are already parsed, and ours are not.`,
    columns: ["rows", "our AP", "peer's AP", "our CPU s", "peer's CPU s", "times as fast"],
    printRows: printComparison,
  },
  labels: {
    title: "Label patterns",
    note:
      "Through `scoreMany` and `labelMany`, with a batch ending wherever a label is due. Early rare labels take a " +
      "quarter of the log's delay, and the rest expire at the whole of it. Corrections take the whole delay, after " +
      "the default label at half of it.",
    columns: ["pattern", "AP", "corrected", "CPU s"],
    printRows: printPatterns,
  },
  score: {
    title: "One call",
    note: "Microseconds of CPU. Both models are trained on the same rows, of at most the log's first 100,000.",
    columns: ["`score` with an id", "`Classifier.predict`", "ratio"],
    printRows: costRows(singleCallCosts),
  },
  skew: {
    title: "One entity with half of all events",
    note: "Microseconds of CPU an event, in a replay of at most 100,000 rows whose first entity field is drawn anew.",
    columns: ["one has half", "even", "ratio"],
    printRows: costRows(busyEntityCosts),
  },
  bytes: {
    title: "Bytes an entity and a waiting event",
    note:
      "By `status()`, and by the growth of the process's objects, buffers and WASM heap. The process's figure for an " +
      "entity includes the rest of an untrained model, and the WASM heap grows by doubling, so both are rough.",
    columns: ["entities", "bytes each", "by the process", "waiting", "bytes each", "by the process"],
    printRows: footprintRows("sizes"),
  },
  growth: {
    title: "Memory at the caps",
    note:
      "The log is repeated with later times and new ids, under caps that one pass fills. Each cell has, in MB, " +
      "`status().bytes`, the growth of the process's objects, buffers and WASM heap, and all its resident memory.",
    columns: ["`maxEntities`", "`maxRows`", ...REPORTED_PASSES.map((pass) => `${pass}x`)],
    printRows: footprintRows("growth"),
  },
};
