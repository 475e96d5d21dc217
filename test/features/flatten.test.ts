import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { flatten } from "../../src/features/flatten.js";
import { LIMITS } from "../../src/features/limits.js";
import { Classifier } from "../../src/index.js";

const vector = { indices: [3], values: [0.5] };
// A Sunday in UTC, and a Monday where it was written.
const at = new Date("2026-02-02T01:30:00+02:00");

const wrapped = (levels: number, wrap: (inner: object) => object): object =>
  levels === 0 ? {} : wrap(wrapped(levels - 1, wrap));

function savedAfter(rows, fields = {}) {
  const model = new Classifier({ learner: "naive-bayes", fields });
  model.learnMany(
    rows,
    rows.map((_, row) => row % 2),
  );
  return model.save();
}

test("gives dotted names, and keeps sets, vectors and Dates as leaves", () => {
  const flat = flatten({
    user: { id: 1234567890123456789n, seen: { at, vector }, none: {}, left: null },
    tags: ["new", null, "eu", "new"],
    empty: [],
    items: [{ price: 2, tags: ["a"] }, "gift"],
    point: Float32Array.of(1, 2),
  });
  expect(flat).toEqual({
    "user.id": "1234567890123456789",
    "user.seen.at": at,
    "user.seen.vector": vector,
    "user.left": null,
    tags: ["eu", "new"],
    empty: null,
    "items.0.price": 2,
    "items.0.tags": ["a"],
    "items.1": "gift",
    "point.0": 1,
    "point.1": 2,
  });
  expect(flatten(flat)).toEqual(flat);
});

test("__proto__ and constructor are ordinary keys", () => {
  const flat = flatten(JSON.parse('{"__proto__":["a"],"constructor":{"__proto__":{"x":1}}}'));
  expect(JSON.stringify(flat)).toBe('{"__proto__":["a"],"constructor.__proto__.x":1}');
  expect(flat.constructor).toBeUndefined();
});

test("refuses a cycle, and references that multiply", () => {
  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  expect(() => flatten(cycle)).toThrow(/field "self.self.* or holds itself/);
  expect(() => flatten(wrapped(30, (inner) => ({ a: inner, b: inner })))).toThrow(/more than 100000 fields/);
  const tags = new Array(LIMITS.arrayLength).fill("a");
  expect(() => flatten({ lists: new Array(LIMITS.arrayLength).fill(tags) })).toThrow(/more than 100000 fields/);
});

test("takes nesting up to the limit", () => {
  expect(flatten(wrapped(LIMITS.nesting, (a) => ({ a })))).toEqual({});
  expect(() => flatten(wrapped(LIMITS.nesting + 1, (a) => ({ a })))).toThrow(/more than 32 levels/);
});

test.each([
  ["an object", { a: 1, b: "x", user: { plan: "pro", age: 3 } }, { "user.age": 3, "user.plan": "pro", b: "x", a: 1 }],
  ["a Date", { at }, { "at.hour": 23, "at.weekday": 0 }],
  ["objects of another realm", runInNewContext("({ a: { at: new Date(0) } })"), { "a.at.hour": 0, "a.at.weekday": 4 }],
  ["a bigint", { id: 2n ** 64n }, { id: "18446744073709551616" }],
  ["a row that is an array", ["x", { a: 1 }], { 0: "x", "1.a": 1 }],
  ["a set in any order", { tags: ["b", "\u00e9", null, "a", "b", "e\u0301"] }, { tags: ["a", "b", "\u00e9"] }],
  ["an empty set", { a: 1, tags: [null] }, { a: 1 }],
])("%s teaches what its plain form does", (_name, given, plain) => {
  expect(savedAfter([given, given, {}, given])).toEqual(savedAfter([plain, plain, {}, plain]));
});

test("a set's items are categories, or text where that is declared", () => {
  const [category, text] = [{ tags: "category" }, { tags: "text" }];
  expect(savedAfter([{ tags: ["red fox"] }], category)).toEqual(savedAfter([{ tags: "red fox" }], category));
  expect(savedAfter([{ tags: ["Red fox", "red"] }], text)).toEqual(savedAfter([{ tags: "red fox" }], text));
});

test("explain names dotted fields, single items and a Date's parts", () => {
  const model = new Classifier({ learner: "naive-bayes", fields: { notes: "text" } });
  const rowOf = (rare: boolean) => ({
    user: { plan: rare ? "free" : "pro" },
    tags: [rare ? "just joined" : "old", "eu"],
    notes: rare ? ["stolen", "Stolen card"] : ["card"],
    at: new Date(rare ? 3_600_000 : 43_200_000),
  });
  for (let row = 0; row < 100; row++) model.learn(rowOf(row % 5 === 0), row % 5 === 0);
  const named = model
    .explain(rowOf(true))
    .reasons.filter(({ effect }) => effect > 0.05)
    .map(({ field, kind, value }) => `${field} ${kind} ${value}`);
  expect(named.sort()).toEqual([
    "at.hour number 1",
    "notes word Stolen",
    "tags category just joined",
    "user.plan category free",
  ]);
  expect(model.status().fields).toMatchObject({ tags: "category", notes: "text", "at.weekday": "number" });
});
