import { expect, onTestFinished, test } from "vitest";
import { Classifier } from "../../../src/index.js";
import { COMMON, chunkOf, examplesIn, RARE, times } from "../chunks.js";
import { agesOf, classifierAfter, learnerAfter, rareProbability, weightsOf } from "../models.js";

const paper = { learner: "cfim", preset: "paper", maxDepth: 1, rareRatio: 0, rareSet: false, driftMargin: 1 };

const first = [...times(8, COMMON, 0), ...times(2, RARE, 10)];
const swapped = [...times(8, COMMON, 10), ...times(2, RARE, 0)];
// Its own tree gets the common 10s wrong.
const noisy = [...times(5, COMMON, 0), ...times(2, COMMON, 10), ...times(3, RARE, 10)];

test("the preset sets the paper's options, and given ones override it", () => {
  const { options } = classifierAfter({ learner: "cfim", preset: "paper", minCommonRows: 7 });
  expect(options).toMatchObject({ weighting: "accuracy", incremental: false, minCommonRows: 7, decision: "argmax" });
  expect(() => new Classifier({ learner: "cfim", preset: "fast" })).toThrow('"preset" must be one of "paper"');
});

test("the newest tree is verified on its own chunk, and trees vote with their labels", () => {
  // On the second chunk the first tree is right on 8 rows of 10, and the second on all.
  const shifted = [...times(6, COMMON, 0), ...times(2, COMMON, 7), ...times(2, RARE, 30)];
  const model = classifierAfter(paper, first, shifted);
  expect(weightsOf(model)).toEqual([expect.closeTo(8 / 18, 9), expect.closeTo(10 / 18, 9)]);
  expect(rareProbability(model, 7)).toBeCloseTo(8 / 18, 5);
  expect(rareProbability(model, 0)).toBe(0);
});

test("a sudden drift drops the old tree at once", () => {
  expect(agesOf(classifierAfter({ ...paper, driftMargin: 0.1 }, first, swapped))).toEqual([0]);
});

test("the misclassified set holds each tree's errors on its own chunk", () => {
  const training = learnerAfter(paper, noisy).resample(chunkOf(first));
  expect(examplesIn(training)).toEqual([...first, ...times(2, COMMON, 10)]);
});

test("undersampling thins the chunk alone", () => {
  const training = learnerAfter({ ...paper, rareRatio: 0.3 }, noisy).resample(chunkOf(first));
  expect(examplesIn(training)).toEqual([...times(5, COMMON, 0), ...times(2, RARE, 10), ...times(2, COMMON, 10)]);
});

test("a training set borrows no class", () => {
  expect(rareProbability(classifierAfter({ ...paper, members: 1 }, first, times(8, COMMON, 0)), 10)).toBe(0);
});

test("a loaded model keeps the preset, and goes on as the saved one does", () => {
  const model = classifierAfter(paper, first, noisy);
  const loaded = Classifier.load(model.save());
  onTestFinished(() => loaded.dispose());
  expect(loaded.options.preset).toBe("paper");
  for (const each of [model, loaded]) {
    each.learnMany([[0], [0], [4], [10]], [COMMON, COMMON, RARE, COMMON]);
    each.flush();
  }
  expect(loaded.save()).toEqual(model.save());
});
