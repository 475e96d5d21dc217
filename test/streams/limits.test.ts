import { Readable } from "node:stream";
import { afterEach, expect, test, vi } from "vitest";
import { formatNames } from "../../src/streams/formats.js";
import { expectRefusal, readAll, write } from "./files.js";

vi.setConfig({ testTimeout: 60_000 });
afterEach(() => vi.restoreAllMocks());

const list = (count, item, separator = ",") => Array.from({ length: count }, (_, i) => item(i)).join(separator);

function readEndless(format, start, repeated) {
  const piece = Buffer.from(repeated.repeat(Math.ceil(65_536 / repeated.length)));
  function* pieces() {
    yield Buffer.from(start);
    while (true) yield piece;
  }
  vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from(pieces()) as typeof process.stdin);
  return readAll("-", { format });
}

test.each(formatNames.filter((name) => name !== "parquet"))("refuses an endless line of %s", (format) =>
  expectRefusal(readEndless(format, "", "x"), /longer than 16000000/, { line: 1 }),
);

test.each([
  ["quoted cell", "csv", 'x,class\n"', `${"x".repeat(999)}\n`, /longer than 16000000.*quote/],
  ["run of blank lines", "csv", "", "\n", /first 1000 lines/],
  ["header", "arff", "", `%${"x".repeat(999)}\n`, /more than 64000000 characters/],
])("refuses an endless %s", (_, format, start, repeated, cause) =>
  expectRefusal(readEndless(format, start, repeated), cause),
);

test.each([
  ["columns", "csv", () => list(100_001, (i) => `c${i}`), /100001 columns; the limit is 100000/],
  ["keys", "jsonl", () => `{${list(100_001, (i) => `"c${i}":1`)}}`, /100001 columns/],
  ["fields", "arff", () => `${list(100_002, (i) => `@attribute c${i} string`, "\n")}\n@data\n{}`, /100001 columns/],
  ["attributes", "arff", () => list(1_000_001, (i) => `@attribute c${i} real`, "\n"), /1000000 attributes/],
  ["values", "arff", () => list(41, (i) => `@attribute c${i} {${"a ".repeat(1e5)}}`, "\n"), /4000000 nominal/],
  ["entries", "libsvm", () => `1${" 1:1".repeat(1_000_001)}`, /the limit is 1000000/],
  ["characters in a header", "csv", () => `${"x".repeat(2_000_000)},class`, /2000000 characters/],
  ["characters in a name", "csv", () => `"${"x".repeat(1_999_000)}",class`, /the limit is 1000$/],
  ["characters in a name", "arff", () => `@attribute ${"x".repeat(1001)} real`, /the limit is 1000$/],
  ["characters in a label", "csv", () => `x,class\n1,${"a".repeat(1001)}`, /1000 characters.*--label/],
  ["levels", "jsonl", () => `{"x":${"[".repeat(64)}${"]".repeat(64)}}`, /more than 64 levels/],
])("refuses too many %s in %s", (_, format, text, cause) =>
  expectRefusal(readAll(write(`large.${format}`, text())), cause),
);

test("brackets in strings are not nesting, and 64 levels are allowed", async () => {
  const text = `\\"${"[".repeat(100)}`;
  const line = `{"s":${JSON.stringify(text)},"x":${"[".repeat(63)}${"]".repeat(63)},"class":"a"}`;
  expect((await readAll(write("deep.jsonl", line), { ignore: ["x"] })).rows).toEqual([{ s: text }]);
});

test.each([
  ["csv", "x,class\n", ' "', '" ,a'],
  ["arff", "@attribute x string\n@attribute class {a}\n@data\n", " '", "' ,a"],
])("reads a %s line of the greatest length, and no more", async (format, header, before, after) => {
  const read = (length) => readAll(write(`long.${format}`, `${header}${before}${"x".repeat(length)}${after}\n`));
  expect((await read(15_999_994)).rows[0].x.length).toBe(15_999_994);
  await expectRefusal(read(15_999_995), /longer than/);
});
