import { Bench } from "tinybench";
import { Stage } from "../test/wasm/stage.js";
import { kernelCases } from "./kernels/cases.js";

// A kernel's twin is the TypeScript version in test/wasm/twins/ that the property tests hold it to. The timed twins use
// typed arrays, allocate nothing, search bins without branches and share one pass over a row between classes or centres.
// So a ratio measures WASM and SIMD together against tuned JavaScript, and usually repeats to within a tenth.

const ROUNDS = 5;

function medianMicroseconds(run: () => void): number {
  const [{ result }] = new Bench({ time: 40, warmupTime: 20, throws: true }).add("run", run).runSync();
  if (result.state !== "completed") throw new Error(`the benchmark ended as ${result.state}`);
  return result.latency.p50 * 1000;
}

const wanted = process.argv.slice(2);
console.log("| kernel | size | WASM (µs) | twin (µs) | ratio |\n| --- | --- | ---: | ---: | ---: |");
for (const { name, size, kernel, twin } of kernelCases(new Stage())) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  // The sides take turns and each keeps its best round, so a busy spell cannot favour one of them.
  let kernelTime = Infinity;
  let twinTime = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    kernelTime = Math.min(kernelTime, medianMicroseconds(kernel));
    twinTime = Math.min(twinTime, medianMicroseconds(twin));
  }
  const figures = [kernelTime.toFixed(1), twinTime.toFixed(1), `${(twinTime / kernelTime).toFixed(1)}x`];
  console.log(`| \`${name}\` | ${size} | ${figures.join(" | ")} |`);
}
