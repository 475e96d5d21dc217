import { describe, expect, test } from "vitest";
import { Histograms } from "../../../src/learners/estimators/histograms.js";
import { propagate } from "../../../src/learners/huwrs/propagation.js";
import { BinnedRows, Grid } from "../../../src/learners/preprocessing/grid.js";
import { Archive } from "../../../src/learners/sampling/archive.js";
import { COMMON, chunkOf, examplesIn, RARE, testArena, times } from "../chunks.js";
import { agesOf, classifierAfter, learnerAfter, rareProbability } from "../models.js";

/** Runs Algorithm 1 for one member, and returns the archived rows that it takes, oldest first. */
function select(options, archived, examples, features = [0]) {
  const arena = testArena();
  const archive = new Archive(arena, 100, "oldest");
  archive.add(chunkOf(archived));
  const pool = chunkOf(examples);
  const trainBayes = propagate(options, pool, examples.length, archive, [false, true], [0, 0]);
  const grid = new Grid(arena).fit(pool, { bins: 15, sparseFeatures: 1 });
  const binned = grid.bin(pool, new BinnedRows(arena));
  const instanceSelect = trainBayes(new Histograms(arena).count(grid, binned, examples.length, pool), binned);
  const rows = instanceSelect(arena.block(Int32Array).assign(features), features.length).flat();
  const pooled = examplesIn(pool);
  return rows.reverse().map((row) => pooled[row]);
}

// The chunk's 20 rows are 60% at 0, 20% at 1 and 20% at 2, so smoothing lends each class 0.8 of a row at 1 and at 2.
//   P(1 | rare) = 4.8 / 8,  P(1 | common) = 0.8 / 20:  with equal priors P(rare | 1) = 0.9375
//   P(2 | rare) = 0.8 / 8,  P(2 | common) = 4.8 / 20:                    P(rare | 2) = 0.2941
const chunk = [...times(12, COMMON, 0), ...times(4, COMMON, 2), ...times(4, RARE, 1)];
const recurring = times(3, RARE, 1);
const recent = times(5, RARE, 2);
const archived = [...recurring, ...recent];
const above = (selectAbove) => ({ selection: "naive-bayes", selectAbove, minRareRows: 0, maxFill: 1 });

describe("instance selection", () => {
  test.each([0.3, 0.5, 0.93])(
    "above %d takes the old rows of the current concept, not the recent ones",
    (threshold) => {
      expect(select(above(threshold), archived, chunk)).toEqual(recurring);
    },
  );

  test("takes both below the lower posterior", () => {
    expect(select(above(0.29), archived, chunk)).toEqual(archived);
  });

  test("falls back on the last 0.2 x 20 rows when none passes", () => {
    expect(select(above(0.94), archived, chunk)).toEqual(times(4, RARE, 2));
  });

  test('takes those rows at once with "latest"', () => {
    expect(select({ ...above(0.5), selection: "latest" }, archived, chunk)).toEqual(times(4, RARE, 2));
  });

  test("never takes a common row, however rare it looks", () => {
    expect(select(above(0.5), [...archived, ...times(3, COMMON, 1)], chunk)).toEqual(recurring);
  });

  test.each([
    [0.5, 6],
    [1, 16 - 4],
    [100_000, 30],
  ])("with maxFill %d stops after %i rows", (maxFill, count) => {
    expect(select({ ...above(0.5), maxFill }, times(30, RARE, 1), chunk)).toHaveLength(count);
  });

  test.each([
    [4, 0],
    [6, 2],
  ])("brings the chunk's 4 rare rows up to %i with the %i latest, whatever they score", (minRareRows, count) => {
    expect(select({ ...above(0.5), minRareRows }, archived, chunk)).toEqual([...recurring, ...times(count, RARE, 2)]);
  });

  test("under the paper's preset multiplies by the class prior", () => {
    // With priors of 4 : 16, P(rare | 1) = 0.6 x 4 / (0.6 x 4 + 0.04 x 16) = 0.7895.
    expect(select({ ...above(0.78), preset: "paper" }, archived, chunk)).toEqual(recurring);
    expect(select({ ...above(0.8), preset: "paper" }, archived, chunk)).toEqual(times(4, RARE, 2));
  });

  test("judges a row in the member's subspace", () => {
    // Each archived row looks rare in one feature and common in the other.
    const rows = [...times(16, COMMON, 0, 0), ...times(4, RARE, 1, 1)];
    const [first, second] = [times(1, RARE, 1, 0), times(1, RARE, 0, 1)];
    expect(select(above(0.5), [...first, ...second], rows, [0])).toEqual(first);
    expect(select(above(0.5), [...first, ...second], rows, [1])).toEqual(second);
  });
});

describe("a retrained member", () => {
  const options = {
    members: 1,
    subspace: [1, 1],
    minLeaf: 1,
    maxDepth: 8,
    retrainBelow: 0.9,
    archiveSize: 100,
    bagging: false,
  };
  const propagating = { ...options, learner: "huwrs-ip", ...above(0.5) };
  const earlier = [...times(16, COMMON, 0), ...archived];

  // The common rows are all at 0 and the rare ones at 1, so there is one split. Its rare leaf holds r rows, and 2 at
  // the root's share: (r + 2 r / (16 + r)) / (r + 2).
  const before = [...times(16, COMMON, 2), ...recurring];
  const after = [...times(16, COMMON, 0), ...times(4, RARE, 1)];
  const leaf = (rows) => (rows + (2 * rows) / (16 + rows)) / (rows + 2);

  test("of huwrs-ip learns from the chunk's 4 rare rows and 3 propagated ones", () => {
    expect(rareProbability(classifierAfter(propagating, before, after), 1)).toBeCloseTo(leaf(7), 5);
  });

  test("of huwrs learns from the chunk alone", () => {
    const model = classifierAfter({ ...options, learner: "huwrs" }, before, after);
    expect(rareProbability(model, 1)).toBeCloseTo(leaf(4), 5);
  });

  test.each([propagating, { ...options, learner: "huwrs" }])("of $learner gets a hybrid batch if it must", (given) => {
    // The chunk has no rare row. It borrows the 3 latest, which are then not propagated a second time.
    const model = classifierAfter(given, before, times(16, COMMON, 0));
    expect(agesOf(model)).toEqual([0]);
    expect(rareProbability(model, 1)).toBeCloseTo(leaf(3), 5);
  });

  test("selects by a model of the hybrid batch", () => {
    // The borrowed rows are at 1, so of the older ones those at 1 pass and those at 2, now common, do not.
    const learner = learnerAfter(propagating, earlier, chunk);
    const { reuses } = learner.archive.byClass[RARE];
    expect(reuses.slice(0, 8)).toEqual([1, 1, 1, 0, 0, 0, 0, 0]);
    learner.learnChunk(chunkOf(times(16, COMMON, 2)));
    expect(learner.archive.byClass[RARE].reuses).toEqual([2, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
  });

  // 8 places a class. The second chunk reuses the rows at 1, passes over those at 2, and brings 4 more.
  test.each([
    ["oldest", [...times(4, RARE, 2), ...times(4, RARE, 1)]],
    ["least-reused", [...recurring, ...times(1, RARE, 2), ...times(4, RARE, 1)]],
  ])("leaves the archive to forget the %s", (forgetting, kept) => {
    const learner = learnerAfter({ ...propagating, archiveSize: 16, forgetting }, earlier, chunk);
    expect(examplesIn(learner.archive.byClass[RARE].rows)).toEqual(kept);
    expect(learner.status().archive).toBe(16);
  });
});
