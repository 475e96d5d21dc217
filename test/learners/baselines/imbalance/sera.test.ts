import { expect, test } from "vitest";
import { squaredMahalanobis } from "../../../../src/learners/baselines/imbalance/mahalanobis.js";
import { absorbNearest, sera } from "../../../../src/learners/baselines/imbalance/sera.js";
import { sequence } from "../../../../src/math/arithmetic.js";
import { COMMON, RARE, times } from "../../chunks.js";
import { classifierAfter, rareProbability } from "../../models.js";

// Rows 0 and 1 lie on the diagonal about (4, 4). Rows 2 and 3 are (3, 3) from there, and rows 4 and 5 (2, -2).
const x = [0, 8, 7, 1, 6, 2];
const y = [0, 8, 7, 1, 2, 6];
// Each column's variance is v = 58 / 6, so the covariance is [[32 + v, 32], [32, 32 + v]] / 2.
// Its eigenvalues are (64 + v) / 2 along the diagonal and v / 2 across it.
const ALONG = 18 / ((64 + 58 / 6) / 2);
const ACROSS = 8 / (58 / 6 / 2);

test("a row along the reference rows' spread is nearer than a closer one across it", () => {
  const distances = squaredMahalanobis([x, y], [0, 1], [2, 4]);
  expect([...distances]).toEqual([expect.closeTo(ALONG, 9), expect.closeTo(ACROSS, 9)]);
});

test("one reference row gives the distance in standard deviations", () => {
  expect(squaredMahalanobis([x, y], [0], [4])[0]).toBeCloseTo((36 + 4) / (58 / 6), 9);
});

test("constant columns add nothing, and runs of columns add up", () => {
  const constants = new Array(200).fill([3, 3, 3, 3, 3, 3]);
  expect(squaredMahalanobis([x, y, ...constants, x, y], [0, 1], [4])[0]).toBeCloseTo(2 * ACROSS, 9);
});

test.each([
  [0.25, [0, 1]],
  [0.5, [0, 1, 2, 3]],
  [1, [0, 1, 2, 3, 4, 5]],
])("against 8 common rows, balance %d trains on rare rows %j", (balance, expected) => {
  const classes = [
    { isRare: false, current: sequence(8, 6), stored: [] },
    { isRare: true, current: [0, 1], stored: [2, 3, 4, 5] },
  ];
  const [common, rare] = absorbNearest(classes, [x, y], balance);
  expect([common, rare.toSorted()]).toEqual([sequence(8, 6), expected]);
});

test("it takes the old rare rows that resemble today's, not the latest", () => {
  const chunk = (...place) => [...times(100, COMMON, 0, 0), ...times(10, RARE, ...place)];
  const model = classifierAfter({ learner: sera, balance: 0.2 }, chunk(0, 5), chunk(-5, -5), chunk(5, 5));
  expect(rareProbability(model, 0, 5)).toBeGreaterThan(0.8);
  expect(rareProbability(model, -5, -5)).toBeLessThan(0.2);
});
