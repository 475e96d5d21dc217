import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { FileError } from "../../src/node.js";
import { storedFile } from "../../src/streams/file-bytes.js";
import { parseBatches } from "../../src/streams/parse-rows.js";
import { expectRefusal, folder, readAll, write } from "./files.js";
import { fixture, nested, payments } from "./parquet-rows.js";

const bytesOf = (name) => readFileSync(fixture(name));
const byColumn = (rows) => Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));

test.each(["none", "snappy", "gzip", "zstd", "brotli", "lz4", "pages", "v2", "duckdb", "duckdb-v2"])(
  "reads the same rows however they are stored: %s",
  async (way) => {
    expect(await readAll(fixture(`payments-${way}`))).toEqual({
      rows: payments.map(({ class: _, ...row }) => row),
      labels: payments.map((row) => row.class),
      lines: payments.map((_, at) => at + 1),
      labelColumn: "class",
      warnings: [],
    });
  },
);

test("reads each of pyarrow's types", async () => {
  const { rows, labels, warnings } = await readAll(fixture("types"));
  expect(byColumn(rows)).toEqual({
    ms: ["2024-01-02T03:04:05.678Z", "1969-12-31T23:59:59.999Z", null],
    us: ["2024-01-02T03:04:05.678901Z", "1969-12-31T23:59:59.999999Z", null],
    ns: ["2024-01-02T03:04:05.678901234Z", "1969-12-31T23:59:59.999999999Z", null],
    day: ["2024-01-02", "1969-12-31", null],
    clock: ["03:04:05.000", "23:59:59.000001", null],
    price: [12.3, -0.07, null],
    code: ["12345678901234567890123", "-5", null],
    small: [2 ** 53 - 1, -3, null],
    u64: ["18446744073709551615", "1", null],
    u32: [2 ** 32 - 1, 1, null],
    single: [Math.fround(0.1), null, null],
    half: [1.5, -2, null],
    rate: [null, null, 2.5],
    flag: [true, false, null],
    word: ["12", "ten", null],
    bytes: ["text", "ff00", null],
    uuid: ["00000000-0000-0000-0000-000000000001", "80000000-0000-0000-0000-000000000000", null],
    nothing: [null, null, null],
  });
  expect(labels).toEqual(["1", "0", null]);
  expect(warnings).toEqual([`${fixture("types")}, column "rate": infinite values are taken as missing`]);
});

test("reads DuckDB's types", async () => {
  const { rows, labels } = await readAll(fixture("types-duckdb"));
  expect(labels).toEqual(["true"]);
  expect(rows).toEqual([
    {
      ...{ d32: 12.3, d64: -12.345, d128: 0.1, never: null, ns: "2024-01-02T03:04:05.678901234Z", choice: "b" },
      ...{ uuid: "00000000-0000-0000-0000-000000000001", "any.n": 5, "any.s": "x" },
    },
  ]);
});

test("a declared kind overrides the type, and a value that does not fit is named by its row", async () => {
  const fields = { ms: "number", u64: "number", small: "category", single: "category", price: "text" };
  const { rows } = await readAll(fixture("types"), { fields });
  expect(rows[0]).toMatchObject({
    ms: 1704164645678,
    u64: 2 ** 64,
    small: "9007199254740991",
    single: "0.1",
    price: "12.3",
  });
  const reading = readAll(fixture("types"), { fields: { word: "number" } });
  await expectRefusal(reading, /parquet, row 2, column "word": "ten" is not a number/, { line: 2 });
});

test.each([
  { label: "review.fraud" },
  { label: "review.fraud", ignore: ["review", "items.0.sku", "user.id"], fields: { "counts.a": "category" } },
  { label: "counts.b", ignore: ["counts", "user"] },
])("nested columns give the rows of JSON Lines, with %j", async (options) => {
  const { rows, labels } = await readAll(
    write("nested.jsonl", nested.map((row) => JSON.stringify(row)).join("\n")),
    options,
  );
  for (const name of ["nested", "nested-duckdb"]) {
    const read = await readAll(fixture(name), options);
    expect([read.rows, read.labels, read.warnings]).toEqual([rows, labels, []]);
  }
});

test("numbers come as columns, a row group at a time, and ignored columns are not fetched", async () => {
  const path = fixture("payments-v2");
  const fetched = async (ignore) => {
    const opened = await storedFile(path, path).open();
    const [read, close] = [vi.spyOn(opened, "read"), vi.spyOn(opened, "close")];
    const source = await parseBatches({ ...storedFile(path, path), open: async () => opened }, path, { ignore });
    read.mockClear();
    for await (const { rows } of source) {
      expect(rows).toMatchObject({ length: 70, columns: expect.arrayContaining([expect.any(Float64Array)]) });
      break;
    }
    expect(close).toHaveBeenCalledOnce();
    return read.mock.calls.length;
  };
  expect([await fetched([]), await fetched(["at", "shop"])]).toEqual([6, 4]);
});

test("takes columns by position, a weight, and pandas' index only when it is asked for", async () => {
  expect(await readAll(fixture("pandas"), { weight: "w" })).toMatchObject({ labelColumn: "outcome", warnings: [] });
  expect((await readAll(fixture("pandas"), { weight: "w" })).rows).toEqual([{ x: 1.5 }, { x: 2.5 }]);
  const asked = await readAll(fixture("pandas"), { fields: { order: "category" }, ignore: ["column 1", "typo"] });
  expect([asked.rows[0], asked.labelColumn]).toEqual([{ w: 2, order: "p" }, "outcome"]);
  expect(asked.warnings).toEqual([expect.stringContaining('no column "typo" to ignore')]);
  expect((await readAll(fixture("pandas"), { label: "column 2" })).labels).toEqual(["2", "1"]);
});

test("reads a file with no rows, another extension, or an encrypted column left out", async () => {
  expect(await readAll(fixture("no-rows"))).toMatchObject({ rows: [], labelColumn: "class" });
  const onProgress = vi.fn();
  const bytes = bytesOf("payments-pages");
  expect((await readAll(write("part-0", bytes), { format: "parquet", onProgress })).rows).toHaveLength(120);
  expect(onProgress).toHaveBeenLastCalledWith(bytes.length, bytes.length);
  expect((await readAll(fixture("encrypted-column"), { ignore: ["x"] })).rows).toEqual([{ y: 2 }]);
});

test.each([
  ["an empty file", () => write("empty.pq", ""), {}, /it is empty/],
  ["a cut file", () => write("cut.pq", bytesOf("types").subarray(0, -20)), {}, /cut short/],
  ["text", () => write("text.pq", "x,class\n1,a\n"), {}, /not a Parquet file.*--format/],
  ["a gzipped file", () => write("a.parquet.gz", gzipSync(bytesOf("types"))), {}, /unzip it first/],
  ["an encrypted file", () => fixture("encrypted"), {}, /it is encrypted/],
  ["an encrypted column", () => fixture("encrypted-column"), {}, /column "x": .*encrypted.*--ignore/],
  ["standard input", () => "-", { format: "parquet" }, /^standard input: .*give the file's path/],
  ["a folder", () => folder, { format: "parquet" }, /it is a folder/],
  ["Parquet as CSV", () => write("types.csv", bytesOf("types")), {}, /is a Parquet file.*--format parquet/],
  ["an absent label", () => fixture("pandas"), { label: "y" }, /parquet: there is no label column "y"/],
  ["a struct as the label", () => fixture("nested"), { label: "review" }, /column "review": a label must be one/],
  ["a list as the label", () => fixture("nested"), { label: "user.tags" }, /a label must be one/],
])("refuses %s", (_, path, options, cause) => expectRefusal(readAll(path(), options), cause));

test("a damaged file gives rows or a refusal, and no other error", () => {
  const files = ["payments-none", "payments-v2", "payments-snappy", "types", "nested-duckdb"].map(bytesOf);
  const property = fc.asyncProperty(
    fc.constantFrom(...files),
    fc.noBias(fc.nat()),
    fc.nat(255),
    async (whole, at, byte) => {
      const result = await readAll(write("damaged.pq", whole.with(at % whole.length, byte))).catch((error) => error);
      if (!(result instanceof FileError)) expect(result.labels, result.stack).toHaveLength(result.rows.length);
    },
  );
  return fc.assert(property, { seed: 3, numRuns: 200 });
});
