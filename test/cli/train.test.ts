import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeAll, describe, expect, test } from "vitest";
import { LEARNERS } from "../../src/learners/registry.js";
import { CLI, csv, cwd, expectRefusal, jsonl, orders, read, run, start, succeed, write } from "./workspace.js";

const FLAGS = "--chunk 50 --ignore order";
const copyOfBase = (name) => write(name, read("base.model"));
const status = (model) => JSON.parse(succeed(`inspect ${model} --json`));
const expectSameBytes = (a, b) => expect(read(a).equals(read(b))).toBe(true);

beforeAll(() => {
  succeed(`train ${write("rows.csv", csv(orders(130)))} --model base.model ${FLAGS} --predict-only small.model`);
});

describe("two halves give the bytes of the whole", () => {
  function compare(name, rows, flags) {
    succeed(`train - --format csv --model ${name}.whole ${flags}`, csv(rows));
    succeed(`train - --format csv --model ${name}.halves ${flags}`, csv(rows.slice(0, 73)));
    succeed(`train - --format csv --model ${name}.halves`, csv(rows.slice(73)));
    expectSameBytes(`${name}.halves`, `${name}.whole`);
  }

  test.each(LEARNERS.map(({ name }) => name))("%s, with codes that start the second half as digits", (name) => {
    const rows = orders(170).map(({ outcome, ...rest }) => ({ outcome, ...rest }));
    compare(name, rows, `${FLAGS} --label outcome --learner ${name}`);
  });

  test.each([
    ["numbers-first", ["1", "0", "1.0", "+1", "other"], "other", ["1", "0", "other"]],
    ["words-first", ["other", "1.0", "007"], "007", ["other", "1.0", "007"]],
  ])("labels, %s", (name, labels, startOfSecond, classes) => {
    const rows = orders(120).map((row, i) => ({
      ...row,
      outcome: i === 73 ? startOfSecond : labels[i % labels.length],
    }));
    compare(name, rows, FLAGS);
    expect(status(`${name}.halves`).classes).toEqual(classes);
  });
});

test("flags may be repeated, and a new column declared or ignored", () => {
  const model = copyOfBase("new-columns.model");
  const rows = orders(20).map((row, i) => ({ ...row, shop: i ? "a" : "1", note: "x" }));
  const args = `train ${write("wider.csv", csv(rows))} --model ${model} ${FLAGS} --field shop=category --ignore note`;
  succeed(args);
  expect(succeed(args)).toBe(`label column "outcome"; 20 rows learned; ${model} has learned 170 in all\n`);
  expect(status(model).fields).toEqual({ amount: "number", zip: "string", shop: "string" });
});

test("a class that differs only in case from the model's draws a warning", () => {
  const input = "amount,zip,outcome\n1,N1,Fraud\n";
  const { stderr } = run(`train - --format csv --model ${copyOfBase("case.model")}`, input);
  expect(stderr).toMatch(/^warning: .*"Fraud" and "fraud" differ only in case.*\n$/);
});

test.each([
  ["--learner cfim", /learner="cfim" contradicts the model, which has learner="auto"/],
  ["--chunk 60", /chunkSize=60 contradicts/],
  ["--positive fine", /which has no positive/],
  ["--set members=3", /members=3 contradicts/],
  ["--field amount=text", /"amount" is of kind number/],
  ["--ignore zip", /has learned from "zip"/],
  ["--label zip", /"zip" is a field of the model/],
  ["--learner cfim --learner huwrs", /one --learner/],
  ["--predict-only ./base.model", /would overwrite the model/],
  ["--predict-only ./rows.csv", /would overwrite the input/],
  ["--model small.model", /small.model: it is predict-only/],
  ["--model rows.csv", /not a Skewstream model/],
])("refuses %s", (flags, cause) => expectRefusal(`train rows.csv --model base.model ${flags}`, cause));

describe("replacing the model", () => {
  const temporaryFiles = () => readdirSync(cwd).filter((name) => name.endsWith(".tmp"));

  /** Starts a run and returns once it has read rows, which the warning about the header shows. */
  async function startReading(model) {
    const child = start(`train - --format csv --model ${model}`);
    child.stdin.write(csv(orders(120)) + csv(orders(1)));
    await once(child.stderr, "readable");
    return child;
  }

  test("a place that cannot be written is refused before the rows are opened", () => {
    expectRefusal("train absent.csv --model absent/m", /absent.m: cannot be written: no such file/);
    expectRefusal("train absent.csv --model m --predict-only .", /cannot be written: it is not a regular file/);
  });

  test("a bad row leaves it whole", () => {
    const rows = [...orders(3000), { amount: { indices: [-1], values: [1] }, outcome: "fine" }];
    expectRefusal(`train ${write("bad.jsonl", jsonl(rows))} --model ${copyOfBase("bad.model")}`, /line 3001/);
    expectSameBytes("bad.model", "base.model");
  });

  test("a full disk leaves it whole", () => {
    const args = [CLI, "train", "rows.csv", "--model", copyOfBase("full.model")];
    const options = { cwd, encoding: "utf8" };
    const { status, stderr } = spawnSync(
      "sh",
      ["-c", 'ulimit -f 1; exec "$0" "$@"', process.execPath, ...args],
      options,
    );
    expect({ status, stderr }).toEqual({ status: 1, stderr: "error: full.model: cannot be written: file too large\n" });
    expectSameBytes("full.model", "base.model");
    expect(temporaryFiles()).toEqual([]);
  });

  test("a kill leaves it whole", async () => {
    const child = await startReading(copyOfBase("killed.model"));
    child.kill("SIGKILL");
    await once(child, "exit");
    expectSameBytes("killed.model", "base.model");
    expect(temporaryFiles()).toEqual([]);
  });

  test("a run does not undo another that finished meanwhile", async () => {
    const child = await startReading(copyOfBase("shared.model"));
    succeed("train rows.csv --model shared.model");
    child.stdin.end();
    expect(await text(child.stderr)).toMatch(/error: shared.model: it changed during this run/);
    expect(status("shared.model").learned).toBe(260);
  });

  test("follows a link, even a dangling one, and keeps permissions", () => {
    symlinkSync("real.model", join(cwd, "link.model"));
    succeed("train rows.csv --model link.model");
    chmodSync(join(cwd, "real.model"), 0o660);
    succeed("train rows.csv --model link.model");
    expect(lstatSync(join(cwd, "link.model")).isSymbolicLink()).toBe(true);
    expect(statSync(join(cwd, "real.model")).mode & 0o777).toBe(0o660);
    expect(status("real.model").learned).toBe(260);
  });
});

test("--flag-share sets the decision rule, and declared classes refuse a label by its line", () => {
  const train = `train ${write("share.csv", csv(orders(50)))} --ignore order --field zip=category`;
  succeed(`${train} --model share.model --flag-share 0.02`);
  expect(JSON.parse(succeed("inspect share.model --json")).options.decision).toEqual({ flagShare: 0.02 });
  expectRefusal(`${train} --model other.model --flag-share 2%`, /between 0 and 1/);
  expectRefusal(`${train} --model other.model --set classes=["fraud","ok"]`, /line 3: the label "fine" is not among/);
});

test("a default label that is no class of the file draws a warning", () => {
  const file = write("default.csv", "at,x,class\n1700000000,1,fine\n1700000001,2,fraud\n");
  const { stderr } = run(`train ${file} --time at --set feedback={"defaultLabel":"Fine"} --model default.model`);
  expect(stderr).toMatch(/^warning: feedback.defaultLabel is "Fine", but the classes so far are "fine", "fraud"/);
});
