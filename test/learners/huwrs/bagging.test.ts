import { expect, test } from "vitest";
import { sequence } from "../../../src/math/arithmetic.js";
import { COMMON, RARE, times } from "../chunks.js";
import { classifierAfter, rareProbability } from "../models.js";

// The rows say nothing, so a tree gives the rare share of its own sample.
const chunk = [...times(80, COMMON, 0), ...times(20, RARE, 0)];
const shareWith = (options) => rareProbability(classifierAfter({ learner: "huwrs", ...options }, chunk), 0);
const distinctShares = (bagging) => new Set(sequence(10).map((seed) => shareWith({ members: 1, bagging, seed }))).size;

test("each tree learns its own bootstrap sample, unless bagging is off", () => {
  expect(distinctShares(true)).toBeGreaterThan(4);
  expect(distinctShares(false)).toBe(1);
});

test("the samples keep the class shares on average", () => {
  // A sample's share has a standard deviation of 0.04, and the mean of 200 one of 0.003.
  expect(Math.abs(shareWith({ members: 200 }) - 0.2)).toBeLessThan(0.01);
});

test("weighted rows are not bagged", () => {
  const model = classifierAfter({ learner: "huwrs", members: 1 });
  model.learnMany([[0], [0], [0]], [COMMON, RARE, RARE], { weights: [8, 1, 1] });
  model.flush();
  expect(rareProbability(model, 0)).toBeCloseTo(0.2, 5);
});
