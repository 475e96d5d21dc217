import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readDoubles, runProgram } from "../peers/driver.js";
import { PEERS_FOLDER, python } from "../peers/toolchains.js";
import { type Log, millisecondsOf } from "./logs.js";
import type { Run } from "./measures.js";

export const PEER_PACKAGES = ["lightgbm==4.7.0", "pandas==3.1.2"];

/** Chosen for each log, as a data scientist who knew it would. */
const WINDOWS = new Map([
  ["traders", ["1d", "30d", "3650d"]],
  ["clicks", ["1h", "6h", "72h"]],
  ["flights", ["3h", "1d", "30d"]],
]);
const USUAL_WINDOWS = ["1d", "7d", "30d"];

const DRIVER = fileURLToPath(new URL("../../bench/events/lightgbm_aggregates.py", import.meta.url));
const RESULTS = join(PEERS_FOLDER, "results");

let isInstalled = false;

/** Every run is kept, but serves again only if `mayReuse`, and only for the same log, driver and packages. */
export function runPeer(log: Log, mayReuse: boolean): Run & { readonly isReused: boolean } {
  const job = jobOf(log);
  const digest = createHash("sha256").update(job).update(readFileSync(DRIVER)).update(PEER_PACKAGES.join());
  const name = `${log.name.replace(/[^\w.-]+/g, "-")}_${digest.digest("hex").slice(0, 8)}_lightgbm-aggregates.f64`;
  const isReused = mayReuse && existsSync(join(RESULTS, name));
  if (!isReused) runDriver(job, join(RESULTS, name));
  const output = readDoubles(RESULTS, name);
  return { scores: output.subarray(0, -1), cpuSeconds: output[output.length - 1], isReused };
}

function jobOf({ name, events, labels, times, time, entities, delay, positive }: Log): string {
  const fields = new Set<string>();
  for (const event of events) for (const field in event) if (field !== time) fields.add(field);
  return JSON.stringify({
    columns: Object.fromEntries([...fields].map((field) => [field, events.map((event) => event[field] ?? null)])),
    rare: labels.map((label) => Number(label === positive)),
    times,
    entities,
    delay,
    windows: (WINDOWS.get(name) ?? USUAL_WINDOWS).map(millisecondsOf),
  });
}

function runDriver(job: string, result: string): void {
  if (!isInstalled) python.install(PEER_PACKAGES);
  isInstalled = true;
  mkdirSync(RESULTS, { recursive: true });
  const folder = mkdtempSync(join(PEERS_FOLDER, "run-"));
  try {
    const [input, output] = [join(folder, "job.json"), join(folder, "output.f64")];
    writeFileSync(input, job);
    process.stderr.write(runProgram([...python.command(DRIVER), input, output]));
    renameSync(output, result);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
