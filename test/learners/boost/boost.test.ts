import { expect, test } from "vitest";
import { Scores } from "../../../src/learners/scoring/scores.js";
import { balancedAccuracy, chunksOf, quadrant, sourceOf } from "../auto/streams.js";
import { chunkOf, testArena } from "../chunks.js";
import { classifierAfter, learnerAfter } from "../models.js";

test.each([1, 2, 3])("it learns an interaction that `linear` cannot, with seed %i", (seed) => {
  const source = sourceOf(seed, quadrant);
  const chunks = chunksOf(source, 6);
  const unseen = source(2_000);
  expect(balancedAccuracy(classifierAfter({ learner: "boost", seed }, ...chunks), unseen)).toBeGreaterThan(0.93);
  expect(balancedAccuracy(classifierAfter({ learner: "linear", seed }, ...chunks), unseen)).toBeLessThan(0.65);
});

test.each([
  [20, 6],
  [4, 6],
  [1, 1],
])("it grows to %i trees and no further, at %i a chunk", (trees, treesPerChunk) => {
  const learner = learnerAfter({ learner: "boost", trees, treesPerChunk });
  const scores = new Scores(testArena());
  const counts = chunksOf(sourceOf(1, quadrant), 15).map((examples, index) => {
    const chunk = chunkOf(examples);
    // As in a classifier. Only a review tells it that a chunk is news, and so worth more trees.
    if (index > 0) learner.review(chunk, scores.reset(chunk));
    learner.learnChunk(chunk);
    const groves = learner.save(true).groves as { treeCount: number }[];
    return groves.reduce((total, { treeCount }) => total + treeCount, 0);
  });
  expect(Math.max(...counts)).toBe(trees);
  expect(counts.at(-1)).toBe(trees);
});
