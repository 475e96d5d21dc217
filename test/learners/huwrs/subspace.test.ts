import { expect, test } from "vitest";
import { drawSubspace } from "../../../src/learners/huwrs/subspace.js";
import { sequence } from "../../../src/math/arithmetic.js";
import { COMMON, RARE, times } from "../chunks.js";
import { learnerAfter } from "../models.js";

function subspaces(options) {
  const chunk = [...times(8, COMMON, ...Array(10).fill(0)), ...times(2, RARE, ...Array(10).fill(1))];
  const learner = learnerAfter({ learner: "huwrs-ip", members: 200, ...options }, chunk);
  return learner.generations[0].members.map(({ subspace }) => subspace);
}

test("members differ in how many features they have", () => {
  // Algorithm 2 with P = 30% to 70% of 10 features.
  const sizes = subspaces({ subspace: [0.3, 0.7] }).map((subspace) => new Set(subspace).size);
  expect(new Set(sizes)).toEqual(new Set([3, 4, 5, 6, 7]));
});

test("every feature is about as likely to be drawn", () => {
  // Binomial(200, 1/2): 100, with a standard deviation of 7.
  const drawn = subspaces({ subspace: [0.5, 0.5] }).flat();
  for (const feature of sequence(10)) {
    expect(Math.abs(drawn.filter((column) => column === feature).length - 100)).toBeLessThan(28);
  }
});

test("the seed decides the draw", () => {
  expect(subspaces({ seed: 1 })).toEqual(subspaces({ seed: 1 }));
  expect(subspaces({ seed: 1 })).not.toEqual(subspaces({ seed: 2 }));
});

test("a member keeps its features when their columns move", () => {
  const chosen = (ids) => new Set(drawSubspace(ids, 7, 0.5).map((column) => ids[column]));
  expect(chosen(sequence(10, 100).reverse())).toEqual(chosen(sequence(10, 100)));
});

test("a subspace has two features wherever there are two", () => {
  expect([0, 1, 2, 10].map((count) => drawSubspace(sequence(count), 7, 0).length)).toEqual([0, 1, 2, 2]);
});
