import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Classifier } from "../../src/index.js";
import type { Regime } from "../label-schedule.js";
import { replay } from "../replay.js";
import type { LoadedStream } from "../suite.js";
import type { Input } from "./input.js";
import type { Figures, Outcome } from "./outcome.js";
import { digestOf, RESULTS } from "./run.js";

/** A way to run our default learner. */
export interface Variant {
  readonly name: string;
  readonly observe: boolean;
  /** The stream's own, unless given. */
  readonly chunkSize?: number;
}

/** Holds a digest of the package that this program is linked to. */
const BUILD_STAMP = new URL("../../build/stamps/package", import.meta.url);

/** `auto` knows just what the peers know. Its trees wait for a full chunk, so immediate labels call for small ones. */
export function variantsFor(regime: Regime): Variant[] {
  const second =
    regime === "immediate"
      ? { name: "auto-chunk-16", observe: false, chunkSize: 16 }
      : { name: "auto-observe", observe: true };
  return [{ name: "auto", observe: false }, second];
}

/** Figures are cached by the build, so a change to the sources is run anew. */
export function measureOurs(variant: Variant, stream: LoadedStream, input: Input, seeds: number): Outcome {
  const build = readFileSync(BUILD_STAMP, "utf8").slice(0, 8);
  const stem = [stream.name, input.schedule.regime, digestOf(input), variant.name, build].join("_");
  mkdirSync(RESULTS, { recursive: true });
  const runs = Array.from({ length: seeds }, (_, i): Figures => {
    const file = join(RESULTS, `${stem.replace(/[^\w.-]+/g, "-")}_${i + 1}.json`);
    if (!existsSync(file)) writeFileSync(file, JSON.stringify(runOurs(variant, stream, input, i + 1)));
    return JSON.parse(readFileSync(file, "utf8"));
  });
  return { stream: stream.name, tool: variant.name, ours: true, runs };
}

function runOurs(
  { name, observe, chunkSize }: Variant,
  stream: LoadedStream,
  { schedule }: Input,
  seed: number,
): Figures {
  console.error(`running ${name} seed=${seed} on ${stream.name}, with ${schedule.regime} labels`);
  const model = new Classifier({ chunkSize: chunkSize ?? stream.chunk, seed });
  const { metrics, rows, seconds } = replay(model, stream, schedule, observe);
  model.dispose();
  const { kappa, averagePrecision } = metrics;
  // Our own labels already come from the online threshold.
  return { kappa, thresholdKappa: kappa, averagePrecision, rowsPerSecond: rows / seconds, reached: 1 };
}
