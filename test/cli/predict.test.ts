import { once } from "node:events";
import { text } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { csv, expectRefusal, jsonl, orders, parseLines, read, run, start, succeed, write } from "./workspace.js";

const rows = orders(130);
const predict = (input, flags = "") => succeed(`predict - --format csv --model m ${flags}`.trim(), csv(input));
let expected = "";

beforeAll(() => {
  succeed(`train ${write("rows.csv", csv(rows))} --model m --chunk 50 --ignore order --predict-only small`);
  expected = predict(rows);
});

test("prints a line a row", () => {
  const lines = parseLines(expected);
  expect(Object.keys(lines[0])).toEqual(["label", "probabilities"]);
  expect(lines.map(({ label }) => label)).toEqual(rows.map(({ outcome }) => outcome));
});

test("matches columns by name, and takes nothing from a label or an unknown column", () => {
  expect(predict(rows.map(({ amount, zip }) => ({ zip, amount })))).toBe(expected);
  expect(predict(rows.map(({ amount, zip }) => ({ Outcome: "fraud", zip, note: "a b", amount })))).toBe(expected);
});

test("a predict-only model is smaller and predicts the same", () => {
  expect(read("small").length).toBeLessThan(read("m").length);
  expect(predict(rows, "--model small")).toBe(expected);
});

test("--id is copied as written, and changes no prediction", () => {
  for (const column of ["order", "amount", "zip"]) {
    const withIds = parseLines(expected).map((line, i) => ({ id: rows[i][column], ...line }));
    expect(predict(rows, `--id ${column}`)).toBe(jsonl(withIds));
  }
});

test("--id in JSON Lines is null where absent, and exact however long", () => {
  const input = '{"order":"007","amount":1,"zip":"N1"}\n{"amount":1}\n{"order":12345678901234567891}\n';
  const { stdout, stderr } = run("predict - --format jsonl --model m --id order", input);
  expect(parseLines(stdout)).toMatchObject([{ id: "007" }, { id: null }, { id: "12345678901234567891" }]);
  expect(stderr).toBe("");
});

test("a field or an id may be named class or label", () => {
  const file = write(
    "named.csv",
    csv(rows.map(({ order, amount, outcome }) => ({ label: order, class: amount, outcome }))),
  );
  succeed(`train ${file} --model named --chunk 50 --label outcome --ignore label`);
  const lines = parseLines(succeed(`predict ${file} --model named --id label`));
  expect(lines).toMatchObject(rows.map(({ order, outcome }) => ({ id: order, label: outcome })));
});

test("warns of a field that the file lacks", () => {
  const { status, stdout, stderr } = run("predict - --format csv --model m", "amount\n1\n10\n");
  expect({ status, lines: parseLines(stdout).length }).toEqual({ status: 0, lines: 2 });
  expect(stderr).toMatch(/^warning: standard input: it has no column "zip".*\n$/);
});

test("refuses a file with none of the fields, or without the id", () => {
  expectRefusal(`predict ${write("other.csv", "a,b\nx,y\n")} --model m`, /none of the model's fields.*"amount"/);
  expectRefusal("predict rows.csv --model m --id key", /no column "key" for --id/);
});

test("a reader that stops early ends it quietly", async () => {
  const child = start(`predict ${write("long.csv", csv(orders(50_000)))} --model m`);
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
});

test("reads no further ahead than its output is taken", async () => {
  // The repeated header draws a warning, which shows when the end of the file was reached.
  const child = start(`predict ${write("slow.csv", csv(orders(50_000)) + csv(orders(1)))} --model m`);
  let taken = 0;
  const takenAtWarning = once(child.stderr, "data").then(() => taken);
  for await (const bytes of child.stdout) {
    taken += bytes.length;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  expect(await takenAtWarning).toBeGreaterThan(taken / 2);
});

test("rows with no header may lack the label's cell, wherever it stood", () => {
  const rows = Array.from({ length: 60 }, (_, i) => (i % 2 ? ["left", 100, i % 3] : ["right", i % 3, 100]));
  write("first.csv", rows.join("\n"));
  write("bare.csv", rows.map((row) => row.slice(1)).join("\n"));
  succeed(["train", "first.csv", "--no-header", "--label", "column 1", "--model", "first.model"]);
  const predict = (file: string) => run(`predict ${file} --no-header --model first.model`);
  expect(predict("bare.csv")).toMatchObject({ stdout: predict("first.csv").stdout, stderr: "" });
});
