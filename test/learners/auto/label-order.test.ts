import { expect, test } from "vitest";
import { Batch } from "../../../src/features/batch.js";
import { LabelOrder } from "../../../src/learners/auto/label-order.js";
import { Arena } from "../../../src/wasm/heap.js";

const RUN = 32;
const arena = new Arena();

/** Each row is its place in the stream. */
function batchOf(places, labelOf = (_place) => 0) {
  const batch = new Batch(arena).reset({ width: 1, classCount: 2 });
  batch.reserve(places.length, 0);
  batch.count = places.length;
  batch.offsets.view.fill(0);
  batch.dense.view.set(places);
  batch.labels.view.set(places.map(labelOf));
  return batch;
}

const stretch = (from, count) => Array.from({ length: count }, (_, step) => from + step);

function afterObserving(count) {
  const order = new LabelOrder(RUN);
  for (let from = 0; from < count; from += RUN) order.observe(batchOf(stretch(from, RUN)));
  return order;
}

test("rare rows that are spread among common ones are not sorted, observed or not", () => {
  const chunk = batchOf(stretch(0, 500), (place) => Number(place % 20 < 3));
  expect(new LabelOrder(RUN).seemsSorted(chunk, 0)).toBe(false);
});

test.each([
  ["common rows alone", () => 0],
  ["a long run of rare rows", (place) => Number(place > 1_200)],
])("%s seem sorted, unless they were observed in that order", (_, labelOf) => {
  const places = stretch(1_013, 500);
  const order = afterObserving(3_200);
  expect(order.seemsSorted(batchOf(places, labelOf), 0)).toBe(false);
  expect(new LabelOrder(RUN).seemsSorted(batchOf(places, labelOf), 0)).toBe(true);
  const withGaps = places.filter((place) => place % 100 > 0);
  expect(order.seemsSorted(batchOf(withGaps, labelOf), 0)).toBe(true);
});

test("it keeps a bounded number of the latest runs", () => {
  const order = afterObserving(3_000 * RUN);
  expect(order.save().length).toBeLessThanOrEqual(2_048);
  expect(order.seemsSorted(batchOf(stretch(0, 500)), 0)).toBe(true);
  expect(order.seemsSorted(batchOf(stretch(1_600 * RUN, 500)), 0)).toBe(false);
});
