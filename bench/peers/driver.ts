import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Peer } from "./catalogue.js";
import type { Settings } from "./grids.js";
import type { Input } from "./input.js";
import { PEERS_FOLDER } from "./toolchains.js";

/** A folder that holds one stream as the drivers read it. */
export interface Workspace extends Input {
  readonly folder: string;
}

export const DRIVERS = fileURLToPath(new URL("../../bench/peers/drivers", import.meta.url));
const ONE_THREAD = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };

const installed = new Set<string>();

export function withWorkspace<Given extends Pick<Input, "files">, T>(
  input: Given,
  use: (workspace: Given & Pick<Workspace, "folder">) => T,
): T {
  mkdirSync(PEERS_FOLDER, { recursive: true });
  const folder = mkdtempSync(join(PEERS_FOLDER, "run-"));
  try {
    for (const [name, content] of Object.entries(input.files)) writeFileSync(join(folder, name), content);
    return use({ ...input, folder });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function runDriver(
  peer: Peer,
  workspace: Workspace,
  cap: number,
  warmUp: number,
  settings: Settings = [],
): void {
  const { folder, stream, labels, schedule } = workspace;
  if (!installed.has(peer.name)) peer.toolchain.install(peer.packages);
  installed.add(peer.name);
  const timing = schedule.regime === "immediate" ? ["immediate"] : [];
  const job = [folder, stream.kind, schedule.chunk, labels.classes.length, cap, warmUp, schedule.firstScored].map(
    String,
  );
  const start = peer.toolchain.command(join(DRIVERS, peer.driver));
  // Standard output is kept for the report.
  process.stderr.write(runProgram([...start, ...job, ...timing, ...(peer.settings ?? []), ...settings]));
}

/** Gives its standard output. */
export function runProgram([program, ...parameters]: readonly string[]): string {
  const env = { ...process.env, ...ONE_THREAD };
  return execFileSync(program, parameters, { env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

export function readDoubles(folder: string, name: string): Float64Array {
  // Copied, since a small file's Buffer may not be aligned.
  return new Float64Array(new Uint8Array(readFileSync(join(folder, name))).buffer);
}
