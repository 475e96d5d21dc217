import { onTestFinished } from "vitest";
import { Batch } from "../../src/features/batch.js";
import { Arena } from "../../src/wasm/heap.js";

// Small chunks for worked examples. An example is [label, ...values].

export const COMMON = 0;
export const RARE = 1;

export function times(count, label, ...values) {
  return Array.from({ length: count }, () => [label, ...values]);
}

/** Freed when the test ends. */
export function testArena() {
  const arena = new Arena();
  onTestFinished(() => arena.free());
  return arena;
}

export function chunkOf(...groups) {
  const examples = groups.flat();
  const labels = examples.map(([label]) => label);
  const chunk = new Batch(testArena());
  chunk.reset({ width: examples[0].length - 1, classCount: Math.max(RARE, ...labels) + 1 });
  chunk.reserve(examples.length, 0);
  chunk.dense.assign(examples.flatMap(([, ...values]) => values));
  chunk.labels.assign(labels);
  chunk.weights.fill(labels.length, 1);
  chunk.offsets.fill(examples.length + 1, 0);
  chunk.count = examples.length;
  return chunk;
}

export function examplesIn({ count, width, dense, labels }) {
  return Array.from({ length: count }, (_, row) => [
    labels.view[row],
    ...dense.view.subarray(row * width, (row + 1) * width),
  ]);
}
