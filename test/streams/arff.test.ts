import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { saltOf } from "../../src/features/keys.js";
import { Classifier } from "../../src/index.js";
import { readRows } from "../../src/node.js";
import { indexNames } from "../../src/streams/arff/hashed-columns.js";
import { checkDamaged } from "./damage.js";
import { expectRefusal, readAll, write } from "./files.js";

const compose = (attributes, rows) => [...attributes.map((one) => `@attribute ${one}`), "@data", ...rows].join("\n");
const arff = (attributes, rows, options?) => readAll(write("rows.arff", compose(attributes, rows)), options);
const basic = ["x numeric", "s string", "class {a,b}"];

test("reads comments, blank lines, quoted names, strings and dates", async () => {
  const text = String.raw`% it's a comment
@RELATION 'my mail'

@Attribute "sent on" DATE "yyyy-MM-dd HH:mm"
@attribute Class{ham, 'sp am'} % the label
@attribute __proto__ string
@attribute n real [0, 9]
@DATA
'2024-01-02 10:00' , 'sp am' , 'it\'s 5\% \u00e9\351\n{C:\dir}' , 1.5 % a note

?	?	'?'	NA
,ham,50%,,`;
  const { rows, labels, lines } = await readAll(write("rows.arff", `\uFEFF${text.replaceAll("\n", "\r\n")}`));
  expect(rows.map(Object.values)).toEqual([
    ["2024-01-02 10:00", "it's 5% éé\n{C:\\dir}", 1.5],
    [null, "?", null],
    [null, "50%", null],
  ]);
  expect(Object.keys(rows[0])).toEqual(["sent on", "__proto__", "n"]);
  expect(labels).toEqual(["sp am", null, "ham"]);
  expect(lines).toEqual([9, 11, 12]);
});

test("an omitted nominal is its first value, and {0,1} is a number", async () => {
  const attributes = ["c {red,blue}", "f {0,1}", "g {1,0}", "k {1,2}", "d date", ...basic];
  expect(await arff(attributes, ["{}"])).toMatchObject({
    rows: [{ c: "red", f: 0, g: 1, k: "1", d: null, x: 0, s: null }],
    labels: ["a"],
  });
});

test("declared kinds and ignored columns override the header", async () => {
  const fields = { x: "category", k: "number", y: "category" };
  const attributes = ["id string", "x numeric", "k {1,2}", "y numeric"];
  const { rows, labels, warnings } = await arff(attributes, ["A,007,2,1.0"], { fields, ignore: ["id", "di"] });
  expect([rows, labels, warnings]).toEqual([[{ x: "007", k: 2 }], ["1"], [expect.stringContaining('"di"')]]);
});

test("weights draw one warning", async () => {
  const { labels, warnings } = await arff(basic, ["1,s,a,{1}", "1,s,b, {2}", "{2 b}, {3}"]);
  expect([labels, warnings]).toEqual([["a", "b", "b"], [expect.stringMatching(/line 6.*weights/)]]);
});

test.each([
  ["1,s", /declares 3 values, but the row has 2/, "class"],
  ["1,New York,a", /quote a value/, "class"],
  ["ten,s,a", /not a number/, "x"],
  ["1,s,c", /not among the declared values/, "class"],
  ["1,'s,a", /never closed/, undefined],
  ["1,'it's',a", /text follows the quote/, undefined],
  ["1,{,a", /brace/, "s"],
  ["{0 1, 2 a", /must end with }/, undefined],
  ["{3 1}", /from 0 to 2/, undefined],
  ["{0 1, 0 2}", /twice/, "x"],
  ["{0 1, 1}", /no value/, "s"],
])("refuses the row %s", (row, cause, column) => expectRefusal(arff(basic, [row]), cause, { line: 5, column }));

test.each([
  ["@attribute y numeric\n@data", /numeric, so this is regression/],
  ["@attribute y date\n@data", /date, so this is regression/],
  ["@attribute bag relational", /are not read/],
  ["@attribute my name string", /quote a name/],
  ["@attribute y {a,b", /one }/],
  ["@attribute y", /a name and a type/],
  ["@attribute y string\n@attribute y string", /two attributes/],
  ["@attribute y string", /ends before @data/],
  ["@attribute y string\n@data a", /line after/],
  ["@data", /no @attribute/],
  ["x,class", /expected @relation/],
])("refuses the header %j", (text, cause) => expectRefusal(readAll(write("rows.arff", text)), cause));

describe("wide files", () => {
  const words = (count) => Array.from({ length: count }, (_, index) => `w${index} {0,1}`);

  test("1,024 attributes expand, in batches of bounded size", async () => {
    const file = write("rows.arff", compose([...words(1024), "class {a}"], Array(1000).fill("{}")));
    for await (const { rows } of await readRows(file)) {
      expect(Object.keys(rows[0])).toHaveLength(1024);
      expect(rows.length).toBeLessThan(500);
    }
  });

  test("more go into one vector, matched by name", async () => {
    const attributes = [...basic, "g {1,0}", ...words(1022)];
    const { rows } = await arff(attributes, ["{0 2.5, 1 hi, 4 1, 5 ?, 6 0}"]);
    const entries = Object.entries({ x: 2.5, g: 1, w0: 1, w1: Number.NaN })
      .map(([name, value]) => [saltOf(name) >>> 0, value])
      .sort((a, b) => a[0] - b[0]);
    const features = { indices: entries.map(([index]) => index), values: entries.map(([, value]) => value) };
    expect(rows).toEqual([{ s: "hi", features }]);
    expect((await arff(attributes.toReversed(), ["{1025 2.5, 1024 hi, 1021 1, 1020 ?}"])).rows).toEqual(rows);
  });

  test("dense rows stay records", async () => {
    const { rows } = await arff([...words(1025), "class {a}"], [`${"1,".repeat(1025)}a`]);
    expect(Object.keys(rows[0])).toHaveLength(1025);
  });

  test("a string attribute cannot share the vector's name", () =>
    expectRefusal(arff(["features string", ...words(1025)], ["{}"], { label: false }), /--ignore/));

  test("names whose hashes collide get distinct indices, in any order", () => {
    const byHash = new Map();
    let name = "";
    for (let count = 0; !byHash.has(saltOf(name)); count++) {
      byHash.set(saltOf(name), name);
      name = `word${count}`;
    }
    const rivals = [name, byHash.get(saltOf(name))];
    expect(new Set(indexNames(rivals).values()).size).toBe(2);
    expect(indexNames(rivals.toReversed())).toEqual(indexNames(rivals));
  });
});

test("the same rows as CSV, JSON Lines and ARFF give the same predictions", async () => {
  const table = Array.from({ length: 120 }, (_, i) => ({
    size: i % 11 === 0 ? null : (i % 7) / 4,
    flag: i % 2,
    city: ["Oslo", "Lima", "Pune"][i % 3],
    text: i % 5 === 0 ? "win a prize" : "see you soon",
    class: i % 5 === 0 ? "spam" : "ham",
  }));
  const attributes = ["size real", "flag {0,1}", "city {Oslo,Lima,Pune}", "text string", "class {ham,spam}"];
  const cells = table.map((row) => Object.values(row).map((value) => (value === null ? "?" : JSON.stringify(value))));
  const sparse = cells.map((row) => `{${row.flatMap((cell, i) => (/^(0|"Oslo")$/.test(cell) ? [] : `${i} ${cell}`))}}`);
  const results = [];
  for (const [name, text] of [
    ["same.csv", [Object.keys(table[0]), ...cells].join("\n")],
    ["same.jsonl", table.map((row) => JSON.stringify(row)).join("\n")],
    ["dense.arff", compose(attributes, cells)],
    ["sparse.arff", compose(attributes, sparse)],
  ]) {
    const { rows, labels } = await readAll(write(name, text));
    const model = new Classifier({ chunkSize: 50 });
    model.learnMany(rows, labels);
    results.push({ rows, labels, predictions: model.predictMany(rows) });
    model.dispose();
  }
  for (const result of results) expect(result).toEqual(results[0]);
});

describe("generated files", () => {
  const word = fc.string({ unit: fc.constantFrom(..."an ,'\"\\%{}?\n\t\r@é😀"), minLength: 1 });
  const quoted = (text) => `'${text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r")}'`;
  const spell = (value) => (value === null ? "?" : typeof value === "string" ? quoted(value) : String(value));
  const number = fc
    .double({ noNaN: true, noDefaultInfinity: true })
    .filter((value) => !/^-?\d{16,}$/.test(String(value))) // Those would be ids.
    .map((value) => value + 0);
  const type = fc.oneof(
    fc.constant({ declared: "numeric", value: fc.oneof(fc.constant(0), number), omitted: 0 }),
    fc.constant({ declared: "string", value: word, omitted: null }),
    fc.uniqueArray(word, { minLength: 1 }).map((values) => ({
      declared: `{${values.map(quoted)}}`,
      value: fc.constantFrom(...values),
      omitted: values[0],
    })),
  );
  const files = fc.uniqueArray(fc.tuple(word, type), { selector: ([name]) => name, maxLength: 5 }).chain((columns) => {
    const values = fc.tuple(...columns.map(([, { value }]) => fc.option(value)));
    const toLine = ([row, isSparse]) =>
      isSparse
        ? `{${row.flatMap((value, i) => (value === columns[i][1].omitted ? [] : `${i} ${spell(value)}`))}}`
        : [...row.map(spell), "a"].join(", ");
    const attributes = [...columns.map(([name, { declared }]) => `${quoted(name)} ${declared}`), "class {a,b}"];
    return fc.array(fc.tuple(values, fc.boolean())).map((rows) => ({
      text: compose(attributes, rows.map(toLine)),
      rows: rows.map(([row]) => Object.fromEntries(columns.map(([name], i) => [name, row[i]]))),
    }));
  });

  test("round-trip", () =>
    fc.assert(
      fc.asyncProperty(files, async ({ text, rows }) => {
        const read = await readAll(write("rows.arff", text));
        expect([read.rows, read.labels]).toEqual([rows, rows.map(() => "a")]);
      }),
      { seed: 1, numRuns: 300 },
    ));

  test("are read or refused when damaged", () =>
    checkDamaged(
      "damaged.arff",
      files.map(({ text }) => text),
    ));
});
