import { expect, test } from "vitest";
import { Classes } from "../../src/features/classes.js";
import { Encoder } from "../../src/features/encoder.js";
import { MAX_DENSE_COLUMNS, MAX_LISTED_FIELDS } from "../../src/features/limits.js";
import { RowList } from "../../src/features/row-source.js";
import { Schema } from "../../src/features/schema.js";
import { TextHasher } from "../../src/features/text/hasher.js";

/** Encodes labelled rows with a new schema, and copies each out of the heap. */
function encode(rows, fields = {}) {
  const schema = new Schema(new Map(Object.entries(fields)));
  const encoder = new Encoder(schema, new Classes(), new TextHasher(false));
  const batch = encoder.encode(new RowList(rows), 0, rows.length, { labels: new Array(rows.length).fill("a") });
  const offsets = batch.offsets.read(rows.length + 1);
  const encoded = rows.map((_, row) => ({
    dense: [...batch.dense.view.subarray(row * batch.width, (row + 1) * batch.width)],
    keys: [...batch.keys.view.subarray(offsets[row], offsets[row + 1])],
    values: [...batch.values.view.subarray(offsets[row], offsets[row + 1])],
  }));
  return { encoded, schema };
}

test("a late field is missing from earlier rows, and a boolean is a number", () => {
  const { encoded } = encode([{ a: 1 }, { b: true, a: 2 }, { b: false }]);
  expect(encoded.map(({ dense }) => dense)).toEqual([
    [1, Number.NaN],
    [2, 1],
    [Number.NaN, 0],
  ]);
});

test("an undeclared string is both a category and text", () => {
  const keysAs = (fields) => encode(["red fox, red"], fields).encoded[0].keys;
  const [whole, tokens] = [keysAs({ text: "category" }), keysAs({ text: "text" })];
  expect([whole.length, tokens.length]).toEqual([1, 2]);
  expect(keysAs({})).toEqual([...whole, ...tokens]);
});

test("one word in two fields is two features", () => {
  const { keys } = encode([{ subject: "prize", body: "prize" }]).encoded[0];
  expect(new Set(keys).size).toBe(4);
});

test("a sparse vector costs its non-zeros, in whatever order they come", () => {
  const last = 2 ** 32 - 1;
  const { encoded } = encode([
    { indices: [3, last], values: [0.5, 2] },
    { indices: Uint32Array.of(last, 7, 3, 9), values: Float32Array.of(2, 0, 0.5, Number.NaN) },
  ]);
  expect(encoded[0]).toMatchObject({ dense: [], values: [0.5, 2] });
  expect(encoded[1]).toEqual(encoded[0]);
});

test("number fields past the dense limit are kept sparse", () => {
  const [row] = encode([[...new Array(MAX_DENSE_COLUMNS).fill(1), 5, 0, 6]]).encoded;
  expect(row.dense).toHaveLength(MAX_DENSE_COLUMNS);
  expect(row.values).toEqual([5, 6]);
});

test("endless new field names still count, but do not grow the schema", () => {
  const rows = Array.from({ length: MAX_LISTED_FIELDS + 10 }, (_, row) => ({ [`field${row}`]: "on" }));
  const { encoded, schema } = encode([...rows, { late: 3 }]);
  expect(schema.fields).toHaveLength(MAX_LISTED_FIELDS);
  expect(encoded.at(-2).keys).toHaveLength(2);
  expect(encoded.at(-1).values).toEqual([3]);
});
