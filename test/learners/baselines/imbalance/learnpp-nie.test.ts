import { expect, test } from "vitest";
import { learnppNie } from "../../../../src/learners/baselines/imbalance/learnpp-nie.js";
import { perClassError, TrackRecord } from "../../../../src/learners/baselines/imbalance/track-record.js";
import { sequence } from "../../../../src/math/arithmetic.js";
import { COMMON, RARE, times } from "../../chunks.js";
import { agesOf, classifierAfter, rareProbability, weightsOf } from "../../models.js";

const concept = (commonAt, rareAt) => [...times(90, COMMON, commonAt), ...times(10, RARE, rareAt)];
const [usual, swapped] = [concept(0, 1), concept(1, 0)];

function weightAfter(errors) {
  const record = new TrackRecord();
  // The sigmoid is then 1/4, 1/2 and 3/4 at ages 0, 1 and 2.
  for (const error of errors) record.add(error, { ageSlope: Math.log(3), ageMidpoint: 1 });
  return record.weight;
}

test("each class that has rows counts equally in the error", () => {
  const scores = { best: (row) => (row === 0 || row === 10 ? RARE : COMMON) };
  expect(perClassError(scores, [sequence(10), [10, 11], []])).toBeCloseTo((1 / 10 + 1 / 2) / 2, 12);
});

test("later errors count for more", () => {
  // Errors 0.1, 0.2 and 0.4 have odds 1/9, 1/4 and 2/3.
  expect(weightAfter([0.1, 0.2, 0.4])).toBeCloseTo(-Math.log((1 / 9 + 2 / 4 + 3 * (2 / 3)) / 6), 9);
  expect(weightAfter([0.4, 0.2, 0.1])).toBeCloseTo(-Math.log((2 / 3 + 2 / 4 + 3 / 9) / 6), 9);
});

test("worse than chance earns no weight, and no errors a finite one", () => {
  expect(weightAfter([0.9, 0.5])).toBeCloseTo(0, 12);
  expect(weightAfter([0])).toBeCloseTo(Math.log(99), 9);
});

test("after a swap, the old sub-ensemble's weight follows its two errors", () => {
  const model = classifierAfter({ learner: learnppNie, ageSlope: 0 }, usual, swapped);
  const [old, fresh] = [-Math.log((1 / 99 + 1) / 2), Math.log(99)];
  expect(weightsOf(model)).toEqual([old, fresh].map((weight) => expect.closeTo(weight / (old + fresh), 9)));
  expect(rareProbability(model, 0)).toBeGreaterThan(0.7);
});

test("a full ensemble drops its weakest member, not its oldest", () => {
  const model = classifierAfter({ learner: learnppNie, members: 2 }, usual, swapped, usual);
  expect(agesOf(model)).toEqual([2, 0]);
});
