import { createHash } from "node:crypto";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { Peer } from "./catalogue.js";
import { readDoubles, runDriver, withWorkspace } from "./driver.js";
import type { Settings } from "./grids.js";
import type { Input } from "./input.js";
import { PEERS_FOLDER } from "./toolchains.js";

export interface Run {
  /** For each predicted row, the peer's own label and then a probability for each class. */
  readonly predictions: Float64Array;
  /** How many the peer got through, predicted or not. */
  readonly chunks: number;
  readonly seconds: number;
}

export const RESULTS = join(PEERS_FOLDER, "results");

/** Raw predictions are cached, not scores, so that a change to the scorer or the threshold needs no new run. */
export function cachedRun(peer: Peer, input: Input, cap: number, settings: Settings): Run | undefined {
  const folder = Object.values(foldersOf(peer, input, cap, settings)).find((each) =>
    existsSync(join(each, "output.f64")),
  );
  return folder === undefined ? undefined : readRun(folder);
}

/** Runs the peer and caches the result. */
export function runPeer(peer: Peer, input: Input, cap: number, settings: Settings): Run {
  const { stream, schedule } = input;
  console.error(`running ${[peer.name, ...settings].join(" ")} on ${stream.name}, with ${schedule.regime} labels`);
  return withWorkspace(input, (workspace) => {
    runDriver(peer, workspace, cap, 0, settings);
    const run = readRun(workspace.folder);
    const { whole, capped } = foldersOf(peer, input, cap, settings);
    const folder = run.chunks === schedule.arrivals.length ? whole : capped;
    mkdirSync(folder, { recursive: true });
    // The output goes last, since it marks the result as complete.
    for (const name of ["clock.f64", "output.f64"]) renameSync(join(workspace.folder, name), join(folder, name));
    return run;
  });
}

function readRun(folder: string): Run {
  const output = readDoubles(folder, "output.f64");
  const chunks = readDoubles(folder, "clock.f64").length;
  return { predictions: output.subarray(0, -1), chunks, seconds: output[output.length - 1] };
}

/** A run that reached the stream's end serves every cap, and comes first. */
function foldersOf(peer: Peer, input: Input, cap: number, settings: Settings): { whole: string; capped: string } {
  const parts = [input.stream.name, input.schedule.regime, digestOf(input), peer.name, peer.packages[0], ...settings];
  const stem = join(RESULTS, parts.join("_").replace(/[^\w.-]+/g, "-"));
  return { whole: `${stem}_whole`, capped: `${stem}_${cap}` };
}

/** Of all that a driver is told about the stream, so that a changed stream or schedule is run anew. */
export function digestOf({ stream, schedule, files }: Input): string {
  const hash = createHash("sha256").update([stream.kind, schedule.chunk, schedule.firstScored].join());
  for (const content of Object.values(files)) hash.update(content);
  return hash.digest("hex").slice(0, 8);
}
