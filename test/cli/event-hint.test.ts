import { expect, test } from "vitest";
import { EventHint } from "../../src/cli/event-hint/hint.js";
import { shellWord } from "../../src/cli/terminal/printable.js";
import type { Row } from "../../src/index.js";
import { csv, run, succeed, write } from "./workspace.js";

type Maker = (i: number) => unknown;

const START = Date.UTC(2026, 0, 1);
let seed = 1;

function random(): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

const below = (limit: number): number => Math.floor(random() * limit);
const iso: Maker = (i) => new Date(START + (i + below(5)) * 3_600_000).toISOString();
const id: Maker = () => below(300);

function rowsOf(columns: Record<string, Maker>, length = 400): Row[] {
  seed = 1;
  const entries = Object.entries(columns);
  return Array.from({ length }, (_, i) => Object.fromEntries(entries.map(([name, make]) => [name, make(i)])) as Row);
}

function flagsFor(columns: Record<string, Maker>, length?: number): string | undefined {
  const hint = new EventHint();
  for (const row of rowsOf(columns, length)) hint.add([row]);
  return hint.line()?.replace(/.*; try | --delay 7d$/g, "");
}

test.each<[string, Maker, string]>([
  ["zeit", iso, "--time zeit"],
  ["t", (i) => START / 1000 + 60 * i + below(60), "--time t"],
  ["created_at", (i) => START + i, "--time created_at"],
  ["TransactionDT", (i) => 10 * i, "--time TransactionDT"],
  ["date", (i) => `0${1 + Math.floor(i / 50)}/02/2026`, "--time date"],
  ["day", (i) => 20260101 + Math.floor(i / 50), "--time day --date-order ymd"],
  ["paid at", iso, "--time 'paid at'"],
])("finds the time in %s, and not in a birthday", (name, make, flags) => {
  const born: Maker = () => `${1950 + below(50)}-01-01`;
  expect(flagsFor({ born, [name]: make, user: id })).toBe(`${flags} --entity user`);
});

test.each<[string, Maker]>([
  ["response_time", () => below(5000)],
  ["date", (i) => i / 400],
  ["order", (i) => 1_700_000_000 + i],
  ["version", () => "1.2.10"],
  ["refunded_at", (i) => (i % 4 ? null : iso(i))],
])("finds no time in %s", (name, make) => {
  expect(flagsFor({ [name]: make, user: id })).toBeUndefined();
});

test.each<[string, Maker, string?]>([
  ["kunde", id],
  ["rated", () => 37 * Math.floor(random() ** 3 * 60)],
  ["plane", (i) => (i % 9 ? `N${below(200)}` : null)],
  ["cardId", (i) => `c${i}`],
  ["store_type_id", () => below(5)],
  ["device", () => ({ id: below(99) }), "device.id"],
])("finds ids in %s", (name, make, path = name) => {
  expect(flagsFor({ time: iso, [name]: make })).toBe(`--time time --entity ${path}`);
});

test.each<[string, Maker]>([
  ["transaction_id", (i) => `t${i}`],
  ["customer_age", () => 18 + below(60)],
  ["x", random],
  ["pulse", () => 50 + below(20) + below(20) + below(20)],
  ["retries", () => Math.floor(-8 * Math.log(random()))],
  ["sensor", (i) => Math.round(100 + 50 * Math.sin(i / 20))],
  ["colour", () => ["red", "green", "blue"][below(3)]],
  ["note", () => `please call ${below(50)}`],
])("finds no ids in %s", (name, make) => {
  expect(flagsFor({ time: iso, [name]: make })).toBeUndefined();
});

test("a few rows draw no hint", () => {
  expect(flagsFor({ time: iso, user: id }, 10)).toBeUndefined();
});

test("names are quoted for a shell, with no control character", () => {
  expect(["a.b", "$(a)", "it's", "a\u001b'\\"].map(shellWord)).toEqual([
    "a.b",
    "'$(a)'",
    String.raw`'it'\''s'`,
    "$'a\\u001b\\'\\\\'",
  ]);
});

test("evaluate prints the hint, and train only for a new model", () => {
  write("log.csv", csv(rowsOf({ time: iso, customer: id, terminal: id, amount: random, class: (i) => i % 2 }, 100)));
  const stderr =
    'hint: "time" looks like a time, and "customer" and "terminal" like ids; try --time time --entity customer --entity terminal --delay 7d\n';
  expect(run("evaluate log.csv --learner naive-bayes --chunk 50")).toMatchObject({ status: 0, stderr });
  expect(run("train log.csv --learner naive-bayes --model log.model")).toMatchObject({ status: 0, stderr });
  succeed("train log.csv --model log.model");
});
