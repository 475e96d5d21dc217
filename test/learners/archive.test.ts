import { expect, test } from "vitest";
import { Archive } from "../../src/learners/sampling/archive.js";
import { COMMON, chunkOf, examplesIn, RARE, testArena, times } from "./chunks.js";

const numbered = (label, ...numbers) => numbers.map((number) => [label, number]);

test("a flood of common rows takes only the room that rare rows leave", () => {
  const archive = new Archive(testArena(), 6, "oldest");
  archive.add(chunkOf(numbered(RARE, 1, 2)));
  archive.add(chunkOf(numbered(COMMON, 1, 2, 3, 4, 5, 6, 7, 8, 9)));
  // An even share is 3. The rare class needs 2 and passes 1 on.
  expect(examplesIn(archive.byClass[RARE].rows)).toEqual(numbered(RARE, 1, 2));
  expect(examplesIn(archive.byClass[COMMON].rows)).toEqual(numbered(COMMON, 6, 7, 8, 9));
});

// With one added to both counts, rows 1 to 4 rate 4/10, 9/10, 1/4 and 2/2, and the new row 5 rates 1/1.
// Raw counts would keep row 1 before rows 4 and 5, merely for being older.
test.each([
  ["oldest", [3, 4, 5]],
  ["least-reused", [2, 4, 5]],
])("forgetting the %s keeps rows %j", (forgetting, kept) => {
  const archive = new Archive(testArena(), 4, forgetting);
  archive.add(chunkOf(numbered(RARE, 1, 2, 3, 4)));
  archive.byClass[RARE].reuses = [3, 8, 0, 1];
  archive.byClass[RARE].trials = [9, 9, 3, 1];
  archive.add(chunkOf(numbered(RARE, 5), numbered(COMMON, 0)));
  expect(examplesIn(archive.byClass[RARE].rows)).toEqual(numbered(RARE, ...kept));
  expect(archive.size).toBe(4);
});

test("a hybrid batch takes the rare rows of the last chunk that had any", () => {
  const archive = new Archive(testArena(), 100, "oldest");
  archive.add(chunkOf(times(4, COMMON, 0), numbered(RARE, 1, 2, 3)));
  archive.add(chunkOf(times(4, COMMON, 0), numbered(RARE, 4, 5)));
  archive.add(chunkOf(times(4, COMMON, 0)));
  // Section 3.1: M_j for the largest j with |M_j| > 0.
  const batch = chunkOf(times(2, COMMON, 9));
  expect(archive.lendAbsentClasses(batch)).toEqual([0, 2]);
  expect(examplesIn(batch)).toEqual([...times(2, COMMON, 9), ...numbered(RARE, 4, 5)]);
  expect(archive.lendAbsentClasses(chunkOf(numbered(COMMON, 9), numbered(RARE, 6)))).toEqual([0, 0]);
});
