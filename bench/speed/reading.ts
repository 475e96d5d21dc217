import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { PARQUET_WRITER } from "../peers/catalogue.js";
import { DRIVERS, runProgram } from "../peers/driver.js";
import { node, python } from "../peers/toolchains.js";
import type { Stream } from "../suite.js";
import { THIS_BUILD } from "./job.js";
import type { ReadingRates } from "./reading-rates.js";
import type { Settings } from "./rules.js";
import type { Timing } from "./timings.js";

/** One stream's rows, three ways. */
export type Copies = Record<"gzipped CSV" | "CSV" | "Parquet", string>;

export function writeCopies({ file }: Stream, folder: string): Copies {
  const [plain, parquet] = ["rows.csv", "rows.parquet"].map((name) => join(folder, name));
  writeFileSync(plain, gunzipSync(readFileSync(file)));
  python.install([PARQUET_WRITER]);
  runProgram([...python.command(join(DRIVERS, "to_parquet.py")), plain, parquet]);
  return { "gzipped CSV": file, CSV: plain, Parquet: parquet };
}

/** Beside a Parquet row, the peer and the earlier build read the plain CSV. */
export function timeReading({ name: stream, chunk }: Stream, copies: Copies, { before }: Settings): Timing[] {
  const rates = (program: string, ...parameters: string[]): ReadingRates =>
    JSON.parse(runProgram([...node.command(program), ...parameters]));
  const command = (build: string, file: string): number =>
    rateOutsideSeconds([process.execPath, join(build, "cli.js"), "evaluate", file, "--chunk", `${chunk}`, "--json"]);

  return Object.entries(copies).flatMap(([format, file]) => {
    const text = format === "Parquet" ? copies.CSV : file;
    const peer = rates("parse-only.ts", text);
    const earlier = before === undefined ? undefined : rates("read-only.ts", text, before);
    const inBothStates = (work: string, ours: ReadingRates): Timing[] =>
      (["cold", "warm"] as const).map((state) => ({
        work: `${work}, ${state === "cold" ? "new process" : "warm"}`,
        stream,
        ours: ours[state],
        before: earlier?.[state],
        peers: { papaparse: peer[state] },
      }));
    return [
      ...inBothStates(`\`readRows\` on ${format}`, rates("read-only.ts", file, THIS_BUILD)),
      ...(format === "gzipped CSV" ? [] : inBothStates(`columns from ${format}`, rates("read-columns.ts", file))),
      {
        work: `\`skewstream evaluate\` on ${format}, outside its \`seconds\``,
        stream,
        ours: command(THIS_BUILD, file),
        before: before === undefined ? undefined : command(before, text),
        peers: { papaparse: rateOutsideSeconds([...node.command("parse-only.ts"), text, "once"]) },
      },
    ];
  });
}

/** In wall time, less the `seconds` that the program prints. */
function rateOutsideSeconds(command: readonly string[]): number {
  const start = performance.now();
  const { rows, seconds } = JSON.parse(runProgram(command));
  return rows / ((performance.now() - start) / 1000 - seconds);
}
