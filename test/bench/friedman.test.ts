import { describe, expect, it } from "vitest";
import { cliquesOf, ranksOf, rankTest } from "../../bench/peers/friedman.js";

const unanimous = (tools: number, streams: number) =>
  Array.from({ length: streams }, () => Array.from({ length: tools }, (_, tool) => -tool));

describe("the rank test", () => {
  it("gives the highest score rank 1, and equal scores the mean of their ranks", () => {
    expect(ranksOf([0.2, 0.9, 0.2, 0.5, -1])).toEqual([3.5, 1, 3.5, 2, 5]);
  });

  it("agrees with SciPy 1.17.1's friedmanchisquare on scores with ties", () => {
    const { meanRanks, chiSquare, p } = rankTest([
      [9, 7, 7, 1],
      [8, 9, 3, 2],
      [7, 5, 6, 5],
      [9, 8, 2, 4],
      [6, 6, 6, 1],
      [9, 3, 5, 4],
    ]);
    expect(meanRanks).toEqual([8 / 6, 15 / 6, 15.5 / 6, 21.5 / 6]);
    expect(chiSquare).toBeCloseTo(10.166667, 5);
    expect(p).toBeCloseTo(0.01720126, 6);
  });

  it("keeps a small p accurate: with two degrees of freedom it is exp(-x / 2)", () => {
    const { chiSquare, p } = rankTest(unanimous(3, 14));
    expect(chiSquare).toBeCloseTo(28, 9);
    expect(p / Math.exp(-14)).toBeCloseTo(1, 3);
  });

  // SciPy 1.17.1's studentized_range.ppf(0.95, tools, inf) / sqrt(2).
  it.each([
    [2, 1.96],
    [3, 2.3437],
    [4, 2.569],
    [6, 2.8497],
    [10, 3.1637],
  ])("has Nemenyi's critical value for %i tools", (tools, q) => {
    const { criticalDifference } = rankTest(unanimous(tools, 14));
    expect(criticalDifference / Math.sqrt((tools * (tools + 1)) / (6 * 14))).toBeCloseTo(q, 3);
  });

  it("finds no difference where all scores are equal", () => {
    expect(rankTest([[1, 1, 1]])).toMatchObject({ chiSquare: 0, p: 1 });
  });

  it("refuses an incomplete block", () => {
    expect(() => rankTest([[1, 2], [1]])).toThrow("on every stream");
    expect(() => rankTest([[1, Number.NaN]])).toThrow("on every stream");
  });

  it("joins the widest groups within the critical difference, or all tools if Friedman's test finds nothing", () => {
    const test = { meanRanks: [3.4, 1, 2.6, 3, 4.2], chiSquare: 0, p: 0.01, criticalDifference: 1 };
    expect(cliquesOf(test)).toEqual([
      [2.6, 3.4],
      [3.4, 4.2],
    ]);
    expect(cliquesOf({ ...test, p: 0.06 })).toEqual([[1, 4.2]]);
  });
});
