// Builds what one benchmark runs. Under tsx, each closure is wrapped to keep its name, which is slow.
import { Argument, Command } from "commander";
import { buildPackage, buildWasm } from "./bundling/package.js";
import { bundleWithSources, linkToPackage } from "./bundling/programs.js";

/** These reach members that the package renames, so they cannot be linked to it. */
const WITH_SOURCES: Readonly<Record<string, string[]>> = {
  events: ["events", "events/footprint"],
  papers: ["papers"],
  quality: ["quality"],
};

const LINKED: Readonly<Record<string, string[]>> = {
  browser: [],
  learners: ["learners"],
  memory: ["memory"],
  peers: [
    "peers",
    "peers/drivers/bayes",
    "speed/ours",
    "speed/pauses",
    "speed/parse-only",
    "speed/read-columns",
    "speed/read-only",
  ],
};

const names = Object.keys({ ...LINKED, ...WITH_SOURCES });
const [name] = new Command("bench:build").addArgument(new Argument("<benchmark>").choices(names)).parse().args;

await buildWasm();
if (name in WITH_SOURCES) {
  await bundleWithSources(WITH_SOURCES[name]);
} else {
  await buildPackage();
  await linkToPackage(LINKED[name]);
}
