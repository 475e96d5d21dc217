import { describe, expect, test } from "vitest";
import { COMMON, chunkOf, examplesIn, RARE, times } from "../chunks.js";
import { classifierAfter, learnerAfter, rareProbability } from "../models.js";

const plain = {
  learner: "cfim",
  incremental: false,
  members: 5,
  weighting: "accuracy",
  driftMargin: 1,
  rareRatio: 0,
  minCommonRows: 0,
  rareSet: false,
  misclassifiedSet: false,
  purity: 1,
  minSplit: 2,
  maxDepth: 8,
  iterations: 1,
};

// The first tree calls 0 common and 10 rare, so of the second chunk it misses the common 9 and the rare 1.
const first = [...times(8, COMMON, 0), ...times(2, RARE, 10)];
const second = [...times(7, COMMON, 0), [COMMON, 9], [RARE, 1], [RARE, 11]];
const next = [...times(3, COMMON, -1), [RARE, 12]];
const trainingSet = (options, ...chunks) =>
  examplesIn(learnerAfter({ ...plain, ...options }, ...chunks).resample(chunkOf(next)));

describe("the training set", () => {
  test("is the chunk alone without the two sets", () => {
    expect(trainingSet({}, first, second)).toEqual(next);
  });

  test("gains the earlier chunks' rare rows (section 4.2)", () => {
    expect(trainingSet({ rareSet: true }, first, second)).toEqual([
      ...next,
      ...times(2, RARE, 10),
      [RARE, 1],
      [RARE, 11],
    ]);
  });

  test("gains the rows that were misclassified before they were learned (section 4.1)", () => {
    expect(trainingSet({ misclassifiedSet: true }, first, second)).toEqual([...next, [COMMON, 9], [RARE, 1]]);
  });

  test("takes a row that is in both sets once", () => {
    const rows = trainingSet({ rareSet: true, misclassifiedSet: true }, first, second);
    expect(rows).toEqual([...next, ...times(2, RARE, 10), [COMMON, 9], [RARE, 1], [RARE, 11]]);
  });

  test("loses a chunk's rows when its tree is too old", () => {
    expect(trainingSet({ rareSet: true, members: 1 }, first, second)).toEqual([...next, [RARE, 1], [RARE, 11]]);
  });

  test("loses a chunk's rows when its tree is dropped for drift", () => {
    // On the third chunk the first tree is right on no row and the second on all: 0.5 - 0 is over the margin.
    const flipped = [...times(8, COMMON, 10), ...times(2, RARE, 0)];
    const rows = trainingSet({ rareSet: true, driftMargin: 0.1 }, first, flipped, flipped);
    expect(rows).toEqual([...next, ...times(4, RARE, 0)]);
  });

  test("is what the new tree grows on", () => {
    // 8 common and 4 rare rows: the rare leaf has (4 + 1/3) / 5.
    const model = classifierAfter({ ...plain, rareSet: true, members: 1 }, first, first);
    expect(rareProbability(model, 10)).toBeCloseTo(13 / 15, 5);
  });

  test("borrows a class that it would lack", () => {
    // 8 common rows and the 2 latest rare ones: (2 + 1/5) / 3.
    const model = classifierAfter({ ...plain, members: 1 }, first, times(8, COMMON, 0));
    expect(rareProbability(model, 10)).toBeCloseTo(11 / 15, 5);
  });
});

describe("undersampling", () => {
  // With nothing to split on, the prediction is the training set's rare share.
  const skewed = [...times(38, COMMON, 0), ...times(2, RARE, 0)];

  test.each([
    [0, 2 / 40],
    [0.04, 2 / 40],
    [0.2, 2 / (2 + 8)],
    [0.5, 2 / (2 + 2)],
  ])("to a ratio of %d leaves a rare share of %d", (rareRatio, share) => {
    expect(rareProbability(classifierAfter({ ...plain, rareRatio }, skewed), 0)).toBeCloseTo(share, 5);
  });

  test("counts the rare-class set, keeps every rare row, and repeats no common one", () => {
    const learner = learnerAfter({ ...plain, rareSet: true, rareRatio: 0.25 }, skewed);
    const common = Array.from({ length: 38 }, (_, row) => [COMMON, row]);
    const training = learner.resample(chunkOf(common, times(2, RARE, 50)));
    // 2 + 2 rare rows are a quarter of 16.
    expect(training.classSizes()).toEqual([12, 4]);
    expect(new Set(examplesIn(training).flatMap(([label, value]) => (label === COMMON ? [value] : []))).size).toBe(12);
  });
});

test("one stray label does not shrink the training set below minCommonRows", () => {
  const common = Array.from({ length: 300 }, (_, row) => [COMMON, row]);
  const learner = learnerAfter({ learner: "cfim", minCommonRows: 200 }, [...common, [RARE, 500]]);
  expect(learner.resample(chunkOf(common)).classSizes()).toEqual([200, 1]);
});
