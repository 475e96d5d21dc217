import { describe, expect, test } from "vitest";
import { selectTrees } from "../../../src/learners/cfim/selection.js";
import { COMMON, RARE, times } from "../chunks.js";
import { agesOf, classifierAfter, rareProbability, weightsOf } from "../models.js";

const options = {
  learner: "cfim",
  incremental: false,
  members: 5,
  weighting: "accuracy",
  driftMargin: 1,
  rareRatio: 0,
  rareSet: false,
  misclassifiedSet: false,
  maxDepth: 1,
  iterations: 1,
};

// The first tree calls 1 rare, and the second 0. On the third chunk:
//            common right   rare right   accuracy   balanced
//   first        6/8           1/2         0.7       0.625
//   second       2/8           1/2         0.3       0.375
const chunks = [
  [...times(8, COMMON, 0), ...times(2, RARE, 1)],
  [...times(8, COMMON, 1), ...times(2, RARE, 0)],
  [...times(6, COMMON, 0), ...times(2, COMMON, 1), [RARE, 0], [RARE, 1]],
];
const near = (values) => values.map((value) => expect.closeTo(value, 9));

describe("a tree's weight", () => {
  test("is its accuracy over the sum, the newest taking the best of the others'", () => {
    expect(weightsOf(classifierAfter(options, ...chunks))).toEqual(near([7 / 17, 3 / 17, 7 / 17]));
  });

  test("is its mean recall over the sum when balanced", () => {
    const model = classifierAfter({ ...options, weighting: "balanced" }, ...chunks);
    expect(weightsOf(model)).toEqual(near([5 / 13, 3 / 13, 5 / 13]));
  });

  test("leaves a class that the chunk lacks out of the balance", () => {
    const commonOnly = [...times(6, COMMON, 0), ...times(2, COMMON, 1)];
    const model = classifierAfter({ ...options, weighting: "balanced" }, chunks[0], chunks[1], commonOnly);
    expect(weightsOf(model)).toEqual(near([3 / 7, 1 / 7, 3 / 7]));
  });

  test("is equal when every old tree is wholly wrong", () => {
    expect(weightsOf(classifierAfter(options, chunks[0], chunks[1]))).toEqual([0.5, 0.5]);
  });
});

describe("adaptive selection", () => {
  // The mean accuracy, 0.5, is 0.2 above the minimum.
  test.each([
    [0.21, [2, 1, 0]],
    [0.19, [2, 0]],
  ])("with a margin of %d keeps the trees aged %j", (driftMargin, ages) => {
    expect(agesOf(classifierAfter({ ...options, driftMargin }, ...chunks))).toEqual(ages);
  });

  test("under drift drops every tree below the mean, not only the worst", () => {
    // The mean is 0.7.
    expect(selectTrees([0.95, 0.3, 0.7, 0.65, 0.9], 0.1)).toEqual([true, false, true, false, true]);
  });

  test("keeps equal trees whatever their mean rounds to", () => {
    expect(selectTrees([0.1, 0.1, 0.1], 0)).toEqual([true, true, true]);
  });

  test("lets the forest grow to its limit, then drops the oldest", () => {
    const after = (count) =>
      classifierAfter({ ...options, members: 3, driftMargin: 0.1 }, ...Array(count).fill(chunks[0]));
    expect([1, 2, 3, 4].map((count) => agesOf(after(count)))).toEqual([[0], [1, 0], [2, 1, 0], [2, 1, 0]]);
  });
});

test("the vote is the weighted sum of the trees' leaves", () => {
  // Every root is 1/5 rare. At 1 the leaves hold 2 rare rows of 2, 0 of 8 and 1 of 3, plus one row of the root's.
  const expected = (7 / 17) * (2.2 / 3) + (3 / 17) * (0.2 / 9) + (7 / 17) * (1.2 / 4);
  expect(rareProbability(classifierAfter(options, ...chunks), 1)).toBeCloseTo(expected, 5);
});
