import { expect, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { csv, expectRefusal, jsonl, orders, read, succeed, write } from "./workspace.js";

// The weight comes last, where the label would be looked for.
const rows = orders(100).map(({ amount, outcome }) => ({ amount: +amount, outcome, w: outcome === "fine" ? 9 : 4 }));
const arff = (header, line) =>
  `@relation r\n${header}\n@attribute outcome {fine,fraud}\n@attribute w real\n@data\n${rows.map(line).join("\n")}`;
const wide = Array.from({ length: 1_100 }, (_, at) => `@attribute x${at} real`).join("\n");
const load = (name) => Classifier.load(read(name));

test.each([
  ["w.csv", csv(rows)],
  ["upper.csv", csv(rows).replace(",w", ",W")],
  ["w.jsonl", jsonl(rows)],
  ["w.arff", arff("@attribute amount real", (row) => Object.values(row).join())],
  ["wide.arff", arff(wide, ({ amount, outcome, w }) => `{0 ${amount},1100 ${outcome},1101 ${w}}`)],
])("train takes weights from a column of %s, which is no field", (name, content) => {
  succeed(`train ${write(name, content)} --model ${name}.model --weight w`);
  const model = load(`${name}.model`);
  expect(Object.keys(model.status().fields)).toHaveLength(1);
  expect(model.predict({}).probabilities.fine).toBeCloseTo(0.9);
});

test("a model remembers its weight column until it is ignored", () => {
  const train = `train ${write("r.csv", csv(rows))} --model r.model`;
  succeed(`${train} --weight w`);
  succeed(train);
  expect(succeed("inspect r.model")).toMatch(/weight column +"w"/);
  expect(load("r.model").predict({}).probabilities.fine).toBeCloseTo(0.9);
  succeed("predict r.csv --model r.model");
  succeed(`${train} --ignore w`);
  expect(load("r.model").predict({}).probabilities.fine).toBeCloseTo(1_520 / 1_700);
  expectRefusal(`${train} --weight amount`, /has learned from "amount" as a field/);
});

test.each([0, -1, "", "heavy", 1e9])("the weight %j is refused with its file, line and column", (w) => {
  write("bad.csv", csv(rows.with(40, { ...rows[40], w })));
  for (const command of ["train --model bad.model", "evaluate --chunk 20"]) {
    expectRefusal(`${command} bad.csv --weight w`, /bad.csv, line 42, column "w": /);
  }
});

test("evaluate gives the weights to its learners, and refuses a column or a learner that cannot serve", () => {
  const evaluate = `evaluate ${write("e.csv", csv(rows))} --chunk 20`;
  succeed(`${evaluate} --weight w`);
  expectRefusal(`${evaluate} --weight w --learner aue`, /line 2: learner "aue" takes no weight/);
  expectRefusal(`${evaluate} --weight weight`, /column "weight": there is no such column/);
  expectRefusal(`${evaluate} --weight w --label w`, /both the label and the weight/);
  expectRefusal(`evaluate ${write("e.libsvm", "1 1:2")} --weight 1`, /LIBSVM has no named columns/);
});
