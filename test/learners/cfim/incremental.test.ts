import { expect, onTestFinished, test } from "vitest";
import { Classifier } from "../../../src/index.js";
import { Scores } from "../../../src/learners/scoring/scores.js";
import { sequence } from "../../../src/math/arithmetic.js";
import { COMMON, chunkOf, RARE, testArena, times } from "../chunks.js";
import { agesOf, classifierAfter, learnerAfter, rareProbability } from "../models.js";

const options = { learner: "cfim", maxDepth: 1, rareRatio: 0, driftMargin: 1 };
const first = [...times(6, COMMON, 0), ...times(2, RARE, 10)];

/** A node's count of a class, after both passes of a chunk that brings it `rows`. */
const recounted = (count, rows) => 0.8 * (0.8 * count + rows) + rows;

/** The oldest tree's share of the rare class at a value. */
function oldestTreeAt(value, given, ...chunks) {
  const { tree } = learnerAfter({ ...options, ...given }, ...chunks).members[0];
  const { block, stride } = tree.predict(chunkOf([[COMMON, value]]), new Scores(testArena()));
  return block.view[RARE * stride];
}

test("a node fades its counts and adds the chunk's rows", () => {
  const [common, rare] = [6, 2].map((size) => recounted(recounted(size, size), 4));
  const second = [...times(4, COMMON, 0), ...times(4, RARE, 10)];
  expect(oldestTreeAt(10, {}, first, second)).toBeCloseTo((rare + rare / (common + rare)) / (rare + 1), 5);
  expect(oldestTreeAt(10, { incremental: false }, first, second)).toBeCloseTo(2.25 / 3, 5);
});

test("an old tree follows classes that swap places", () => {
  const swapped = [...times(12, COMMON, 10), ...times(12, RARE, 0)];
  expect(oldestTreeAt(0, {}, first, swapped)).toBeGreaterThan(0.5);
  expect(oldestTreeAt(10, {}, first, swapped)).toBeLessThan(0.5);
});

test("among a few numbers, a row that strays moves no centre", () => {
  // 4 is nearer the common centre, at 0, than the rare one, at 10.
  expect(oldestTreeAt(4, {}, first, [...times(6, COMMON, 0), ...times(2, RARE, 4)])).toBeLessThan(0.5);
});

test("a chunk of one class is not counted", () => {
  expect(oldestTreeAt(10, {}, first, times(50, COMMON, 10))).toBe(oldestTreeAt(10, {}, first));
});

test("rare rows count for more while their share is under rareRatio", () => {
  // They are a quarter of the rows, so a ratio of a half doubles them.
  const skewed = [...times(6, COMMON, 0), ...times(2, RARE, 0)];
  const [common, rare] = [recounted(6, 6), recounted(2, 2)];
  expect(oldestTreeAt(0, { rareRatio: 0.5 }, skewed)).toBeCloseTo((2 * rare) / (common + 2 * rare), 5);
  expect(oldestTreeAt(0, { rareRatio: 0.2 }, skewed)).toBeCloseTo(0.25, 5);
});

test("a full forest loses its least accurate tree, or its oldest if trees are fixed", () => {
  const large = [...times(60, COMMON, 0), ...times(20, RARE, 10)];
  const swapped = [...times(6, COMMON, 10), ...times(2, RARE, 0)];
  const given = { ...options, members: 2, rareSet: false };
  expect(agesOf(classifierAfter(given, large, swapped, first))).toEqual([2, 0]);
  expect(agesOf(classifierAfter({ ...given, incremental: false }, large, swapped, first))).toEqual([1, 0]);
});

test("a document that strays teaches its words to its class's centre", () => {
  const words = (prefix) => sequence(40).map((index) => prefix + "ab".repeat(1 + (index % 8)) + "cdefg"[index >> 3]);
  const [usual, spam] = [words("u"), words("s")];
  const stray = usual[0];
  const rareShareOfStray = (incremental) => {
    const model = classifierAfter({ ...options, incremental, rareSet: false, misclassifiedSet: false });
    const learn = (texts, rareCount) => {
      model.learnMany(
        texts,
        texts.map((_, row) => (row < rareCount ? RARE : COMMON)),
      );
      model.flush();
    };
    learn([...Array(2).fill(spam.join(" ")), ...Array(6).fill(usual.join(" "))], 2);
    learn([...Array(30).fill(stray), ...Array(6).fill(usual.join(" "))], 30);
    // The last tree is grown without the stray, and the one before with it. The first decides.
    learn([...Array(2).fill(spam.join(" ")), ...Array(6).fill(usual.join(" "))], 2);
    return model.predict(stray).probabilities[RARE];
  };
  expect(rareShareOfStray(true)).toBeGreaterThan(0.5);
  expect(rareShareOfStray(false)).toBeLessThan(0.5);
});

test("a tree ignores classes that came after it", () => {
  expect(oldestTreeAt(10, {}, first, [...first, ...times(8, 2, 10)])).toBe(oldestTreeAt(10, {}, first, first));
});

test("a loaded forest goes on as the saved one does", () => {
  const model = classifierAfter(options, first, first);
  const loaded = Classifier.load(model.save());
  onTestFinished(() => loaded.dispose());
  for (const each of [model, loaded]) {
    each.learnMany([[0], [0], [4], [10]], [COMMON, COMMON, RARE, COMMON]);
    each.flush();
  }
  expect(loaded.save()).toEqual(model.save());
  const replica = Classifier.load(model.save({ predictOnly: true }));
  onTestFinished(() => replica.dispose());
  expect(rareProbability(replica, 4)).toBe(rareProbability(model, 4));
});
