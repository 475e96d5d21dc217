import { describe, expect, test } from "vitest";
import { COMMON, chunkOf, RARE, times } from "../chunks.js";
import { classifierAfter, learnerAfter, rareProbability, weightsOf } from "../models.js";

// From (1/2, 1/2) to (1, 0), d^2 = (1 - sqrt 1/2)^2 + 1/2 = 2 - sqrt 2. Equation 3 makes that a weight of 0.4588.
const COLLAPSED = 1 - Math.sqrt(2 - Math.SQRT2) / Math.SQRT2;

const frozen = { learner: "huwrs-ip", members: 1, subspace: [1, 1], retrainBelow: 0, classlessWeight: true };
const even = (count, label) => [...times(count / 2, label, 0, 0), ...times(count / 2, label, 1, 1)];
const firstCollapsed = (count, label) => [...times(count / 2, label, 0, 0), ...times(count / 2, label, 0, 1)];
const trained = [...even(16, COMMON), ...even(4, RARE)];
const memberOf = (learner) => learner.generations[0].members[0];

describe("the class weight", () => {
  test("is 1 when nothing moves", () => {
    expect(memberOf(learnerAfter(frozen, trained, trained)).classWeight).toBeCloseTo(1, 3);
  });

  test("is 0 when no class overlaps its old values, though the classless histogram is the same", () => {
    const before = [...times(8, COMMON, 0), ...times(8, RARE, 1)];
    const after = [...times(8, COMMON, 1), ...times(8, RARE, 0)];
    expect(memberOf(learnerAfter(frozen, before, after)).classWeight).toBeCloseTo(0, 5);
  });

  test.each([
    ["rare", [...even(16, COMMON), ...firstCollapsed(4, RARE)]],
    ["common", [...firstCollapsed(16, COMMON), ...even(4, RARE)]],
  ])("counts a shift in the %s class for half", (_, chunk) => {
    // The class that moved has (0.4588 + 1) / 2 over two features, and the other 1: 0.8647.
    expect(memberOf(learnerAfter(frozen, trained, chunk)).classWeight).toBeCloseTo((COLLAPSED + 3) / 4, 3);
  });

  test("leaves out a class that the chunk lacks", () => {
    const learner = learnerAfter(frozen, trained, firstCollapsed(16, COMMON));
    expect(memberOf(learner).classWeight).toBeCloseTo((COLLAPSED + 1) / 2, 3);
  });
});

describe("the classless weight", () => {
  test("is equation 3 over all rows, until the next labelled chunk clears it", () => {
    const learner = learnerAfter(frozen, trained);
    expect(memberOf(learner).classlessWeight).toBe(0);
    learner.observe(chunkOf(firstCollapsed(8, COMMON)));
    expect(memberOf(learner).classlessWeight).toBeCloseTo((COLLAPSED + 1) / 2, 3);
    learner.learnChunk(chunkOf(trained));
    expect(memberOf(learner).classlessWeight).toBe(0);
  });

  // Each member has two of three features. Only the first feature moves in the unlabelled rows.
  const options = { ...frozen, members: 12, subspace: [0.6, 0.6], observeEvery: 4 };
  const chunk = [...times(8, COMMON, 0, 0, 0), ...times(8, RARE, 1, 1, 1)];
  const moved = [0, 1, 0, 1].map((value) => [0, value, value]);
  const spread = (model) => Math.min(...weightsOf(model)) / Math.max(...weightsOf(model));

  test("joins the vote once u rows have been observed, and comes from the last u alone", () => {
    const model = classifierAfter(options, chunk);
    model.observe(moved.slice(0, 3));
    expect(spread(model)).toBe(1);
    model.observe(moved.slice(3));
    // Algorithm 4: members that see the first feature weigh 1 + (0.4588 + 1) / 2, and the others 1 + 1.
    expect(spread(model)).toBeCloseTo((1 + (COLLAPSED + 1) / 2) / 2, 3);
    model.observe([0, 1, 0, 1].map((value) => [value, value, value]));
    expect(spread(model)).toBeCloseTo(1, 3);
  });

  test("is not moved by predicting", () => {
    const model = classifierAfter(options, chunk);
    model.predictMany(moved);
    expect(spread(model)).toBe(1);
  });

  test("can be turned off", () => {
    const model = classifierAfter({ ...options, classlessWeight: false }, chunk);
    model.observe(moved);
    expect(spread(model)).toBe(1);
  });

  test("shifts the prediction toward the members that it favours", () => {
    // Only the first feature tells the classes apart, so the members without it say 1/2.
    const rows = [COMMON, RARE].flatMap((label) => [...times(4, label, label, 0, 0), ...times(4, label, label, 1, 1)]);
    const model = classifierAfter({ ...options, bagging: false }, rows);
    model.observe(moved);
    const weights = weightsOf(model);
    const seeing = weights.filter((weight) => weight < 0.99 * Math.max(...weights)).length;
    const seeingWeight = seeing * (1 + (COLLAPSED + 1) / 2);
    const blindWeight = (12 - seeing) * 2;
    // The others reach a leaf of 8 rare rows, smoothed by 2 of the root's: (8 + 1) / 10.
    const expected = (0.9 * seeingWeight + 0.5 * blindWeight) / (seeingWeight + blindWeight);
    expect(seeing).toBeGreaterThan(0);
    expect(rareProbability(model, 1, 0, 0)).toBeCloseTo(expected, 3);
  });
});
