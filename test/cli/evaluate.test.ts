import { once } from "node:events";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { Scorer } from "../../src/evaluate/scorer.js";
import { csv, expectRefusal, jsonl, parseLines, read, run, start, write } from "./workspace.js";

function records(length, rare = "rare") {
  return Array.from({ length }, (_, i) => ({
    x: (i % 5 === 0 ? 10 : 0) + Math.sin(i),
    y: Math.cos(i),
    class: i % 5 === 0 ? rare : "common",
  }));
}

const evaluate = (args, input) => run(`evaluate ${args}`, input);
const expectError = (args, cause) => expectRefusal(`evaluate ${args}`, cause);

function evaluateJson(args, input) {
  const { status, stdout, stderr } = evaluate(`${args} --json`, input);
  expect(status, stderr).toBe(0);
  return parseLines(stdout);
}

const QUICK = "--learner naive-bayes --chunk 50";
write("rows.csv", csv(records(230)));

test("prints a table with a line a learner, and no progress bar off a terminal", () => {
  const { status, stdout, stderr } = evaluate(`rows.csv ${QUICK} --learner cfim`);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout.split("\n")).toEqual([
    'label column "class"; 230 rows, 180 scored; positive class "rare" (36 scored)',
    "",
    expect.stringMatching(
      /^learner +accuracy +kappa +G-mean +precision +recall +F1 +ROC AUC +avg prec +log loss +Brier +rows\/s +flagged$/,
    ),
    expect.stringMatching(/^naive-bayes( +\d+\.\d{4}){10} +[\d,]+ +0\.\d{4}$/),
    expect.stringMatching(/^cfim( +\d+\.\d{4}){10} +[\d,]+ +0\.\d{4}$/),
    "",
  ]);
});

test("--json prints one line for the default learner", () => {
  expect(evaluateJson("rows.csv --chunk 50")).toEqual([
    { learner: expect.any(String), rows: 230, seconds: expect.any(Number), metrics: expect.any(Object) },
  ]);
});

test("--predictions holds every row after the first chunk, and scores as --json says", () => {
  const rows = records(2030).map((row, i) => ({ ...row, class: i === 60 ? null : row.class, x: i % 7 ? row.x : 9 }));
  const file = write("gaps.jsonl", jsonl(rows));
  const { stdout, stderr } = evaluate(`${file} ${QUICK} --json --predictions out.jsonl`);
  expect(stderr).toContain("2,030 rows, 1,979 scored, 1 unlabelled");

  const lines = parseLines(read("out.jsonl").toString());
  expect(Object.keys(lines[0])).toEqual(["actual", "label", "probabilities"]);
  expect(lines.map((line) => line.actual)).toEqual(rows.slice(50).map((row) => row.class));
  const scorer = new Scorer();
  lines.forEach(({ actual, label, probabilities }, i) => {
    if (actual !== null) scorer.add(actual, label, probabilities);
    if (i % 50 === 49) scorer.endChunk();
  });
  const { dailyPrecision, dailyRecall, ...untimed } = scorer.result().metrics;
  expect(JSON.parse(stdout).metrics).toEqual(untimed);
});

test("gzip, standard input and the file flags give the plain file's result", () => {
  const metrics = (args, input) => evaluateJson(`${args} ${QUICK}`, input)[0].metrics;
  const expected = metrics("rows.csv");
  const renamed = records(230).map(({ x, y, class: kind }) => ({ kind, x, y, leak: kind }));
  expect(metrics(write("rows.csv.gz", gzipSync(csv(records(230)))))).toEqual(expected);
  expect(metrics("- --format csv", csv(records(230)))).toEqual(expected);
  expect(metrics(`${write("renamed.csv", csv(renamed))} --label kind --ignore leak`)).toEqual(expected);
});

test("--set gives a key to the learners that know it", () => {
  const noisy = records(230).map((row, i) => ({ ...row, x: row.x + 9 * Math.sin(i * i) }));
  const args = `${write("noisy.csv", csv(noisy))} ${QUICK} --learner huwrs`;
  const before = evaluateJson(args);
  // retrainBelow has no default, so a model's resolved options do not list it.
  const after = evaluateJson(`${args} --set members=1 --set retrainBelow=0.5`);
  expect(after[0].metrics).toEqual(before[0].metrics);
  expect(after[1].metrics).not.toEqual(before[1].metrics);
});

test("--delay holds labels back, and rows before the first ones are not scored", () => {
  expect(evaluate(`rows.csv ${QUICK} --delay 100 --predictions late.jsonl`).stdout).toContain("230 rows, 80 scored");
  const lines = parseLines(read("late.jsonl").toString());
  expect(lines.map(({ label }) => label === null)).toEqual(Array.from({ length: 180 }, (_, row) => row < 100));
});

test("--set takes JSON, or else a string", () => {
  const { stdout } = evaluate("rows.csv --learner naive-bayes --set chunkSize=100 --set positive=common");
  expect(stdout).toContain('130 scored; positive class "common"');
});

test("--field declares a column's kind", () => {
  const file = write("codes.csv", csv(records(100).map((row, i) => ({ "a=b": i < 9 ? i : "N1", ...row }))));
  expectError(`${file} ${QUICK}`, /line 11, column "a=b".*declare its kind/);
  expect(evaluateJson(`${file} ${QUICK} --field a=b=category --field x=number`)).toHaveLength(1);
  expect(evaluate(`rows.csv ${QUICK} --field z=text`).stderr).toMatch(/^warning: .*no column "z"/);
  expectError("rows.csv --field x=date", /NAME=KIND.*number, category, text/);
});

test("a --positive that never occurs draws a warning", () => {
  expect(evaluate(`rows.csv ${QUICK} --positive Rare`).stderr).toMatch(/^warning: .*"Rare".*\["rare","common"\]/);
});

test("control characters in names are escaped", () => {
  const name = "a\u001b[2J\u009bb";
  const { stdout } = evaluate(`${write("control.jsonl", jsonl(records(100, name)))} ${QUICK}`);
  expect(stdout).toContain(String.raw`"a\u001b[2J\u009bb"`);
  expect(evaluate(`${name}.csv`).stderr).toContain(String.raw`a\u001b[2J\u009bb.csv`);
  expect(evaluate(`rows.csv --${name}`).stderr).toContain(String.raw`--a\u001b[2J\u009bb`);
});

test("a closed pipe ends quietly", async () => {
  const child = start(`evaluate rows.csv ${QUICK}`);
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});

describe("an error is one line that names the cause", () => {
  test.each([
    ["absent.csv", /absent\.csv/],
    ["rows.csv --learner cfin", /cfin/],
    ["rows.csv --lerner cfim", /--lerner.*--learner/],
    ["rows.csv --chunk many", /--chunk.*whole number/],
    ["rows.csv --chunk 0", /chunkSize/],
    ["rows.csv --delay soon", /--delay.*whole number/],
    ["rows.csv --chunk 50 --delay 500", /smaller --delay/],
    ["rows.csv --set seed", /KEY=VALUE/],
    ["rows.csv --learner cfim --learner huwrs --set sede=1", /sede/],
    ["rows.csv --learner cfim --learner huwrs --predictions out.jsonl", /--predictions takes one learner/],
    ["rows.csv --predictions ./rows.csv", /would overwrite the input/],
    ["rows.csv --predictions absent/out.jsonl", /absent.out\.jsonl/],
    ["rows.csv", /all 230 rows fit in the first chunk.*--chunk/],
  ])("%s", expectError);

  test.each([3, 4321, 9020])("row %i, refused by the model, gets its file and line", (position) => {
    const lines = records(9030).map((row) => JSON.stringify(row));
    lines[position] = '{"words":{"indices":[-1],"values":[1]},"class":"common"}';
    const file = write("refused.jsonl", lines.join("\n\n"));
    expectError(
      `${file} --learner naive-bayes --chunk 3000`,
      `refused.jsonl, line ${2 * position + 1}, column "words"`,
    );
  });
});

test("it says when the learners decide by different rules", () => {
  const both = `rows.csv ${QUICK} --learner auto`;
  expect(evaluate(both).stderr).toContain('"argmax" for naive-bayes but "adaptive" for auto');
  expect(evaluate(`${both} --set decision=adaptive`).stderr).toBe("");
});
