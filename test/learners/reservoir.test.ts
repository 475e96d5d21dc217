import { expect, test } from "vitest";
import { Batch } from "../../src/features/batch.js";
import { Reservoir } from "../../src/learners/sampling/reservoir.js";
import { Scores } from "../../src/learners/scoring/scores.js";
import { sum } from "../../src/math/arithmetic.js";
import { Random } from "../../src/math/random.js";
import { pack, unpack } from "../../src/storage/container.js";
import { COMMON, chunkOf, examplesIn, RARE, testArena, times } from "./chunks.js";

const CHUNKS = 60;
const SHAPE = { width: 1, classCount: 2 };
const EVERYTHING = { memory: 1e6, evenShare: 1 };

function emptyReservoir(capacity, seed = 1) {
  return new Reservoir({ arena: testArena(), random: new Random(seed), chunkSize: 200 }, capacity);
}

/** Chunks with a rare share of 2%, whose only value is the chunk's number. */
function filled(capacity, seed = 1, afterChunk = (_) => {}) {
  const reservoir = emptyReservoir(capacity, seed);
  for (let time = 0; time < CHUNKS; time++) {
    reservoir.add(chunkOf(times(196, COMMON, time), times(4, RARE, time)));
    afterChunk(reservoir);
  }
  return reservoir;
}

function drawn(reservoir, size, memory) {
  const sample = new Batch(testArena());
  const totals = reservoir.draw(size, memory, sample);
  const rows = examplesIn(sample).map(([label, time], row) => ({ label, time, weight: sample.weights.view[row] }));
  return { totals, byClass: [COMMON, RARE].map((own) => rows.filter(({ label }) => label === own)) };
}

const weightOf = (rows) => sum(rows.map(({ weight }) => weight));
const meanTime = (rows) => sum(rows.map(({ time, weight }) => time * weight)) / weightOf(rows);

const restored = (state) => {
  const reservoir = emptyReservoir({ rows: 1_000 });
  reservoir.restore(unpack(pack(state)).saved, SHAPE);
  return reservoir;
};

test.each([
  [{ rows: 1_000 }, 1_000],
  [{ rows: 1_000, values: 300 }, 300],
  [{ rows: 2 }, 2],
])("with a capacity of %j, it holds at most %i rows, and some of each class", (capacity, most) => {
  const sizes = [];
  filled(capacity, 1, (reservoir) => {
    sizes.push(reservoir.size);
    expect(Math.min(reservoir.rowsOf(COMMON).count, reservoir.rowsOf(RARE).count)).toBeGreaterThan(0);
  });
  expect(Math.max(...sizes)).toBeLessThanOrEqual(most);
  expect(Math.min(...sizes.slice(10))).toBeGreaterThan(0.6 * most);
});

test("common rows make way, so that every rare one is kept while they fit", () => {
  expect(filled({ rows: 1_000 }).rowsOf(RARE).count).toBe(4 * CHUNKS);
});

test.each([1, 2, 3])("with seed %i, a sample is even by class, and its weights add up to the true shares", (seed) => {
  const { totals, byClass } = drawn(filled({ rows: 1_000 }, seed), 400, EVERYTHING);
  expect(byClass.map(weightOf)).toEqual(totals.map((total) => expect.closeTo(total, 3)));
  // A row that is picked twice comes once, with both weights.
  for (const { length } of byClass) expect(length).toBeGreaterThan(150);
  expect(sum(byClass.map(({ length }) => length))).toBeLessThanOrEqual(400);
  expect(sum(totals) / (200 * CHUNKS)).toBeCloseTo(1, 1);
  expect(Math.abs(totals[RARE] / sum(totals) - 0.02)).toBeLessThan(0.001);
});

test.each([1, 2, 3])("with seed %i, both classes cover the same time, in a long memory and a short one", (seed) => {
  const reservoir = filled({ rows: 1_000 }, seed);
  const [long, short] = [EVERYTHING, { memory: 40, evenShare: 0.1 }].map((memory) =>
    drawn(reservoir, 400, memory).byClass.map(meanTime),
  );
  for (const time of long) expect(Math.abs(time - (CHUNKS - 1) / 2)).toBeLessThan(1.5);
  // Forty rare rows are ten chunks.
  expect(short[RARE]).toBeGreaterThan(CHUNKS - 10);
  expect(Math.abs(short[COMMON] - short[RARE])).toBeLessThan(0.5);
});

test("a row's own weight counts in its class's share", () => {
  const reservoir = emptyReservoir({ rows: 1_000 });
  const chunk = chunkOf(times(10, COMMON, 0), times(10, RARE, 0));
  chunk.weights.view.fill(9, 0, 10);
  reservoir.add(chunk);
  expect(drawn(reservoir, 8, EVERYTHING).totals).toEqual([expect.closeTo(90, 3), expect.closeTo(10, 3)]);
});

test("it saves and restores whole", () => {
  const reservoir = filled({ rows: 1_000 });
  const copy = restored(reservoir.save());
  expect(copy).toMatchObject({ size: reservoir.size, clock: 200 * CHUNKS });
  expect(Buffer.from(pack(copy.save())).equals(pack(reservoir.save()))).toBe(true);
});

test("a class with weight and no rows is refused, and one with neither is not", () => {
  const reservoir = emptyReservoir({ rows: 1_000 });
  reservoir.add(chunkOf(times(5, COMMON, 0)));
  expect(restored(reservoir.save()).rowsOf(RARE).count).toBe(0);
  reservoir.usual.weights[RARE] = 1;
  expect(() => restored(reservoir.save())).toThrow(/corrupted: .* has no rows of a class that has weight/);
});

/** Gives each row, by its only value, a probability of being rare. */
function review(reservoir, chunk, rareProbability) {
  const scores = new Scores(testArena()).reset(chunk);
  examplesIn(chunk).forEach(([, value], row) => {
    scores.block.view[RARE * scores.stride + row] = rareProbability(value);
    scores.block.view[COMMON * scores.stride + row] = 1 - rareProbability(value);
  });
  reservoir.review(chunk, scores);
}

test.each([0, 2])("with an emphasis of %i, common rows are quiet only if they were scored as usual", (emphasis) => {
  const reservoir = filled({ rows: 1_000, emphasis });
  const chunk = chunkOf(times(200, COMMON, 0));
  review(reservoir, chunk, () => 0.01);
  expect(reservoir.isQuiet).toBe(true);
  review(reservoir, chunk, () => 0.1);
  expect(reservoir.isQuiet).toBe(false);
});

test("misjudged rows are drawn more often, and weigh so much less that their share stays true", () => {
  const reservoir = emptyReservoir({ rows: 2_000, emphasis: 2 });
  for (let count = 0; count < CHUNKS; count++) {
    const chunk = chunkOf(times(186, COMMON, 0), times(10, COMMON, 1), times(4, RARE, 1));
    if (count > 0) review(reservoir, chunk, (value) => value / 4);
    reservoir.add(chunk);
  }
  const common = drawn(reservoir, 1_000, EVERYTHING).byClass[COMMON];
  const misjudged = common.filter(({ time }) => time === 1);
  expect(misjudged.length / common.length).toBeGreaterThan(0.4);
  expect(weightOf(misjudged) / weightOf(common)).toBeCloseTo(10 / 196, 1);
});
