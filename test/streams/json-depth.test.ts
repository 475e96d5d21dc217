import fc from "fast-check";
import { expect, test } from "vitest";
import { nestsDeeperThan } from "../../src/streams/json/depth.js";

const depthOf = (value) =>
  typeof value === "object" && value !== null ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

test("brackets, quotes and backslashes inside strings do not count", () => {
  const stringUnit = fc.constantFrom('"', "\\", "[", "]", "{", "}", "a");
  const property = fc.property(fc.jsonValue({ stringUnit }), (inner) => {
    const text = JSON.stringify([inner]);
    expect(nestsDeeperThan(text, depthOf([inner]))).toBe(false);
    expect(nestsDeeperThan(text, depthOf([inner]) - 1)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
