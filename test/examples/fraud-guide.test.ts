import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const guide = readFileSync("docs/fraud.md", "utf8");
const blocks = (language: string) =>
  Array.from(guide.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs")), ([, code]) => code).join("");

test("the fraud guide's commands and code run as written, on a shorter log", () => {
  const cwd = mkdtempSync(join(tmpdir(), "skewstream-guide-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules", "skewstream"));
  const run = (program: string, ...parameters: string[]) =>
    execFileSync(program, parameters, { cwd, encoding: "utf8", stdio: "pipe" });

  const commands = blocks("sh")
    .replaceAll("npx skewstream", `"${process.execPath}" node_modules/skewstream/dist/cli.js`)
    .replace(/--rows \d+/, "--rows 8000");
  const report = run("sh", "-ec", commands);
  expect(readFileSync(join(cwd, "payments.csv"), "utf8").startsWith(blocks("csv"))).toBe(true);
  for (const column of ["avg prec", "daily prec", "daily recall"]) expect(report).toContain(column);

  writeFileSync(join(cwd, "live.mjs"), blocks("js"));
  const printed = run(process.execPath, "live.mjs");
  expect(printed).toMatch(/^(fraud|fine) \d\S*\nlearned\ncorrected\n/);
  expect(printed).toMatch(/^(card|merchant|device)\b/m);
});
