import { expect, test } from "vitest";
import { coverageOf, Evidence } from "../../../src/learners/auto/evidence.js";
import { UsualShares } from "../../../src/learners/priors/usual-shares.js";
import { pack, unpack } from "../../../src/storage/container.js";
import { COMMON, chunkOf, RARE, times } from "../chunks.js";

const FAIR = { chunks: 1, hasRareRows: true, fairRareRows: 50, perWeight: 1 };
const COMMON_ONLY = { ...FAIR, hasRareRows: false };
const RARE_ONLY = { ...FAIR, chunks: 0 };

function evidenceAfter(...steps) {
  const evidence = new Evidence(1, { chunks: 10, rareRows: 100 });
  for (const [sum, coverage] of steps) evidence.add([sum], coverage);
  return evidence;
}

test("a fair chunk fades the total, and adds its sums at a mean weight of 1", () => {
  expect(evidenceAfter([100, FAIR], [8, { ...FAIR, perWeight: 0.25 }]).total[0]).toBeCloseTo(92);
});

test("common rows wait for the rare rows of their time, and then count as one long chunk", () => {
  const evidence = evidenceAfter([100, FAIR]);
  for (let chunk = 0; chunk < 3; chunk++) expect(evidence.add([1], COMMON_ONLY)).toBe(false);
  expect(evidence.total).toEqual([100]);
  expect(evidence.add([5], RARE_ONLY)).toBe(true);
  expect(evidence.total[0]).toBeCloseTo(100 * 0.9 ** 3 + 8);
  expect(evidence.waiting).toEqual([0]);
});

test("batches of rare rows alone take no time, so they fade nothing", () => {
  expect(evidenceAfter([100, FAIR], [5, RARE_ONLY], [5, RARE_ONLY]).total[0]).toBeCloseTo(110);
});

test("common rows stop waiting after 200 chunks", () => {
  const evidence = evidenceAfter();
  const changes = Array.from({ length: 200 }, () => evidence.add([1], COMMON_ONLY));
  expect(changes.indexOf(true)).toBe(199);
  expect(evidence.total).toEqual([200]);
});

test.each([
  [50, 10],
  [2, 50],
  [0.01, 200],
  [0, 200],
])("with %d rare rows in a fair chunk, it remembers %i chunks", (fairRareRows, chunks) => {
  expect(evidenceAfter([1, { ...FAIR, fairRareRows }]).decay).toBeCloseTo(1 - 1 / chunks, 9);
});

test("forgetting takes from what waits too", () => {
  const evidence = evidenceAfter([100, FAIR], [10, COMMON_ONLY]);
  evidence.forget(0.5);
  expect(evidence).toMatchObject({ total: [50], waiting: [5] });
});

test("a save keeps what waits, and for how long", () => {
  const evidence = evidenceAfter([100, FAIR], [10, COMMON_ONLY]);
  const restored = evidenceAfter();
  restored.restore(unpack(pack(evidence.save())).saved);
  restored.add([1], RARE_ONLY);
  expect(restored.total[0]).toBeCloseTo(101);
});

test.each([
  ["a mixed chunk covers its length", 45, 5, { chunks: 0.5, hasRareRows: true }],
  ["common rows alone cover theirs", 50, 0, { chunks: 0.5, hasRareRows: false }],
  ["rare rows alone cover no time", 0, 50, { chunks: 0, hasRareRows: true }],
])("%s", (_, common, rare, expected) => {
  const fair = chunkOf(times(90, COMMON, 0), times(10, RARE, 0));
  fair.weights.fill(100, 4);
  const usual = new UsualShares();
  usual.update(fair);
  const coverage = coverageOf(chunkOf(times(common, COMMON, 0), times(rare, RARE, 0)), usual, 100);
  expect(coverage).toEqual({ ...expected, fairRareRows: expect.closeTo(10), perWeight: 0.25 });
});
