import { Command, InvalidArgumentError, Option } from "commander";
import { readEntries } from "./events/logs.js";
import { SECTIONS, type Settings } from "./events/sections.js";
import { printHead } from "./events/table.js";

interface Flags {
  data?: string;
  log?: string[];
  section: string[];
  seeds: number;
  rows?: number;
  peer: boolean;
  reusePeer?: boolean;
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}

const sectionNames = Object.keys(SECTIONS);
const flags = new Command("bench:events")
  .description("Measures EventClassifier on raw event logs, beside LightGBM on aggregates built for each log.")
  .option("--data <dir>", "a folder with a suite.json of event logs (default: the generated payments)")
  .option("--log <names...>", "only these logs (default: all)")
  .addOption(new Option("--section <names...>", "the tables to make").choices(sectionNames).default(sectionNames))
  .option("--seeds <n>", "runs of our model, with seeds from 1, for each average precision", parseCount, 3)
  .option("--rows <n>", "only each log's first rows", parseCount)
  .option("--no-peer", "leave the peer out")
  .option("--reuse-peer", "take the peer's results from an earlier run, where there is one")
  .parse()
  .opts<Flags>();

const entries = readEntries(flags.data, flags.log);
const settings: Settings = {
  seeds: Array.from({ length: flags.seeds }, (_, index) => index + 1),
  maxRows: flags.rows ?? Number.POSITIVE_INFINITY,
  peer: !flags.peer ? "skip" : flags.reusePeer ? "reuse" : "run",
};

for (const name of flags.section) {
  const { title, note, columns, printRows } = SECTIONS[name];
  printHead(title, note, columns);
  for (const entry of entries) await printRows(entry, settings);
}
