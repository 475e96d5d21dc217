import { fileURLToPath } from "node:url";
import { printTable, whole } from "../markdown.js";
import { median } from "../median.js";
import { runProgram } from "../peers/driver.js";
import type { Stream } from "../suite.js";
import { type Job, THIS_BUILD } from "./job.js";
import type { Pauses } from "./pauses.js";
import type { Settings } from "./rules.js";

const PROGRAM = fileURLToPath(new URL("../../build/bench/pauses.js", import.meta.url));

/** With Node's default threads, since a collector that is held to one would lengthen its pauses. */
const timePauses = (job: Job): Pauses => JSON.parse(runProgram([process.execPath, PROGRAM, JSON.stringify(job)]));

export function printPauses(streams: readonly Stream[], { rounds, before }: Settings): void {
  const builds = before === undefined ? [THIS_BUILD] : [THIS_BUILD, before];
  const lines = streams.map((stream) => {
    const runs = Array.from({ length: rounds }, () => builds.map((build) => timePauses({ build, stream })));
    const cells = builds.flatMap((_, build) =>
      (["cold", "warm"] as const).map((state) => median(runs.map((run) => run[build][state])).toFixed(1)),
    );
    return [stream.name, runs.map(([{ coldRow }]) => whole(coldRow)).join("; "), ...cells];
  });
  const titles = ["new process (ms)", "warm (ms)"];
  const others = before === undefined ? [] : titles.map((title) => `before: ${title}`);
  printTable(["stream", "new process: at row", ...titles, ...others], lines);
  console.log(`
- A figure is the longest \`learn(row, label)\` of a model with default options over a whole stream, in
  wall time, as the median of ${rounds} run(s). It includes compiling, and collecting garbage in a heap that holds its rows.
- The first model of a new process gives one figure. A second model in the same process gives the warm one.`);
}
