import { expect, onTestFinished, test } from "vitest";
import { Evaluation } from "../../src/evaluate/index.js";
import { expectSame } from "./expectations.js";
import { forEachLearner, loadAny } from "./learners.js";
import { concat, eventful, MANY, noisy, slice, stream, TWO, toColumns, unseen } from "./streams.js";

const RULES = [
  "adaptive",
  "argmax",
  { threshold: 0.2 },
  { costs: { falsePositive: 1, falseNegative: 4 } },
  { precision: 0.8 },
  { recall: 0.9 },
  { flagShare: 0.3 },
];

function load(bytes) {
  const model = loadAny(bytes);
  onTestFinished(() => model.dispose());
  return model;
}

forEachLearner(({ create, train }) => {
  test.each(RULES)("decides by the threshold in its status, in rows and in columns, with %j", (decision) => {
    const model = train(stream(noisy, 450), { decision });
    const { rows } = unseen(noisy);
    const { threshold, classes } = model.status();
    const predictions = model.predictMany(rows);
    const clear = predictions.filter(({ probabilities }) => Math.abs(probabilities.rare - threshold) > 1e-9);
    expect(new Set(clear.map(({ label }) => label))).toEqual(new Set(TWO));
    expect(clear.filter(({ label, probabilities }) => (label === "rare") !== probabilities.rare > threshold)).toEqual(
      [],
    );
    const chosen = model.decide(model.predictColumns(toColumns(rows)));
    expect(Array.from(chosen, (index) => classes[index])).toEqual(predictions.map(({ label }) => label));
  });

  test.each(["adaptive", { precision: 0.8 }, { recall: 0.9 }, { flagShare: 0.1 }])(
    "keeps %j through saves and splits",
    (decision) => {
      const data = eventful(600);
      const probe = slice(data, 0, 60).rows;
      const first = train(slice(data, 0, 350), { decision });
      expect(load(first.save({ predictOnly: true })).predictMany(probe)).toEqual(first.predictMany(probe));
      const resumed = load(first.save());
      const { rows, labels } = slice(data, 350, 600);
      for (const [index, row] of rows.entries()) resumed.learn(row, labels[index]);
      expectSame(resumed, train(data, { decision }), probe);
    },
  );

  test("flags a named class among many, and falls back on argmax until it comes", () => {
    const data = stream(noisy, 250, { classes: MANY });
    const { rows } = unseen(noisy, MANY);
    const predict = (options) => train(data, options).predictMany(rows);
    const flagged = predict({ positive: "c", decision: { threshold: 0.1 } });
    expect(flagged.map(({ label }) => label === "c")).toEqual(
      flagged.map(({ probabilities }) => probabilities.c >= 0.1),
    );
    expect(predict({ positive: "z", decision: { threshold: 0.1 } })).toEqual(predict({ decision: "argmax" }));
  });

  test.each([
    ["precision", 0.7],
    ["recall", 0.9],
  ])("meets a target %s of %d across a drift", (metric, target) => {
    const shifted = (index, random) => noisy(0.8 * index + 0.5, random);
    const { rows, labels } = concat(stream(noisy, 3000), stream(shifted, 5000, { seed: 2 }));
    const evaluation = new Evaluation(create({ chunkSize: 200, decision: { [metric]: target } }));
    evaluation.push(rows, labels);
    expect(evaluation.result().metrics[metric]).toBeGreaterThan(target - 0.02);
    expect(evaluation.result().metrics.kappa).toBeGreaterThan(0.15);
  });
});
