import fc from "fast-check";
import { expect, test } from "vitest";
import { checkDamaged } from "./damage.js";
import { expectRefusal, readAll, write } from "./files.js";

const libsvm = (text, options?) => readAll(write("rows.libsvm", text), options);

test("reads comments, qid, indices from 0 or 1, and rows with no features or no label", async () => {
  expect(await libsvm("# top\n+1 qid:3 0:1.5 \t7:-2e3 # note\r\n\n1.0\n-1 9:1 1:NA\n4:1")).toEqual({
    rows: [
      { indices: [0, 7], values: [1.5, -2000] },
      { indices: [], values: [] },
      { indices: [9, 1], values: [1, Number.NaN] },
      { indices: [4], values: [1] },
    ],
    labels: ["1", "1", "-1", null],
    lines: [2, 4, 5, 6],
    labelColumn: "label",
    warnings: [],
  });
});

test.each(["svm", "svmlight"])("knows the extension .%s", async (extension) => {
  expect((await readAll(write(`rows.${extension}`, "1 1:1"))).labels).toEqual(["1"]);
});

test("its only columns are indices", async () => {
  const { rows, warnings } = await libsvm("1 1:5 2:6", { ignore: ["1", "id"] });
  expect([rows, warnings]).toEqual([[{ indices: [2], values: [6] }], [expect.stringContaining('"id"')]]);
  await expectRefusal(libsvm("1 1:5", { label: "y" }), /label starts each line/);
});

test.each([
  ["0.5 1:1", /regression/, "label"],
  ["1,3 1:1", /several labels/, "label"],
  ["spam 1:1", /not a number/, "label"],
  ["1 2:ten", /not a number/, "2"],
  ["1 2:1 3:1 2:1", /twice/, "2"],
  ["1 2:", /index:value/, undefined],
  ["1 25", /index:value/, undefined],
  ["1 -2:1", /index:value/, undefined],
  ["1 4294967296:1", /from 0 to 4294967295/, undefined],
])("refuses %s", (row, cause, column) => expectRefusal(libsvm(`1 1:1\n${row}`), cause, { line: 2, column }));

test("an infinite value is missing, with one warning", async () => {
  const { rows, warnings } = await libsvm("1 1:inf 2:-inf");
  expect(rows).toEqual([{ indices: [1, 2], values: [Number.NaN, Number.NaN] }]);
  expect(warnings).toEqual([expect.stringContaining("read as missing")]);
});

const entry = fc.tuple(
  fc.nat(2 ** 32 - 1),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0),
);
const tables = fc.array(
  fc.record({
    label: fc.integer({ min: -3, max: 3 }).map(String),
    entries: fc.uniqueArray(entry, { selector: ([index]) => index }),
    space: fc.constantFrom(" ", "\t", "  "),
    end: fc.constantFrom("\n", "\r\n", " # 1:2\n", " \n\n"),
  }),
);
const spell = (table) =>
  table.map(({ label, entries, space, end }) => [label, ...entries.map((e) => e.join(":"))].join(space) + end).join("");

test("generated files round-trip", () =>
  fc.assert(
    fc.asyncProperty(tables, async (table) => {
      const { rows, labels } = await libsvm(spell(table));
      expect(labels).toEqual(table.map(({ label }) => label));
      expect(rows.map(({ indices, values }) => indices.map((index, i) => [index, values[i]]))).toEqual(
        table.map(({ entries }) => entries),
      );
    }),
    { seed: 1, numRuns: 300 },
  ));

test("damaged files are read or refused", () => checkDamaged("damaged.libsvm", tables.map(spell)));
