import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expectRefusal, readAll, write } from "./files.js";

const csv = (text, options?) => readAll(write("rows.csv", text), options);
const column = async (cells, options?) =>
  (await csv(`x,class\n${cells.map((cell) => `${cell},a\n`).join("")}`, options)).rows.map((row) => row.x);

describe("reads as the clean file", () => {
  const clean = "size,city,class\n1.5,Köln,spam\n-20,New York,ham\n";
  test.each([
    ["itself", clean],
    ["a BOM", `\uFEFF${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR", clean.replaceAll("\n", "\r")],
    ["mixed line ends", clean.replace("\n", "\r\n")],
    ["no last line break", clean.trim()],
    ["tabs", clean.replaceAll(",", "\t")],
    ["semicolons", clean.replaceAll(",", ";")],
    ["bars", clean.replaceAll(",", "|")],
    ["decimal commas", clean.replaceAll(",", ";").replace(".", ",")],
    ["quoted decimal commas", clean.replace("1.5", '"1,5"')],
    ["blank rows", `\n${clean.replaceAll("\n", "\n\n  \n,,\n")}`],
    ["a title", `Mail\n\n${clean}`],
    ["a padded title", `"Mail, 2024",,\n,,\n${clean}`],
    ["a title with a comma", `Mail, 2024 edition\n${clean}`],
    ["a title that starts with a bar", `|1x3 Cross validator\n${clean}`],
    ["a delimiter at each row's end", clean.replace(/am\n/g, "am,\n")],
    ["R's table", '"size" "city" "class"\n"1" 1.5 "Köln" "spam"\n"2" -20 "New York" "ham"\n'],
    ["R's row names with tabs", "size\tcity\tclass\n1\t1.5\tKöln\tspam\n2\t-20\tNew York\tham\n"],
    ["R's other row names", "size,city,class\nMazda RX4,1.5,Köln,spam\nValiant,-20,New York,ham\n"],
    ["aligned columns", '  size  city       class \n   1.5  Köln       spam\n   -20  "New York" ham  \n'],
    ["a sep line", `sep=;\n${clean.replaceAll(",", ";")}`],
    ["spaces around cells", clean.replaceAll(",", " , ")],
    ["spaces around quoted cells", clean.replace(/[^,\n]+/g, ' "$&" ')],
    ["a delimiter at each line's end", clean.replaceAll("\n", ",\n")],
    ["a repeated header", clean.replace("-20", "size,city,class\n-20")],
    ["the label first, as Class", "Class,size,city\nspam,1.5,Köln\nham,-20,New York\n"],
  ])("%s", async (_, text) => {
    const { rows, labels } = await csv(text);
    expect(rows).toEqual([
      { size: 1.5, city: "Köln" },
      { size: -20, city: "New York" },
    ]);
    expect(labels).toEqual(["spam", "ham"]);
  });
});

describe("the header", () => {
  test("a skipped title is reported, and lines still count from the top", async () => {
    const { warnings, lines } = await csv("Mail\n\nx,class\n1,a\n");
    expect(warnings).toEqual([expect.stringContaining('line 1: skipped "Mail"')]);
    expect(lines).toEqual([4]);
  });

  test("names may be quoted, empty or those of Object's properties", async () => {
    const { rows, lines } = await csv(',"a;\nb",__proto__,constructor,class\n1,2,x,0,a\n');
    expect(JSON.stringify(rows)).toBe('[{"column 1":1,"a;\\nb":2,"__proto__":"x","constructor":0}]');
    expect(lines).toEqual([3]);
  });

  test("one column of text needs no label, and is not mistaken for a title", async () => {
    expect((await csv('text\nhi\n"a, b"\n', { label: false })).rows).toEqual([{ text: "hi" }, { text: "a, b" }]);
    await expectRefusal(csv("text\nhi\na, b\nc, d\n", { label: false }), /found 2 cells/, { line: 3 });
  });

  test("ids and dates are strings, and can be left out", async () => {
    const text = "id,x,y,day\nA1,1,a,2024-01-02\n";
    expect((await csv(text, { label: "y" })).rows).toEqual([{ id: "A1", x: 1, day: "2024-01-02" }]);
    const { rows, labelColumn, warnings } = await csv(text, { ignore: ["id", "day", "dya"] });
    expect([rows, labelColumn]).toEqual([[{ x: 1 }], "y"]);
    expect(warnings).toEqual([expect.stringContaining('no column "dya"')]);
  });

  test("a header alone gives no rows", async () => {
    expect(await csv("x,class\n")).toMatchObject({ rows: [], labelColumn: "class" });
  });
});

describe("a column's kind", () => {
  test("markers in a number column are missing, before its first number too", async () => {
    expect(await column(["?", "1", "NA", "N/A", "null", "", "NaN"])).toEqual([null, 1, null, null, null, null, null]);
  });

  test("the first value decides", async () => {
    expect(await column(["NL", "NA", "7", ""])).toEqual(["NL", "NA", "7", null]);
  });

  test("a declared kind wins", async () => {
    expect(await column(["007", "A1"], { fields: { x: "category" } })).toEqual(["007", "A1"]);
    await expectRefusal(column(["one"], { fields: { x: "number" } }), /not a number/, { line: 2 });
  });

  test.each([["oops,a\n1,a\n2,a\n3,a"], ["$5,a\n$6,a\n$7,a\n$8,a\nfree,a"]])(
    "strings that look like numbers draw a warning",
    async (body) => {
      expect((await csv(`x,class\n${body}`)).warnings).toEqual([expect.stringMatching(/line 2, column "x".*strings/)]);
    },
  );

  test("numbers are read exactly as Number reads them", async () => {
    const decimal = fc.stringMatching(/^[+-]?(\d{1,10}\.?|\d{0,9}\.\d{1,9})(e-?\d)?$/);
    const cells = fc.sample(decimal, { seed: 1, numRuns: 5000 });
    expect((await column(cells)).map(String)).toEqual(cells.map(Number).map(String));
  });
});

test.each([
  ["a word in a number column", "x,class\n1,a\nten,b\n", /"ten" is not a number.*declare/, { line: 3, column: "x" }],
  ["hexadecimal", "x,class\n1,a\n0x1F,b\n", /not a number/, { line: 3 }],
  ["a doubtful comma", 'x,class\n"1,234",a\n', /decimals or thousands/, { line: 2, column: "x" }],
  ["two decimal marks", "x;y;class\n1,5;2;a\n3;1.23;a\n", /one decimal mark/, { line: 3, column: "y" }],
  ["a short row", 'x,y,class\n"a\nb",2,a\n1\n', /found 1 cell /, { line: 4, column: "y" }],
  ["a long row", "x,class\n1,a\n1,2,a\n", /found 3 cells/, { line: 3, column: "class" }],
  ["an unclosed quote", 'x,y,class\n1,2,a\n1,"b,a\n2,c,a\n', /never closed/, { line: 3, column: "y" }],
  ["a quote closed by a later row's", 'x,class\n"b,a\n"c",a\n', /not closed at its end/, { line: 2, column: "x" }],
  ["no header", "5.1,3.5,setosa\n4.9,3,setosa\n", /--no-header/, { line: 1 }],
  ["an unknown delimiter", "x:class\n1:a\n", /delimiter/, { line: 1 }],
  ["an empty file", "\n", /empty/, {}],
])("refuses %s", (_, text, cause, place) => expectRefusal(csv(text), cause, place));

test("TSV splits only at tabs", async () => {
  expect((await readAll(write("rows.tsv", "a,b,c\tclass\nx,y\tz\n"))).rows).toEqual([{ "a,b,c": "x,y" }]);
});

test("quoted text and its line numbers survive block boundaries", async () => {
  const body = fc.string({
    unit: fc.constantFrom("a", ",", '"', "\n", " ", "é", "語", "😀"),
    maxLength: 80,
    size: "max",
  });
  const texts = fc.sample(body, { seed: 2, numRuns: 6000 }).map((text) => `<${text}>`);
  const file = `x,class\n${texts.map((text) => `"${text.replaceAll('"', '""')}",a\n`).join("")}`;
  const { rows, lines } = await csv(file.replaceAll("\n", "\r\n"));
  expect(rows.map((row) => row.x)).toEqual(texts);
  expect(lines.slice(1)).toEqual(texts.slice(0, -1).map((text, index) => lines[index] + text.split("\n").length));
});
