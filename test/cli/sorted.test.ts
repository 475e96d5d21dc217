import { expect, test } from "vitest";
import { DiskShuffle } from "../../src/cli/sorted/disk-shuffle.js";
import { LabelRuns } from "../../src/cli/sorted/label-runs.js";
import { Classifier } from "../../src/index.js";
import { rowObjects } from "../../src/streams/table.js";
import { csv, read, run, write } from "./workspace.js";

const rows = Array.from({ length: 2100 }, (_, i) => ({
  x: (i < 2000 ? 0 : 3) + Math.sin(i),
  class: i < 2000 ? "fine" : "fraud",
}));

test("train learns a sorted file well, even from a pipe", () => {
  expect(run("train - --format csv --model m", csv(rows)).stderr).toMatch(/sorted by their label.*shuffled/);
  const model = Classifier.load(read("m"));
  expect([model.predict({ x: 0 }).label, model.predict({ x: 3 }).label]).toEqual(["fine", "fraud"]);
  expect(model.status().counts).toEqual({ fine: 2000, fraud: 100 });
});

test("evaluate says that a sorted file misleads, and that one class leaves figures undefined", () => {
  const file = write("sorted.csv", csv(rows.toReversed()));
  const table = run(`evaluate ${file} --learner naive-bayes --report page.html`);
  expect(table.stderr).toMatch(/^note: .*sorted by their label.*mislead/);
  expect(table.stdout).toMatch(/every scored row is of the class "fine".*\n\n.*\nnaive-bayes.* undefined /);
  expect(read("page.html").toString()).toMatch(/sorted by their label.*every scored row is of the class/s);
  expect(JSON.parse(run(`evaluate ${file} --learner naive-bayes --json`).stdout)).toMatchObject({
    metrics: { precision: null, averagePrecision: null },
    note: expect.stringContaining("undefined"),
  });
});

test.each([
  ["two blocks", "a".repeat(500) + "b".repeat(20), true],
  ["two sorted files, joined", ("a".repeat(500) + "b".repeat(20)).repeat(2), true],
  ["one class", "a".repeat(500), false],
  ["a very rare class", `${"a".repeat(500)}b`.repeat(2), false],
  ["bursts", ("a".repeat(500) + "b".repeat(20)).repeat(4), false],
])("tells whether labels are sorted: %s", (_, labels, isSorted) => {
  const order = new LabelRuns();
  order.add([...labels]);
  expect(order.isSorted).toBe(isSorted);
});

test.each([
  ["tables", (ids) => ({ names: ["id"], columns: [Float64Array.from(ids)], length: ids.length })],
  ["objects", (ids) => ids.map((id) => ({ id }))],
])("a shuffle of %s larger than memory keeps each row whole, and mixes them", (_, rowsOf) => {
  const shuffle = new DiskShuffle(3000);
  const all = Array.from({ length: 1000 }, (_, id) => id + 1);
  for (let from = 0; from < all.length; from += 50) {
    const ids = all.slice(from, from + 50);
    shuffle.add({ rows: rowsOf(ids), labels: ids.map(String), lines: ids, weights: ids });
  }
  const batches = [...shuffle.takeShuffled(1)];
  shuffle.close();
  for (const { rows, labels, lines, weights } of batches) {
    expect([rowObjects(rows).map(({ id }) => id), labels.map(Number), weights]).toEqual([lines, lines, lines]);
    expect(lines.length).toBeLessThan(400);
  }
  const lines = batches.flatMap((batch) => batch.lines);
  expect(lines.toSorted((a, b) => a - b)).toEqual(all);
  expect(lines.slice(-200).filter((id) => id <= 500).length).toBeGreaterThan(70);
});

test("the row that makes a field one of words stays first", () => {
  const shuffle = new DiskShuffle();
  const zips = ["N1", ...Array(99).fill(90210)];
  shuffle.add({ rows: zips.map((zip) => ({ zip })), labels: zips.map(() => "a"), lines: zips.map(() => 1) });
  expect([...shuffle.takeShuffled(1)][0].rows[0]).toEqual({ zip: "N1" });
  shuffle.close();
});
