import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect } from "vitest";

// A temporary folder for each test file, in which the built command runs.
export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
export const cwd = mkdtempSync(join(tmpdir(), "skewstream-cli-"));
afterAll(() => rmSync(cwd, { recursive: true }));

export const csv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells}\n`).join("");
export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
export const parseLines = (lines) => JSON.parse(`[${lines.trim().split("\n")}]`);
export const read = (name) => readFileSync(join(cwd, name));

export function write(name, content) {
  writeFileSync(join(cwd, name), content);
  return name;
}

export function orders(length) {
  return Array.from({ length }, (_, i) => ({
    order: String(i).padStart(3, "0"),
    amount: ((i % 5 === 0 ? 10 : 0) + Math.sin(i)).toFixed(2),
    zip: i % 3 === 0 ? `N${i % 7}` : `0${i % 7}`,
    outcome: i % 5 === 0 ? "fraud" : "fine",
  }));
}

export const start = (args) => spawn(process.execPath, [CLI, ...args.split(" ")], { cwd });

export function run(args, input) {
  return spawnSync(process.execPath, [CLI, ...(Array.isArray(args) ? args : args.split(" "))], {
    cwd,
    input,
    encoding: "utf8",
  });
}

/** Standard output, of a run that must have no warning. */
export function succeed(args, input) {
  const { status, stdout, stderr } = run(args, input);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

export function expectRefusal(args, cause) {
  const { status, stdout, stderr } = run(args);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toMatch(cause);
}
