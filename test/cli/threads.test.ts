import { once } from "node:events";
import { expect, test } from "vitest";
import { csv, orders, read, run, start, write } from "./workspace.js";

// A long column that is ignored makes a file worth threads, and quick to learn. Standard input gets no threads.
const rows = orders(4200).map(({ order, ...row }, i) => ({ padding: "x".repeat(1000), weight: 1 + (i % 2), ...row }));
const FLAGS = "--format csv --ignore padding --field zip=category";
const LEARNERS = "--learner linear --learner naive-bayes --learner boost";

/** What a run on the file prints and writes, and the same for standard input. */
function bothWays(command, flags, content, output?) {
  return [write("large.csv", content), "-"].map((file) => {
    const { status, stdout, stderr } = run(`${command} ${file} ${FLAGS} ${flags.replace("#", file)}`, content);
    const plain = (text) => text.replaceAll("standard input", "large.csv").replace(/"seconds":[\d.]+/g, "");
    return { status, stdout: plain(stdout), stderr: plain(stderr), written: output && plain(output(file)) };
  });
}

test("learners side by side give the results and the charts of one thread", () => {
  const charts = () =>
    read("report.html")
      .toString()
      .match(/<path .*?>/gs)
      .join("");
  const [threads, one] = bothWays("evaluate", `${LEARNERS} --json --report report.html`, csv(rows), charts);
  expect(threads.stdout.match(/"learner":"[\w-]+"/g)).toHaveLength(3);
  expect(threads).toEqual(one);
});

test("a row refused on another thread comes before the reader's later warning and error", () => {
  const lines = csv(rows).split("\n");
  const content = lines.with(100, lines[0]).with(700, lines[0]).with(900, "ragged").join("\n");
  const [threads, one] = bothWays("evaluate", "--learner linear --learner awe --weight weight", content);
  expect(threads.stderr).toMatch(/^warning: large.csv, line 101: .*\nerror: large.csv, line 3: .*weight.*\n$/);
  expect(threads).toEqual(one);
});

test("a bad cell is named by its file, line and column", () => {
  write("bad.csv", csv(rows.with(4000, { ...rows[0], amount: "much" })));
  const { status, stderr } = run(`train bad.csv ${FLAGS} --learner linear --model bad.model`);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^error: bad.csv, line 4002, column "amount": "much" is not a number/);
});

test("train and predict give the same, and a reader that stops early ends it quietly", async () => {
  const saved = (file) => read(`m${file}.model`).toString("hex");
  const trained = bothWays("train", "--learner linear --weight weight --model m#.model", csv(rows), saved);
  expect(trained[0].written).toBe(trained[1].written);
  const [threads, one] = bothWays("predict", "--model m-.model --id amount", csv(rows));
  expect(threads.stdout.split("\n")).toHaveLength(rows.length + 1);
  expect(threads).toEqual(one);

  const child = start(`predict large.csv ${FLAGS} --model m-.model`);
  child.stdout.once("data", () => child.stdout.destroy());
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  expect({ status, errors }).toEqual({ status: 0, errors: [] });
});
