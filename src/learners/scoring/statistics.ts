import type { Batch } from "../../features/batch.js";
import { scratch } from "../../wasm/heap.js";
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
  classWeights?: readonly number[],
): Float32Array {
  const { labels, classCount, count } = chunk;
  const size = forecasts.length;
  weights.fill(classCount, 1).assign(classWeights ?? []);
  // biome-ignore format: kernel arguments
  kernels().errorProducts(
    listed(forecasts), size, labels.pointer, chunk.weights.pointer, weights.pointer, classCount, forecasts[0].stride, count, results.pointer,
  );
  return results.read(size * size);
}

/** The gradient of the log likelihood by each input's coefficient, followed by the matrix of its curvature. */
export function likelihoodSlopes(inputs: readonly Scores[], probabilities: Scores, chunk: Batch): Float32Array {
  const size = inputs.length;
  // biome-ignore format: kernel arguments
  kernels().stackingSlopes(
    listed(inputs), size, probabilities.block.pointer, chunk.labels.pointer, chunk.weights.pointer, chunk.classCount, probabilities.stride,
    chunk.count, results.pointer, results.at(size),
  );
  return results.read(size * (size + 1));
}

/** The Brier loss on the rows of each class. */
export function lossesByClass({ block, stride }: Scores, { labels, weights, count, classCount }: Batch): number[] {
  const [probabilities, label, weight] = [block.view, labels.view, weights.view];
  const losses = new Array<number>(classCount).fill(0);
  for (let row = 0; row < count; row++) {
    let loss = 1 - 2 * probabilities[label[row] * stride + row];
    for (let each = 0; each < classCount; each++) loss += probabilities[each * stride + row] ** 2;
    losses[label[row]] += weight[row] * Math.max(0, loss);
  }
  return losses;
}
