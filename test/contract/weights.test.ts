import { expect, onTestFinished, test } from "vitest";
import { expectLearned, expectSame, expectSound } from "./expectations.js";
import { CHUNK, CORE, forEachLearner, loadAny } from "./learners.js";
import { eventful, noisy, numbers, seeded, stream, unseen } from "./streams.js";

const weigh = (data, weightOf) => ({ ...data, weights: data.labels.map(weightOf) });
const keep = (data, isKept) => ({
  rows: data.rows.filter((_, row) => isKept[row]),
  labels: data.labels.filter((_, row) => isKept[row]),
});

function meanProbability(model, rows, label) {
  return model.predictMany(rows).reduce((total, { probabilities }) => total + probabilities[label], 0) / rows.length;
}

/** Rows that say nothing, whose labels repeat a pattern. */
function blank(count, pattern) {
  const labels = Array.from({ length: count }, (_, row) => pattern[row % pattern.length]);
  return { rows: labels.map(() => ({ x: 1 })), labels };
}

const nineToOne = (count) => weigh(blank(count, "ab"), (label) => (label === "a" ? 9 : 1));

/** Overlapping classes, of which the second has 3% of the rows. */
function skewed(count, seed) {
  const random = seeded(seed);
  const labels = Array.from({ length: count }, () => (random() < 0.03 ? "rare" : "common"));
  return { rows: labels.map((label) => noisy(Number(label === "rare"), random)), labels };
}

const varied = weigh(eventful(650), (_, row) => [1, 20, 0.25, 1, 3.7][row % 5]);
const probe = varied.rows.filter((_, row) => row % 20 === 0);

function feed(model, from, to) {
  for (let row = from; row < to; row++)
    model.learn(varied.rows[row], varied.labels[row], { weight: varied.weights[row] });
  return model;
}

forEachLearner(({ create, train }) => {
  test("gives 0.9 to a class with nine tenths of the weight, where rows say nothing", () => {
    expect(meanProbability(train(nineToOne(CHUNK)), [{ x: 1 }], "a")).toBeCloseTo(0.9, 1);
  });

  // Not against 0.9: the papers' learners train on past rare rows too, which raises the rare share by design.
  test("goes on treating a row of weight 9 as nine rows", () => {
    const weighted = train(nineToOne(20 * CHUNK));
    const repeated = train(blank(100 * CHUNK, "aaaaaaaaab"), { chunkSize: 5 * CHUNK });
    expect(meanProbability(weighted, [{ x: 1 }], "a")).toBeCloseTo(meanProbability(repeated, [{ x: 1 }], "a"), 1);
  });

  test("learns the full stream's probabilities from 5% of the common rows at weight 20", () => {
    const full = skewed(20_000, 1);
    const random = seeded(2);
    const sample = keep(
      full,
      full.labels.map((label) => label === "rare" || random() < 0.05),
    );
    const { rows } = skewed(500, 3);
    // A chunk of either stream then covers the same time.
    const chunkSize = Math.round((CHUNK * full.rows.length) / sample.rows.length);
    const wanted = meanProbability(train(full, { chunkSize }), rows, "rare");
    const weighted = train(weigh(sample, (label) => (label === "rare" ? 1 : 20)));
    // Trees see few common rows in the sample, which costs most where resampling has already raised the rare share.
    const margin = 0.01 + wanted;
    expect(meanProbability(weighted, rows, "rare")).toBeGreaterThan(wanted / 2);
    expect(meanProbability(weighted, rows, "rare")).toBeLessThan(wanted + margin);
    expect(meanProbability(train(sample), rows, "rare")).toBeGreaterThan(wanted + margin);
  });

  test("follows the heavy rows where light ones contradict them", () => {
    const { rows, labels } = stream(numbers, 6 * CHUNK);
    const other = { common: "rare", rare: "common" };
    const disputed = { rows, labels: labels.map((label, row) => (row % 3 ? other[label] : label)) };
    expectLearned(train(weigh(disputed, (_, row) => (row % 3 ? 1 : 50))), unseen(numbers));
  });

  test("treats a weight of 1 as no weight", () => {
    expectSame(train(weigh(varied, () => 1)), train({ ...varied, weights: undefined }), probe);
  });

  test.each([
    ["tiny", () => 1e-6],
    ["huge", () => 1e6],
    ["tiny and huge by turns", (_, row) => (row % 2 ? 1e-6 : 1e6)],
    ["huge for one class and tiny for the others", (label) => (label === "a" ? 1e6 : 1e-6)],
    ["tiny for one class and huge for the others", (label) => (label === "a" ? 1e-6 : 1e6)],
    ["tiny but for one row", (_, row) => (row === 250 ? 1e6 : 1e-6)],
  ])("stays sound, and can be saved, when weights are %s", (_title, weightOf) => {
    const model = train(weigh(varied, weightOf));
    expectSound(model, probe);
    const loaded = loadAny(model.save());
    onTestFinished(() => loaded.dispose());
    expectSame(loaded, model, probe);
  });

  test("keeps the weights of waiting and stored rows through a save in the middle of a chunk", () => {
    let resumed = create();
    let from = 0;
    for (const stop of [41, 150, 333, 590]) {
      const loaded = loadAny(feed(resumed, from, stop).save());
      onTestFinished(() => loaded.dispose());
      resumed = loaded;
      from = stop;
    }
    expectSame(feed(resumed, from, varied.rows.length), train(varied), probe);
  });

  test("learns the same from weighted rows one by one as from a batch", () => {
    expectSame(feed(create(), 0, varied.rows.length), train(varied), probe);
  });
}, CORE);
