import fc from "fast-check";
import { expect, test } from "vitest";
import { exp, log } from "../../src/math/exp-log.js";

const expectNear = (found, wanted) => expect(Math.abs(found - wanted)).toBeLessThanOrEqual(1e-14 * Math.abs(wanted));
const runs = { seed: 1, numRuns: 2_000 };

test("exp is near Math.exp", () => {
  const exponents = fc.integer({ min: -40e6, max: 40e6 }).map((millionths) => millionths / 1e6);
  fc.assert(
    fc.property(exponents, (x) => void expectNear(exp(x), Math.exp(x))),
    runs,
  );
  expect([0, -1e6, -Infinity].map(exp)).toEqual([1, 0, 0]);
});

test("log is near Math.log", () => {
  const positives = fc.oneof(
    fc.double({ min: Number.MIN_VALUE, max: Number.MAX_VALUE, noNaN: true }),
    fc.integer({ min: 1, max: 2e6 }).map((millionths) => millionths / 1e6),
  );
  fc.assert(
    fc.property(positives, (x) => void expectNear(log(x), Math.log(x))),
    runs,
  );
  expect([1, 0, -1, Infinity].map(log)).toEqual([0, -Infinity, Number.NaN, Infinity]);
});
