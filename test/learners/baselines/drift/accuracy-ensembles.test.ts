import { expect, test } from "vitest";
import { aue, awe } from "../../../../src/learners/baselines/drift/accuracy-ensembles.js";
import { guessingError, meanSquareError } from "../../../../src/learners/baselines/drift/accuracy-weights.js";
import { Scores } from "../../../../src/learners/scoring/scores.js";
import { seeded } from "../../../contract/streams.js";
import { COMMON, chunkOf, RARE, testArena, times } from "../../chunks.js";
import { agesOf, classifierAfter, rareProbability, weightsOf } from "../../models.js";

const concept = (rareAt) => [...times(50, COMMON, -rareAt), ...times(50, RARE, rareAt)];
const [first, flipped] = [concept(5), concept(-5)];
const near = (values) => values.map((value) => expect.closeTo(value, 2));

test("a model's error is the mean square of what it withholds from the true class", () => {
  const chunk = chunkOf(times(1, COMMON, 0), times(3, RARE, 0));
  const scores = new Scores(testArena()).reset(chunk).fill([0.25, 0.75]);
  expect(meanSquareError(chunk, scores)).toBe((0.75 ** 2 + 3 * 0.25 ** 2) / 4);
});

test.each([
  [[50, 50], 0.25],
  [[90, 10], 0.9 * 0.01 + 0.1 * 0.81],
  [[9, 0], 0.9 * 0.01 + 0.1 * 0.81],
  [[7, 7, 7], 4 / 9],
])("guessing among classes of sizes %j has error %d", (sizes, error) => {
  expect(guessingError(sizes)).toBeCloseTo(error, 12);
});

test("awe gives no vote to a model that is worse than guessing", () => {
  const model = classifierAfter({ learner: awe }, first, flipped);
  expect(agesOf(model)).toEqual([0, 1]);
  expect(weightsOf(model)).toEqual([1, 0]);
});

test("awe keeps a model that does not vote, and brings it back with its concept", () => {
  // Two rows are too few for a new model to do well when one is held out.
  const hint = first.slice(49, 51);
  const model = classifierAfter({ learner: awe, members: 1, base: "svm" }, first, flipped, hint);
  expect(agesOf(model)).toEqual([2]);
});

test("awe does not score the newest model on rows that it has learned", () => {
  const random = seeded(1);
  const noise = Array.from({ length: 100 }, (_, row) => [row % 2, random(), random(), random()]);
  const clean = first.map(([label, x]) => [label, 0.5, 0.5, x]);
  // A tree memorises noise. Held-out rows show it to be no better than guessing, so it cannot take the whole vote.
  expect(weightsOf(classifierAfter({ learner: awe, base: "random-tree" }, clean, noise))).toEqual([0.5, 0.5]);
});

test("aue weighs the newest by 1 / 0.25, and one that is always wrong by 1 / (0.25 + 1)", () => {
  expect(weightsOf(classifierAfter({ learner: aue }, first, flipped))).toEqual(near([4 / 4.8, 0.8 / 4.8]));
});

test("aue drops the worst, and only incremental members go on learning", () => {
  const chunks = [first, flipped, first];
  expect(agesOf(classifierAfter({ learner: aue, members: 2, base: "svm" }, ...chunks))).toEqual([0, 2]);
  const model = classifierAfter({ learner: aue, members: 2 }, ...chunks);
  expect(agesOf(model)).toEqual([0, 0]);
  expect(rareProbability(model, 5)).toBeGreaterThan(0.5);
});
