import { Command } from "commander";
import { parseWholeNumber } from "../src/cli/flags/learner-flags.js";
import { loadLog, readEntries } from "./events/logs.js";
import { printSpeed } from "./kafka/speed.js";
import { printStaleness } from "./kafka/staleness.js";

interface Flags {
  data?: string;
  thousands: number;
  rounds: number;
  staleness?: string[];
  log?: string[];
  seeds: number;
}

const { data, thousands, rounds, staleness, log, seeds } = new Command("bench:kafka")
  .description("Times one replica against a bare consume-and-produce loop, on a local broker. See docs/scaling.md.")
  .option("--data <dir>", "a folder with a suite.json that lists credit, or with --staleness, event logs")
  .option("--thousands <n>", "of rows in a run", parseWholeNumber, 500)
  .option("--rounds <n>", "runs behind each median", parseWholeNumber, 3)
  .option(
    "--staleness <times...>",
    "instead, compares one replica's precision with two's, at such as 6h between snapshots",
  )
  .option("--log <names...>", "with --staleness, only these logs (default: all)")
  .option("--seeds <n>", "with --staleness, runs of each setting", parseWholeNumber, 1)
  .parse()
  .opts<Flags>();

if (staleness === undefined) await printSpeed(data, thousands, rounds);
else for (const entry of readEntries(data, log)) printStaleness(await loadLog(entry), staleness, seeds);
