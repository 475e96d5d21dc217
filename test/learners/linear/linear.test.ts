import { expect, onTestFinished, test } from "vitest";
import { Classifier } from "../../../src/index.js";
import { balancedAccuracy, chunksOf, cloud, learn, sourceOf } from "../auto/streams.js";
import { COMMON, RARE } from "../chunks.js";
import { classifierAfter, rareProbability } from "../models.js";

test("every row moves the prediction, without waiting for its chunk", () => {
  const model = classifierAfter({ learner: "linear" }, ...chunksOf(sourceOf(1, cloud), 2, 0.3, 1));
  for (const label of [RARE, RARE, COMMON, RARE, COMMON, COMMON]) {
    const before = rareProbability(model, 0.5, 0, 0);
    model.learn([0.5, 0, 0], label);
    expect(Math.sign(rareProbability(model, 0.5, 0, 0) - before)).toBe(label === RARE ? 1 : -1);
  }
  expect(model.status()).toMatchObject({ chunks: 2, pending: 6 });
});

test("`weights` bounds the model under endless new words, and the telling ones stay", () => {
  const source = sourceOf(1, (random) => {
    const label = random.fraction() < 0.3 ? RARE : COMMON;
    return [label, `${label === RARE ? "prize" : "lunch"} a${random.bits() >>> 0} b${random.bits() >>> 0}`];
  });
  const chunks = chunksOf(source, 30);
  const bounded = classifierAfter({ learner: "linear", weights: 4_096 }, ...chunks.slice(0, 10));
  const sizeOf = (model) => model.save({ predictOnly: true }).length;
  const { bytes } = bounded.status();
  for (const chunk of chunks.slice(10)) {
    learn(bounded, chunk);
    // A feature takes four weights of the limit, and saves two of them and its key. The rest is the score history.
    expect(sizeOf(bounded)).toBeLessThan((12 * 4_096) / 4 + 12_000);
  }
  expect(bounded.status().bytes).toBeLessThan(1.1 * bytes);
  expect(sizeOf(classifierAfter({ learner: "linear" }, ...chunks))).toBeGreaterThan(10 * 4 * 4_096);
  expect(balancedAccuracy(bounded, source(500))).toBeGreaterThan(0.99);
});

test("a save at the start of a run of one class goes on as the model itself does", () => {
  const source = sourceOf(1, cloud);
  const model = classifierAfter({ learner: "linear" }, ...chunksOf(source, 2, 0.1, 2));
  // The rare class fills most of this chunk, so its second run passes for chance far longer than its first.
  learn(model, [...source(60, 1, 2), ...source(1, 0, 2), ...source(2, 1, 2)]);
  const loaded = Classifier.load(model.save());
  onTestFinished(() => loaded.dispose());
  const run = source(60, 1, 2);
  for (const each of [model, loaded]) learn(each, run);
  expect(rareProbability(loaded, 1, 0, 0)).toBe(rareProbability(model, 1, 0, 0));
});
