import { expect, test } from "vitest";
import { gao, keepLatest } from "../../../../src/learners/baselines/imbalance/gao.js";
import { History } from "../../../../src/learners/baselines/imbalance/history.js";
import { slicedSamples } from "../../../../src/learners/baselines/imbalance/slices.js";
import { sequence } from "../../../../src/math/arithmetic.js";
import { Random } from "../../../../src/math/random.js";
import { COMMON, chunkOf, examplesIn, RARE, testArena, times } from "../../chunks.js";
import { classifierAfter, rareProbability } from "../../models.js";

const common = (count, first = 0) => ({ isRare: false, current: sequence(count, first), stored: [] });
const rare = { isRare: true, current: [900], stored: [901, 902, 903] };
const samplesOf = (classes, count, slices) => [...slicedSamples(classes, count, slices, new Random(1))];
const rising = (rows) => rows.toSorted((a, b) => a - b);

test("each round gives every tree the rare rows and its own slice of the common ones", () => {
  const samples = samplesOf([common(50), rare], 10, 5);
  for (const sample of samples) expect(sample.filter((row) => row >= 900)).toEqual([900, 901, 902, 903]);
  const slices = samples.map((sample) => rising(sample.filter((row) => row < 900)));
  expect(slices.map(({ length }) => length)).toEqual(new Array(10).fill(10));
  for (const round of [slices.slice(0, 5), slices.slice(5)]) expect(rising(round.flat())).toEqual(sequence(50));
  expect(slices.slice(5)).not.toEqual(slices.slice(0, 5));
});

test("a smaller common class is cut into fewer slices, and a tiny one not at all", () => {
  for (const sample of samplesOf([common(100), common(40, 100)], 5, 5)) {
    expect([sample.filter((row) => row < 100).length, sample.length]).toEqual([20, 40]);
  }
  expect(samplesOf([common(3)], 2, 5).map(rising)).toEqual([sequence(3), sequence(3)]);
});

test.each([
  [0, []],
  [0.3, [902, 903]],
  [1, [901, 902, 903]],
])("with 10 common rows, 1 rare one and balance %d, it keeps stored rows %j", (balance, kept) => {
  expect(keepLatest([common(10), rare], balance)[RARE].stored).toEqual(kept);
});

test("a chunk without rare rows borrows the latest, and the pool holds none of them twice", () => {
  const history = new History(testArena(), 100);
  const advance = (...groups) => history.advance(chunkOf(times(5, COMMON, 0), ...groups), { withStored: true });
  advance(times(1, RARE, 7));
  advance(times(1, RARE, 8));
  const { rows, classes } = advance();
  expect(classes).toEqual([common(5), { isRare: true, current: [5], stored: [6] }]);
  expect(examplesIn(rows).slice(5)).toEqual([...times(1, RARE, 8), ...times(1, RARE, 7)]);
});

test("it remembers old rare rows, and nothing else of old chunks", () => {
  const chunks = [
    [...times(100, COMMON, 0), ...times(10, RARE, -5)],
    [...times(100, COMMON, 0), ...times(10, RARE, 5)],
  ];
  expect(rareProbability(classifierAfter({ learner: gao }, ...chunks), -5)).toBeGreaterThan(0.8);
  expect(rareProbability(classifierAfter({ learner: gao, balance: 0 }, ...chunks), -5)).toBeLessThan(0.2);
});
