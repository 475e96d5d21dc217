import { describe, expect, test } from "vitest";
import { leveragingBag, ozaBagAdwin } from "../../../../src/learners/baselines/drift/bagging.js";
import { bitOf } from "../../../../src/learners/baselines/drift/bases/output-code.js";
import { poissonWeights } from "../../../../src/learners/baselines/drift/poisson.js";
import { sequence } from "../../../../src/math/arithmetic.js";
import { Random } from "../../../../src/math/random.js";
import { classifierAfter, rareProbability } from "../../models.js";

const concept = (rareAt) => sequence(200).map((row) => (row % 2 ? [1, rareAt] : [0, -rareAt]));
const steady = new Array(8).fill(concept(5));
const drawing = (fractions) => ({ fraction: () => fractions.shift() });

test("a Poisson weight is the number of cumulative chances that its draw exceeds", () => {
  // Poisson(1): 0.3679, 0.7358, 0.9197, 0.9810. Poisson(6): 0.0025, ..., 0.4457 at 5, 0.6063 at 6.
  expect([...poissonWeights(6, 1, drawing([0.36, 0.37, 0.73, 0.74, 0.92, 0.99]))]).toEqual([0, 1, 1, 2, 3, 4]);
  expect([...poissonWeights(4, 6, drawing([0.002, 0.44, 0.45, 0.61]))]).toEqual([0, 5, 6, 7]);
});

test("weights that are all zero become one", () => {
  expect([...poissonWeights(2, 1, drawing([0.1, 0.2]))]).toEqual([1, 1]);
});

test.each([1, 6])("the highest draw gives a finite Poisson(%i) weight", (mean) => {
  expect(poissonWeights(1, mean, drawing([1 - 2 ** -32]))[0]).toBeLessThan(30);
});

describe.each([ozaBagAdwin, leveragingBag])("$name", (learner) => {
  test("resets a member whose error rises, so that one chunk outweighs eight", () => {
    const model = classifierAfter({ learner, members: 1 }, ...steady, concept(-5));
    expect(rareProbability(model, -5)).toBeGreaterThan(0.99);
  });

  test("resets nothing on a steady stream, and so remembers its first chunk", () => {
    const withThirdClass = [...concept(5), ...sequence(20).map(() => [2, 50])];
    const model = classifierAfter({ learner, members: 1 }, withThirdClass, ...steady);
    expect(model.predict([50]).label).toBe(2);
  });

  test("refits a base that is not incremental on the rows since its reset, of four chunks at most", () => {
    const options = { learner, members: 1, base: "random-tree", chunkSize: 200 };
    const model = classifierAfter(options, ...steady, concept(-5));
    expect(model.status().archive).toBe(800);
    expect(rareProbability(model, -5)).toBeGreaterThan(0.9);
  });
});

test("an output code halves the classes, and any two classes differ in some codes", () => {
  const random = new Random(1);
  const codes = sequence(20).map(() => random.bits());
  for (const code of codes) expect(sequence(6).filter((label) => bitOf(code, label) === 1)).toHaveLength(3);
  expect(new Set(sequence(6).map((label) => codes.map((code) => bitOf(code, label)).join(""))).size).toBe(6);
});

test("one coded member splits its vote between the classes of a bit, and ten tell them apart", () => {
  const chunk = sequence(200).map((row) => [row % 4, 10 * (row % 4)]);
  const coded = (members) =>
    classifierAfter({ learner: leveragingBag, base: "random-tree", outputCodes: true, members }, chunk);
  const shares = Object.values(coded(1).predict([0]).probabilities).sort((a, b) => a - b);
  expect(shares).toEqual([0, 0, 0.5, 0.5].map((share) => expect.closeTo(share, 1)));
  const predictions = coded(10).predictMany([[0], [10], [20], [30]]);
  expect(predictions.map(({ label }) => label)).toEqual([0, 1, 2, 3]);
});
