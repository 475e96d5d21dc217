import { expect, test } from "vitest";
import { sequence } from "../../../src/math/arithmetic.js";
import { COMMON, RARE, times } from "../chunks.js";
import { classifierAfter, rareProbability } from "../models.js";

// After one chunk the forest is one tree. A node's share is (its rows of the class + its parent's share) / (rows + 1).
const options = {
  learner: "cfim",
  incremental: false,
  purity: 1,
  minSplit: 2,
  maxDepth: 8,
  iterations: 1,
  rareRatio: 0,
};

test("a row takes the smoothed shares of the nearest centre, even from a root that counts as pure", () => {
  const model = classifierAfter({ ...options, purity: 0.7 }, [...times(6, COMMON, 0), ...times(2, RARE, 10)]);
  // The root is 1/4 rare.
  expect(rareProbability(model, 2)).toBeCloseTo(0.25 / 7, 5);
  expect(rareProbability(model, 8)).toBeCloseTo(2.25 / 3, 5);
});

// The class means are near 3.5 and 10, so the root, 1/3 rare, parts {0} from {10, 14}. That cluster's 6 rows are 2/3
// rare, for a share of (4 + 1/3) / 7 = 13/21.
const nested = [...times(6, COMMON, 0), ...times(4, RARE, 10), ...times(2, COMMON, 14)];

test("an impure cluster is clustered again", () => {
  const model = classifierAfter({ ...options, minSplit: 6, purity: 0.7 }, nested);
  expect(rareProbability(model, 0)).toBeCloseTo(1 / 3 / 7, 5);
  expect(rareProbability(model, 10)).toBeCloseTo((4 + 13 / 21) / 5, 5);
  expect(rareProbability(model, 14)).toBeCloseTo(13 / 21 / 3, 5);
});

test.each([{ maxDepth: 1 }, { purity: 0.6 }, { minSplit: 7 }])("%j leaves that cluster a leaf", (limit) => {
  const model = classifierAfter({ ...options, ...limit }, nested);
  expect(rareProbability(model, 10)).toBeCloseTo(13 / 21, 5);
  expect(rareProbability(model, 14)).toBeCloseTo(13 / 21, 5);
});

test("k-means moves the centres off the class means", () => {
  // Scaled and squashed, 3, 4 and 10 lie at 0.29, 0.38 and 0.89. The class means, 0 and 0.69, meet at 0.34. The rows
  // at 3 then join those at 0, and the new centres, 0.07 and 0.89, meet at 0.48.
  const chunk = [...times(6, COMMON, 0), ...times(2, RARE, 3), ...times(4, RARE, 10)];
  const atFour = (iterations) => rareProbability(classifierAfter({ ...options, maxDepth: 1, iterations }, chunk), 4);
  expect(atFour(0)).toBeCloseTo(4.5 / 5, 5);
  expect(atFour(1)).toBeCloseTo(2.5 / 9, 5);
});

test("a node has a centre for each of its classes", () => {
  const model = classifierAfter({ ...options, maxDepth: 1 }, [
    ...times(3, 0, 0),
    ...times(3, 1, 5),
    ...times(3, 2, 10),
  ]);
  for (const label of [0, 1, 2])
    expect(model.predict([5 * label]).probabilities[label]).toBeCloseTo((3 + 1 / 3) / 4, 5);
});

test("rows that cannot be told apart stay in one leaf", () => {
  expect(rareProbability(classifierAfter(options, [...times(6, COMMON, 1), ...times(2, RARE, 1)]), 1)).toBeCloseTo(
    0.25,
    5,
  );
});

test("a short document goes by its direction, not its length", () => {
  // One word of 80 is nearer in Euclidean distance to the centre with 2 words, but has a cosine of 0 with it.
  const words = sequence(80).map((index) => `w${String.fromCharCode(97 + (index % 26), 97 + Math.floor(index / 26))}`);
  const model = classifierAfter({ ...options, sparseFeatures: 1_000 });
  model.learnMany(Array(6).fill("lunch today"), Array(6).fill(COMMON));
  model.learnMany(Array(2).fill(words.join(" ")), Array(2).fill(RARE));
  model.flush();
  expect(model.predict(words[0]).probabilities[RARE]).toBeCloseTo(2.25 / 3, 5);
});
