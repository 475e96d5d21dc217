import { fileURLToPath } from "node:url";
import { PEERS, type Peer } from "../peers/catalogue.js";
import { readDoubles, runDriver, runProgram, type Workspace } from "../peers/driver.js";
import { node } from "../peers/toolchains.js";
import type { Stream } from "../suite.js";
import type { Goal } from "./goals.js";
import { BATCH_ROWS, PREDICTION_SECONDS, WARM_UP_SECONDS, WINDOW_CHUNKS } from "./rules.js";

const CLI = fileURLToPath(new URL("../../build/package/cli.js", import.meta.url));

/** Rows a second. */
export function timeOurs({ work, learner }: Goal, stream: Stream): number {
  if (work !== "file") return Number(runProgram([...node.command("ours.ts"), work, learner, JSON.stringify(stream)]));
  const { output, wall } = runNode(CLI, "evaluate", stream.file, "--chunk", `${stream.chunk}`, "--json");
  const { rows, seconds }: { rows: number; seconds: number } = JSON.parse(output);
  return rows / (wall - seconds);
}

/** Rows a second. */
export function timeRival({ work }: Goal, rival: string, stream: Stream, workspace: Workspace, cap: number): number {
  if (work === "file") {
    const script = fileURLToPath(new URL("../../build/bench/parse-only.js", import.meta.url));
    const { output, wall } = runNode(script, stream.file);
    return Number(output) / wall;
  }
  const peer = PEERS.find(({ name }) => name === rival);
  if (peer === undefined) throw new Error(`there is no peer "${rival}"`);
  if (work === "stream") return streamRate(peer, workspace, cap);
  const predictor = { ...peer, driver: "lightgbm_predict.py", extraArguments: [work, `${BATCH_ROWS}`] };
  runDriver(predictor, workspace, PREDICTION_SECONDS, PREDICTION_SECONDS);
  return readDoubles(workspace.folder, "rate.f64")[0];
}

function streamRate(peer: Peer, workspace: Workspace, cap: number): number {
  const { folder, stream, labels } = workspace;
  const rows = labels.indices.length;
  runDriver(peer, workspace, cap, WARM_UP_SECONDS);
  const clock = [0, ...readDoubles(folder, "clock.f64")];
  const chunks = clock.length - 1;
  // Until its window is full, LightGBM refits on fewer rows than it will for the rest of the stream.
  const skipped = peer.name === "lightgbm" ? WINDOW_CHUNKS : 0;
  if (chunks <= skipped) throw new Error(`${peer.name} did not get past chunk ${skipped} of ${stream.name}`);
  return (Math.min(rows, chunks * stream.chunk) - skipped * stream.chunk) / (clock[chunks] - clock[skipped]);
}

function runNode(...parameters: string[]): { output: string; wall: number } {
  const start = performance.now();
  const output = runProgram([process.execPath, ...parameters]);
  return { output, wall: (performance.now() - start) / 1000 };
}
