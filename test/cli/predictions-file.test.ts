import { execSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI, csv, cwd, expectRefusal, read, write } from "./workspace.js";

const good = csv(Array.from({ length: 20_000 }, (_, x) => ({ x, class: x % 3 ? "a" : "b" })));

test("a run that fails part-way keeps the old predictions, and leaves no other file", () => {
  write("bad.csv", `${good}ten,a\n`);
  write("out.jsonl", "earlier");
  const files = readdirSync(cwd);
  expectRefusal("evaluate bad.csv --learner naive-bayes --predictions out.jsonl", /line 20002/);
  expect([read("out.jsonl").toString(), readdirSync(cwd)]).toEqual(["earlier", files]);
});

test.skipIf(process.platform === "win32").each(["| cat >", ">"])("/dev/stdout works under %s", (redirection) => {
  write("good.csv", good);
  write("all.txt", "");
  const command = "evaluate good.csv --learner naive-bayes --predictions /dev/stdout";
  execSync(`"${process.execPath}" "${CLI}" ${command} ${redirection} all.txt`, { cwd });
  expect(read("all.txt").toString()).toMatch(/^\{"actual".*19,500 scored/s);
});
