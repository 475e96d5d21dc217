import { expect, test } from "vitest";
import { CELL, FeatureStatistics } from "../../../../src/learners/baselines/drift/hoeffding/feature-statistics.js";
import { chooseSplit, hoeffdingBound } from "../../../../src/learners/baselines/drift/hoeffding/splitting.js";
import { HoeffdingTree } from "../../../../src/learners/baselines/drift/hoeffding/tree.js";
import { Scores } from "../../../../src/learners/scoring/scores.js";
import { sequence } from "../../../../src/math/arithmetic.js";
import { chunkOf, testArena } from "../../chunks.js";

/** Each entry is [feature, label, value, weight]. */
function statisticsOf(...entries) {
  const statistics = new FeatureStatistics(testArena()).extend(2, 2 * CELL);
  for (const entry of entries) statistics.add(...entry, statistics.block.view);
  return statistics;
}

/** Two equal classes. Each flag is set in the given share of class 1's rows, and in none of class 0's. */
const splitOfFlags = (rows, ...shares) =>
  chooseSplit(statisticsOf(...shares.map((share, flag) => [flag, 1, 1, (share * rows) / 2])), [rows / 2, rows / 2]);

const alternating = (count) => chunkOf(sequence(count).map((row) => [row % 2, 10 * (row % 2) + (row % 5)]));

function treeAfter(chunk, weight = 1) {
  const tree = new HoeffdingTree(testArena());
  tree.learn(chunk, new Uint8Array(chunk.count).fill(weight));
  return tree;
}

test("the bound is R sqrt(ln(1e7) / 2n)", () => {
  expect(hoeffdingBound(1, 200)).toBeCloseTo(0.20074, 5);
  expect(hoeffdingBound(2, 800)).toBeCloseTo(0.20074, 5);
});

test("a cell holds the weight, mean and variance of its values", () => {
  expect([...statisticsOf([0, 0, 2, 3], [0, 0, 6, 1]).block.view.subarray(0, CELL)]).toEqual([4, 3, 3]);
});

test("a leaf splits once the best feature leads by more than the bound", () => {
  // The gains are 1, 0.758 and 0.837 bits for shares of 1, 0.9 and 0.94, and the bound at 200 rows is 0.2007.
  expect(splitOfFlags(200, 0.9, 1)).toEqual({ feature: 1, threshold: 0.5, low: [100, 0] });
  expect(splitOfFlags(200, 0.94, 1)).toBeUndefined();
  expect(splitOfFlags(400, 0.94, 1)).toMatchObject({ feature: 1 });
});

test("equal features are split on when the bound falls below 0.05, at 3,224 rows", () => {
  expect(splitOfFlags(3_222, 1, 1)).toBeUndefined();
  expect(splitOfFlags(3_224, 1, 1)).toMatchObject({ feature: 0 });
});

test("a number is cut between the classes' normal curves", () => {
  // Means of 10 and 20, with deviations of 1: the thresholds are 8 + 14 k / 11, and k = 5 and 6 are nearest to 15.
  const statistics = statisticsOf([0, 0, 9, 50], [0, 0, 11, 50], [0, 1, 19, 50], [0, 1, 21, 50]);
  expect(Math.abs(chooseSplit(statistics, [100, 100]).threshold - 15)).toBeCloseTo(7 / 11, 5);
});

test("a leaf of one class never splits", () => {
  expect(chooseSplit(statisticsOf([0, 0, 1, 5_000]), [10_000, 0])).toBeUndefined();
});

test.each([
  [199, 1, 1],
  [200, 1, 3],
  [40, 5, 3],
])("%i rows of weight %i make %i nodes", (count, weight, nodes) => {
  expect(treeAfter(alternating(count), weight).nodes).toHaveLength(nodes);
});

test("a leaf that has not split answers by naive Bayes", () => {
  const chunk = alternating(20);
  const scores = new Scores(testArena()).reset(chunk);
  treeAfter(chunk).predict(chunk, scores);
  expect(sequence(20).map((row) => scores.best(row))).toEqual(sequence(20).map((row) => row % 2));
});
