import { expect, test } from "vitest";
import { Classifier, RowError } from "../../src/index.js";
import { join, split } from "../storage/layout.js";
import { bytesOf, payments, reloaded, trained } from "./payments.js";

const classes = ["fraud", "fine"];

test.each([3, 1_100])("an undeclared label at row %i is refused, and the model is as it was", (at) => {
  const model = reloaded(trained(payments(600), { classes }));
  const before = bytesOf(model);
  const { rows, labels } = payments(1_200);
  const learn = () => model.learnMany(rows.with(0, { late: 1, a: "9" }), labels.with(at, "Fraud"));
  expect(learn).toThrow(RowError);
  expect(learn).toThrow(`row ${at}: the label "Fraud" is not among the declared classes: "fraud", "fine"`);
  expect(bytesOf(model)).toBe(before);
  expect(model.options.classes).toEqual(classes);
});

test("declaring the classes changes no prediction", () => {
  const { rows } = payments(50, { seed: 2 });
  const [free, declared] = [{}, { classes: ["late", ...classes] }].map((options) => trained(payments(1_200), options));
  expect(declared.predictMany(rows)).toEqual(free.predictMany(rows));
});

test("a label that prints as a declared class is that class", () => {
  const model = trained({ rows: [[1], [2]], labels: ["1", false] }, { classes: [1, "false"], positive: "1" });
  expect(model.status().counts).toEqual({ 1: 1, false: 1 });
});

test.each([[[]], [["a"]], [["a", "a"]], [[1, "1"]], [["a", null]], [["a", "b".repeat(1_001)]], ["ab"]])(
  "a bad list of classes is refused (%#)",
  (bad) => expect(() => new Classifier({ classes: bad })).toThrow(/"classes" must list from 2 to 1000 different/),
);

test("the positive class must be declared", () => {
  expect(() => new Classifier({ classes, positive: "Fraud" })).toThrow(/"positive" "Fraud" is not among the declared/);
});

test("a save that holds an undeclared class is corrupted", () => {
  const file = split(trained(payments(100), { classes }).save());
  expect(() => Classifier.load(join({ ...file, json: file.json.replace("fine", "good") }))).toThrow(/corrupted/);
});
