import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Scorer } from "../../../src/evaluate/scorer.js";
import { Classifier } from "../../../src/index.js";
import { bytesOf, disposing, payments, reloaded, trained } from "../payments.js";

const past = payments(10_000);
const future = payments(10_000, { seed: 2 });

function outcome(model) {
  const scorer = new Scorer({ positive: "fraud" });
  const labels = model.predictMany(future.rows).map(({ label }) => label);
  for (const [row, label] of labels.entries()) scorer.add(future.labels[row], label);
  return { ...scorer.result().metrics, flagShare: labels.filter((label) => label === "fraud").length / labels.length };
}

test.each([
  ["precision", 0.5, 0.07],
  ["recall", 0.9, 0.05],
  ["flagShare", 0.01, 0.004],
])("a %s of %d holds from the next prediction, on a predict-only model too", (metric, target, tolerance) => {
  const model = trained(past);
  const small = reloaded(model, { predictOnly: true });
  for (const each of [model, small]) each.setDecision({ [metric]: target });
  expect(Math.abs(outcome(model)[metric] - target)).toBeLessThan(tolerance);
  for (const each of [small, reloaded(small), reloaded(model)]) {
    expect(each.options.decision).toEqual({ [metric]: target });
    expect(each.status().threshold).toBe(model.status().threshold);
  }
});

test("the adaptive rule is as if it had been in force all along", () => {
  const [model, always] = ["argmax", "adaptive"].map((decision) => trained(past, { learner: "naive-bayes", decision }));
  for (const each of [reloaded(model), reloaded(model, { predictOnly: true })]) {
    each.setDecision("adaptive");
    expect(each.status().threshold).toBe(always.status().threshold);
  }
});

test("on a new model it is the same as the option", () => {
  const model = disposing(new Classifier());
  model.setDecision({ recall: 0.8 });
  const data = payments(2_000);
  model.learnMany(data.rows, data.labels);
  expect(bytesOf(model)).toBe(bytesOf(trained(data, { decision: { recall: 0.8 } })));
});

test("a bad rule, or the one in force, changes nothing", () => {
  const model = trained(payments(2_000), { decision: { recall: 0.8 } });
  const before = bytesOf(model);
  for (const bad of [
    undefined,
    null,
    "best",
    {},
    { flagShare: 0 },
    { flagShare: 1 },
    { recall: 0.5, precision: 0.5 },
  ]) {
    expect(() => model.setDecision(bad)).toThrow(/option "decision" must be "adaptive"/);
  }
  model.setDecision({ recall: 0.8 });
  expect(bytesOf(model)).toBe(before);
});

test("a full save of format 1 starts a rule from the scores that its own rule had kept", () => {
  const bytes = readFileSync(new URL("../../storage/fixtures/auto-recalling.v1.full.skew", import.meta.url));
  const model = disposing(Classifier.load(bytes));
  const thresholds = [0.01, 0.1, 0.6].map((flagShare) => {
    model.setDecision({ flagShare });
    return model.status().threshold;
  });
  expect(thresholds[0]).toBeGreaterThan(thresholds[1]);
  expect(thresholds[1]).toBeGreaterThan(thresholds[2]);
});

test.each(["fraud", "fine"])("a target gives useful labels after all %s rows and then the others", (first) => {
  const rank = (row) => Number(past.labels[row] !== first);
  const order = [...past.rows.keys()].sort((a, b) => rank(a) - rank(b));
  const folders = { rows: order.map((row) => past.rows[row]), labels: order.map((row) => past.labels[row]) };
  const model = trained(folders, { positive: "fraud", decision: { recall: 0.9 } });
  for (const decision of [undefined, { precision: 0.5 }, { recall: 0.9 }]) {
    if (decision) model.setDecision(decision);
    const { recall, flagShare } = outcome(model);
    expect(recall).toBeGreaterThan(decision?.precision ? 0.2 : 0.7);
    expect(flagShare).toBeLessThan(0.3);
  }
});
