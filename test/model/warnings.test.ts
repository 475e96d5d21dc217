import { expect, test } from "vitest";
import { bytesOf, payments, reloaded, trained } from "./payments.js";

const settled = (options = {}) => trained(payments(2_500), { learner: "naive-bayes", ...options });
const warningsOf = (model) => model.status().warnings;

test.each(["Fraud", " fraud", "FR AUD\u00a0"])("the label %j beside a known one draws a warning", (label) => {
  const model = trained({ rows: [[1], [2], [3]], labels: ["fraud", label, label] });
  expect(warningsOf(model)).toEqual([`class ${JSON.stringify(label)} differs from "fraud" only in case or spacing`]);
});

test("a class that comes after thousands of rows draws one, however the rows are split", () => {
  const { rows, labels } = payments(2_600);
  const model = trained({ rows, labels: labels.with(2_500, "frod") }, { learner: "naive-bayes" });
  expect(warningsOf(model)).toEqual(['class "frod" first came after 2500 rows']);
});

test("an early, second, declared or positive class draws none", () => {
  const { rows } = payments(2_500);
  const models = [
    trained(payments(100)),
    trained({ rows, labels: rows.map(() => "fine") }, { learner: "naive-bayes" }),
    settled({ classes: ["fraud", "fine", "late"] }),
    settled({ positive: "late" }),
  ];
  for (const model of models) model.learn({ a: 1 }, "late");
  expect(models.flatMap(warningsOf)).toEqual([]);
});

test.each([
  [900, "900", "number", "string"],
  ["NL", 31, "string", "number"],
  [900, { indices: [1], values: [1] }, "number", "sparse"],
])("%j then %j in one field draws a warning, learned or observed, but not predicted", (first, then, held, given) => {
  for (const use of [(model, row) => model.learn(row, "a"), (model, row) => model.observe([row, row])]) {
    const model = trained({ rows: [{ amount: first }, { amount: null }], labels: ["a", "b"] });
    model.explain({ amount: then });
    expect(warningsOf(model)).toEqual([]);
    use(model, { amount: then });
    expect(warningsOf(model)).toEqual([`field "amount" has held ${held} values, but was given a ${given} value`]);
  }
});

test("a declared category takes numbers and strings alike", () => {
  const data = { rows: [{ zip: 1 }, { zip: "N1" }], labels: ["a", "b"] };
  expect(warningsOf(trained(data, { fields: { zip: "category" } }))).toEqual([]);
});

test("a refused call leaves no warning", () => {
  const model = settled();
  const before = bytesOf(model);
  expect(() => model.learnMany([{ a: "9" }, { a: 1 }], ["Fraud", null])).toThrow();
  expect(() => model.observe([{ a: "9" }, 7])).toThrow();
  expect(bytesOf(model)).toBe(before);
});

test("warnings are bounded, and saved", () => {
  const model = settled();
  for (let at = 0; at < 30; at++) model.learnMany([{ [at]: 1 }, { [at]: "1" }], ["fine", `class ${at}`]);
  expect(warningsOf(model)).toHaveLength(20);
  for (const predictOnly of [false, true]) {
    expect(warningsOf(reloaded(model, { predictOnly }))).toEqual(warningsOf(model));
  }
});

test("a class that is `positive` but for its case draws one", () => {
  const model = trained(payments(200), { positive: "Fraud" });
  expect(warningsOf(model)).toEqual(['class "fraud" differs from "Fraud" only in case or spacing']);
});
