import { expect, test } from "vitest";
import { ClassShares } from "../../src/learners/priors/class-shares.js";

test("the rare class follows the stream, not its first chunk or its last", () => {
  const shares = new ClassShares();
  shares.update([10, 90]);
  expect(shares.rare).toEqual([true, false]);
  // 9 + 100 against 81.
  shares.update([100, 0]);
  expect(shares.rare).toEqual([false, true]);
  // 98.1 against 72.9 + 20.
  shares.update([0, 20]);
  expect(shares.rare).toEqual([false, true]);
});

test("of many classes, those below an even share are rare", () => {
  const shares = new ClassShares();
  shares.update([45, 26, 24, 5]);
  expect(shares.rare).toEqual([false, false, true, true]);
});
