import { expect, test } from "vitest";
import { Mixture } from "../../../src/learners/auto/mixture.js";

const BOTH = [true, true];
const FAIR_CHUNK = { chunks: 1, hasRareRows: true, fairRareRows: 100, perWeight: 1 };
const GUESSING = 500;

function mixtureAfter(...chunks) {
  const mixture = new Mixture([1, 1]);
  for (const products of chunks) mixture.evidence.add([...products, GUESSING], FAIR_CHUNK);
  mixture.reweigh(BOTH);
  return mixture;
}

test("without evidence, voters share the weight by their trust", () => {
  const mixture = new Mixture([3, 1, 4]);
  mixture.reweigh([true, true, false]);
  expect(mixture.weights).toEqual([0.75, 0.25, 0]);
});

test("independent errors are weighted inversely to their size, with a pull toward the start", () => {
  // The ridge is 1 + 0.02 * 100 = 3, so the first weight is (300 + 3) / (100 + 300 + 2 * 3).
  const { weights } = mixtureAfter([100, 0, 0, 300]);
  expect(weights[0]).toBeCloseTo(303 / 406);
  expect(weights[1]).toBeCloseTo(103 / 406);
});

test("a voter that only doubles another's errors gets no weight, and is worth nothing", () => {
  const mixture = mixtureAfter([100, 200, 200, 400]);
  expect(mixture.weights).toEqual([1, 0]);
  expect(mixture.worth(1, BOTH, 1)).toBe(0);
  expect(mixture.worth(0, BOTH, Infinity)).toBeCloseTo(300);
});

test("a voter's worth is scaled up while it has voted on few chunks", () => {
  // One chunk fills a tenth of a memory of ten.
  expect(mixtureAfter([100, 200, 200, 400]).worth(0, BOTH, 1)).toBeCloseTo(3_000);
});

test("the gain is how far the loss is below that of guessing, if it is", () => {
  expect(mixtureAfter([100, 200, 200, 400])).toMatchObject({ loss: 100, gain: 400 });
  expect(mixtureAfter([600, 600, 600, 600])).toMatchObject({ loss: 600, gain: 0 });
});

test("an easy chunk hardly moves the weights", () => {
  expect(mixtureAfter([100, 0, 0, 300], [0.1, 0, 0, 0]).weights[0]).toBeCloseTo(303 / 406);
});

test("forgetting everything returns to the starting weights", () => {
  const mixture = mixtureAfter([100, 0, 0, 300]);
  mixture.evidence.forget(0);
  mixture.reweigh(BOTH);
  expect(mixture.weights).toEqual([0.5, 0.5]);
});
