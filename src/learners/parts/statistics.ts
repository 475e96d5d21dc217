import type { Batch } from "../../features/batch.js";
import { type Floats, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import type { Scores } from "./scores.js";

const addresses = scratch.block(Int32Array);
const weights = scratch.block(Float32Array);
const results = scratch.block(Float32Array);

function listed(inputs: readonly Scores[]): number {
  results.reserve(inputs.length * (inputs.length + 1));
  return addresses.assign(inputs.map(({ block }) => block.pointer)).pointer;
}

/** For each pair of forecasts, the sum of the products of their errors. The diagonal has each one's Brier loss. */
export function errorProducts(
  forecasts: readonly Scores[],
  chunk: Batch,
  rowWeights: Floats,
  classWeights?: readonly number[],
): Float32Array {
  const { labels, classCount, count } = chunk;
  const size = forecasts.length;
  weights.fill(classCount, 1).assign(classWeights ?? []);
  // biome-ignore format: kernel arguments
  kernels().errorProducts(
    listed(forecasts), size, labels.pointer, rowWeights.pointer, weights.pointer, classCount, forecasts[0].stride, count, results.pointer,
  );
  return results.read(size * size);
}

/** The gradient of the log likelihood by each input's coefficient, followed by the matrix of its curvature. */
export function likelihoodSlopes(
  inputs: readonly Scores[],
  probabilities: Scores,
  chunk: Batch,
  rowWeights: Floats,
): Float32Array {
  const size = inputs.length;
  // biome-ignore format: kernel arguments
  kernels().stackingSlopes(
    listed(inputs), size, probabilities.block.pointer, chunk.labels.pointer, rowWeights.pointer, chunk.classCount, probabilities.stride,
    chunk.count, results.pointer, results.at(size),
  );
  return results.read(size * (size + 1));
}
