import { expect, test } from "vitest";
import { Evaluation, evaluate, join, thin } from "../../src/evaluate/index.js";
import { Classifier } from "../../src/index.js";

const rows = Array(8).fill({});
const labels = ["a", "b", null, "a", "b", "a", "b", null];
const weights = labels.map((label) => ({ a: 9, b: 1 })[label] ?? Number.NaN);
const create = () => new Classifier({ chunkSize: 2 });

test("weights reach the model with their rows, late or not, and an unlabelled row needs none", async () => {
  for (const delay of [0, 3]) {
    const model = create();
    await evaluate([{ rows, labels, weights }], [model], { delay });
    expect(model.predict({}).probabilities.a).toBeCloseTo(0.9);
  }
});

test("a learner of your own gets each weight other than 1", async () => {
  const seen = [];
  const learner = { learn: (_row, _label, options) => seen.push(options?.weight), predict: () => null };
  await evaluate([{ rows, labels, weights }], [learner]);
  expect(seen).toEqual([9, undefined, 9, undefined, 9, undefined]);
});

test("a bad weight is named by its row in the stream", () => {
  for (const learner of [create(), { learn() {}, predict: () => null }]) {
    const evaluation = new Evaluation(learner, { chunkSize: 2 });
    expect(() => evaluation.push(rows, labels, { weights: [1] })).toThrow("8 rows but 1 weights");
    expect(() => evaluation.push(rows, labels, { weights: weights.with(3, -1) })).toThrow(/^row 3: the weight must/);
  }
});

test("thin and join keep weights", async () => {
  const first = thin([{ rows: [1, 2, 3], labels: ["a", "b", "a"], weights: [4, 5, 6] }], { label: "b", keep: 0 });
  const batches = [];
  for await (const batch of join(first, [{ rows: [7], labels: ["b"] }], { position: 2 })) batches.push(batch);
  expect(batches).toEqual([{ rows: [1, 3, 7], labels: ["a", "a", "b"], weights: [4, 6, 1] }]);
});
