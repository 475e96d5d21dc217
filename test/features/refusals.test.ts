import { expect, test } from "vitest";
import { LIMITS } from "../../src/features/limits.js";
import { Classifier, RowError } from "../../src/index.js";

const longName = "n".repeat(LIMITS.nameLength + 1);
const vector = (indices, values) => ({ v: { indices, values } });

function refusalOf(call) {
  try {
    call();
  } catch (error) {
    expect(error).toBeInstanceOf(RowError);
    return error;
  }
  return expect.unreachable("nothing was refused");
}

test.each([
  ["null", null, undefined, /a row must be .* not null/],
  ["a number", 5, undefined, /a row must be .* not 5/],
  ["a Map", new Map([["x", 1]]), undefined, /not a value of type Map/],
  ["a Promise", Promise.resolve({}), undefined, /not a value of type Promise/],
  ["a nested Map", { user: { seen: new Map() } }, "user.seen", /holds a value of type Map/],
  ["a Set", { tags: new Set(["a"]) }, "tags", /holds a value of type Set/],
  ["a function", { run: () => 1 }, "run", /holds a function/],
  ["a symbol in an array", { items: ["a", Symbol()] }, "items.1", /holds a symbol/],
  ["nested infinity", { items: [{ price: Infinity }] }, "items.0.price", /is Infinity/],
  ["an invalid Date", { order: { at: new Date(Number.NaN) } }, "order.at", /invalid Date/],
  ["both spellings of a name", { "user.age": 3, user: { age: 3 } }, "user.age", /given twice/],
  ["a Date beside its hour", { at: new Date(0), "at.hour": 3 }, "at.hour", /given twice/],
  ["a set in a number field", { age: ["ten"] }, "age", /declared a number, but holds an array/],
  ["too long an array", { tags: new Array(LIMITS.arrayLength + 1) }, "tags", /10001 items; the limit is/],
  ["too much text in a set", { tags: ["a".repeat(LIMITS.textLength), "b"] }, "tags", /characters; the limit is/],
  ["too long a dotted name", { a: { [longName.slice(2)]: 1 } }, `a.${longName.slice(2)}`, /has a name over/],
  ["infinity in an array", [1, Infinity], "1", /is Infinity/],
  ["infinity as a category", { code: Infinity }, "code", /is Infinity/],
  ["a word in a number field", { age: "ten" }, "age", /declared a number, but holds "ten"/],
  ["a vector in a declared field", { age: { indices: [], values: [] } }, "age", /holds a sparse vector/],
  ["a ragged vector", vector([1, 2], [1]), "v", /2 indices but 1 values/],
  ["a negative index", vector([-1], [1]), "v", /the index -1/],
  ["a fractional index", vector([0.5], [1]), "v", /the index 0.5/],
  ["too large an index", vector([2 ** 32], [1]), "v", /the index 4294967296/],
  ["a repeated index", vector([3, 1, 3], [1, 1, 1]), "v", /the index 3 twice/],
  ["infinity in a vector", vector([4], [-Infinity]), "v", /-Infinity at index 4/],
  ["a word in a vector", vector([4], ["1"]), "v", /"1" at index 4/],
  ["too long a text", "a".repeat(LIMITS.textLength + 1), "text", /characters; the limit is/],
  ["too long a name", { [longName]: 1 }, longName, /has a name over/],
  ["too many fields", new Float32Array(LIMITS.fieldsInRow + 1), undefined, /fields/],
])("refuses %s, naming the row and the field", (_name, bad, field, reason) => {
  const model = new Classifier({ fields: { age: "number", code: "category" } });
  const rows = [{ good: 1 }, bad];
  for (const call of [() => model.learnMany(rows, ["a", "b"]), () => model.predictMany(rows)]) {
    const error = refusalOf(call);
    expect({ row: error.row, field: error.field }).toEqual({ row: 1, field });
    expect(error.reason).toMatch(reason);
    expect(error.message).toBe(`row 1: ${error.reason}`);
    expect(error.message.length).toBeLessThan(200);
  }
  const { learned, classes, fields } = model.status();
  expect({ learned, classes, fields }).toEqual({ learned: 0, classes: [], fields: {} });
});

test("refuses too long a column name as it does a field's", () => {
  const error = refusalOf(() => new Classifier().predictColumns({ [longName]: [1] }));
  expect(error).toMatchObject({ row: 0, field: longName });
});

test.each([[null], [undefined], [Number.NaN], [Infinity], [{}], [["a"]]])("refuses the label %o", (label) => {
  expect(refusalOf(() => new Classifier().learn([1], label)).reason).toMatch(/the label must be a string/);
});

test("refuses too long a label", () => {
  expect(refusalOf(() => new Classifier().learn([1], longName)).reason).toMatch(/the label is over/);
});

test("refuses a class past the limit", () => {
  const labels = Array.from({ length: LIMITS.classes + 1 }, (_, label) => label);
  const error = refusalOf(() => new Classifier().learnMany(new Array(labels.length).fill([1]), labels));
  expect(error).toMatchObject({ row: LIMITS.classes, reason: expect.stringMatching(/past the limit/) });
});
