import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { poolSpans } from "../../src/cli/report/pooling.js";
import { logDrifts } from "../../src/evaluate/drift-log.js";
import { csv, cwd, expectRefusal, jsonl, orders, parseLines, read, succeed, write } from "./workspace.js";

write("orders.csv", csv(orders(300)));
const EVALUATE = "evaluate orders.csv --learner naive-bayes --chunk 50";

test("the page has the printed figures, and the matrix of the predictions", () => {
  const rows = Array.from({ length: 300 }, (_, i) => ({
    x: Math.sin(i) + (i % 4 === 0 ? 1 : 0),
    class: i % 7 === 0 ? null : i % 4 === 0 ? "rare" : "common",
  }));
  write("noisy.jsonl", jsonl(rows));
  const printed = succeed(
    "evaluate noisy.jsonl --learner naive-bayes --chunk 50 --predictions p.jsonl --report r.html",
  );
  const page = read("r.html").toString();
  const cells = (table) =>
    [...page.match(`<table class="${table}">.*?</table>`)[0].matchAll(/<td[^>]*>([\d.,]+)</g)].map((cell) => cell[1]);
  expect(cells("results")).toEqual(printed.trim().split("\n").at(-1).split(/ +/).slice(1));

  const predictions = parseLines(read("p.jsonl").toString());
  const classes = ["common", "rare"];
  const count = (actual, label) => predictions.filter((each) => each.actual === actual && each.label === label).length;
  expect(cells("matrix").map(Number)).toEqual(
    classes.flatMap((actual) => classes.map((label) => count(actual, label))),
  );
});

test("many chunks and many classes with long names give a small page", () => {
  const rows = Array.from({ length: 3000 }, (_, i) => ({ x: i % 50, class: `${i % 50}${"<".repeat(200)}` }));
  succeed(`evaluate ${write("many.csv", csv(rows))} --learner naive-bayes --chunk 5 --report many.html`);
  expect(read("many.html").length).toBeLessThan(50_000);
});

test("one class, scored in a single short chunk, gives a page with no undefined number", () => {
  const rows = Array.from({ length: 11 }, (_, x) => ({ x, class: "only" }));
  succeed(`evaluate ${write("one.csv", csv(rows))} --learner naive-bayes --chunk 10 --report one.html`);
  expect(read("one.html").toString()).not.toMatch(/NaN|Infinity/);
});

test.each([
  ["leaves a common class alone", [30, 20, 25], ["0-1:30", "1-2:20", "2-3:25"]],
  ["gives the remainder to the last pool", [9, 0, 11, 15, 5, 0, 3], ["0-3:20", "3-7:23"]],
  ["makes one pool of very few rows", [0, 1, 0, 0, 2, 0], ["0-6:3"]],
  ["spreads no figure over an absence", [4, 0, 0, 0, 5, 60, 0, 0], ["0-1:4", "1-4:0", "4-8:65"]],
])("pooling %s", (_, rareRows, pools) => {
  expect(poolSpans(rareRows).map(({ start, end, rows }) => `${start}-${end}:${rows}`)).toEqual(pools);
});

test("the log of drifts stays short, and still places every drift and field", () => {
  const positions = Array.from({ length: 1000 }, (_, i) => i * i);
  const log = [];
  for (const at of positions) logDrifts(log, { from: at, to: at, drifts: 1, fields: [at === 49 ? "once" : "often"] });
  expect(log).toHaveLength(100);
  expect(log.reduce((sum, { drifts }) => sum + drifts, 0)).toBe(1000);
  for (const { from, to, drifts } of log) expect(positions.filter((at) => from <= at && at <= to)).toHaveLength(drifts);
  expect(log[0].fields).toEqual(["often", "once"]);
});

test("a failed run leaves the earlier report, and no other file", () => {
  write("kept.html", "earlier");
  const files = readdirSync(cwd);
  expectRefusal("evaluate orders.csv --learner naive-bayes --report kept.html", /first chunk/);
  expect(read("kept.html").toString()).toBe("earlier");
  expect(readdirSync(cwd)).toEqual(files);
});

test.each([
  ["evaluate absent.csv --report nowhere/r.html", /nowhere\/r\.html.*cannot be written/],
  [`${EVALUATE} --report .`, /not a regular file/],
  [`${EVALUATE} --report ./orders.csv`, /would overwrite the input/],
  [`${EVALUATE} --report out --predictions ./out`, /the same file/],
])("%s is refused before the run", (args, cause) => expectRefusal(args, cause));
