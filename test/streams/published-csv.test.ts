import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ColumnCheck } from "../../src/cli/columns/column-check.js";
import { Classifier } from "../../src/index.js";
import { expectRefusal, readAll, write } from "./files.js";

const csv = (text, options?) => readAll(write("rows.csv", text), options);
const tsv = (text, options?) => readAll(write("rows.tsv", text), options);
const lines = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");
const file = (cells, delimiter) => `x${delimiter}class\n${lines(cells.length, (i) => `"${cells[i]}"${delimiter}a`)}`;
const column = async (cells, delimiter = ",", options?) =>
  (await csv(file(cells, delimiter), options)).rows.map((row) => row.x);

describe("no header", () => {
  const text = "41,clerk,12,no\n29,driver,3,yes\n";

  test("names the columns by position", async () => {
    const { rows, labels, lines, warnings } = await csv(text, { header: false, ignore: ["column 3"] });
    expect(rows[0]).toEqual({ "column 1": 41, "column 2": "clerk" });
    expect([labels, lines, warnings]).toEqual([["no", "yes"], [1, 2], []]);
  });

  test.each([
    ["1,5;2,5\n3,5;4,5\n", { "column 2": 2.5 }],
    ["ham\tyes, no, maybe\nspam\twin\n", { "column 2": "yes, no, maybe" }],
    ["A11 6 1\nA12 48 2\n", { "column 2": 6, "column 3": 1 }],
    ["a,,\nb,1,2\n", { "column 2": null, "column 3": null }],
  ])("splits %j", async (text, row) => {
    expect((await csv(text, { header: false, label: "column 1" })).rows[0]).toEqual(row);
  });

  test.each([
    text,
    "ham\tGo on until the point, crazy\nspam\tWin a prize in our weekly draw\nham\tOk\n",
    "p,x,s\ne,x,s\np,b,y\n",
    "A11 6 A34 A43 1\nA12 48 A32 A43 2\n",
  ])("refuses %j without the option", (text) => expectRefusal(csv(text), /--no-header/, { line: 1 }));

  test.each(["ham\tOk\nspam\tWin\nham\tYes\n", "ham\tSee you at the station later\nspam\tWin a prize in our draw\n"])(
    "warns of %j",
    async (text) => {
      expect((await tsv(text)).warnings).toEqual([expect.stringContaining("--no-header")]);
      expect((await tsv(text, { header: true })).warnings).toEqual([]);
    },
  );

  test.each(["0,1,2\n5,6,0\n1,1,1\n", "age,job,2019,y\n4,job,5,y\n", ",text,kind\n0,hi,a\n"])(
    "takes the header of %j",
    async (text) => expect((await csv(text)).warnings).toEqual([]),
  );

  test("a position also names a column under a header", async () => {
    const { rows, labelColumn, warnings } = await csv("a,b,c\n1,2,3\n", { label: "column 1", ignore: ["column 3"] });
    expect([rows, labelColumn, warnings]).toEqual([[{ b: 2 }], "a", []]);
    expect((await csv("column 2,b\n1,2\n", { label: "column 2" })).labels).toEqual(["1"]);
  });

  test("a model of such a file names the flag", () => {
    const check = new ColumnCheck("new.csv", ["column 1"], () => {}, { needsAField: true });
    check.add([{ clerk: 1 }]);
    expect(() => check.finish()).toThrow(/--no-header/);
  });
});

describe("quotes in a TSV", () => {
  const texts = async (body) => (await tsv(`class\ttext\n${body}`)).rows.map((row) => row.text);

  test.each([
    [['"see you', 'a set of 32"']],
    [['"Hi" she said', "plain", '"never closed', "last"]],
    [['"far', ...Array(20_000).fill("plain"), 'end"']],
  ])("bare ones are text (%#)", async (cells) => {
    expect(await texts(lines(cells.length, (i) => `ham\t${cells[i]}`))).toEqual(cells);
  });

  test("a spreadsheet's enclose cells", async () => {
    expect(await texts('a\t"one\ntwo"\nb\t"say ""hi"""\nc\t"x\ty"\n')).toEqual(["one\ntwo", 'say "hi"', "x\ty"]);
  });
});

describe("columns", () => {
  test("unnamed last ones are kept, and are not the label", async () => {
    const { rows, labelColumn } = await csv("body,kind,,,\nhi,a,,,\nho,b,more,,\nha,a\n");
    expect([labelColumn, rows.map((row) => row["column 3"])]).toEqual(["kind", [null, "more", null]]);
  });

  test("one that is first filled late draws a warning, and can be asked for", async () => {
    const text = `x,class,\n${lines(1500, () => "1,a,")}1,a,late\n`;
    expect((await csv(text)).warnings).toEqual([expect.stringContaining('--field "column 3=text"')]);
    expect((await csv(text, { fields: { "column 3": "text" } })).rows.at(-1)["column 3"]).toBe("late");
  });

  test("repeated names and infinities draw one warning each", async () => {
    const { rows, warnings } = await csv(" x, x, x_2, Label\nInfinity,1,2,a\n3,-inf,1e999,b\n");
    expect(rows).toEqual([
      { x: null, x_3: 1, x_2: 2 },
      { x: 3, x_3: null, x_2: null },
    ]);
    expect(warnings).toEqual([expect.stringContaining('"x_3"'), expect.stringContaining("infinite")]);
  });

  test("a last column of hundreds of values points to the likely label", async () => {
    const body = lines(500, (i) => `${i % 2},${Number(i % 50 === 0)},${i}`);
    await expectRefusal(csv(`sex,IS_FRAUD,amount\n${body}`), /--label "IS_FRAUD"/);
    expect((await csv(`a,b,amount\n${body}`)).warnings).toEqual([expect.stringContaining('--label "b"')]);
    expect((await csv(`sex,IS_FRAUD,amount\n${body}`, { label: "amount" })).warnings).toEqual([]);
  });
});

describe("numbers", () => {
  test.each([
    ["$12.50", 12.5],
    ["$1,250", 1250],
    ["1,250.75", 1250.75],
    ["1.250,75 €", 1250.75],
    ["1 250,75", 1250.75],
    ["1\u00a0250,75", 1250.75],
    ["1\u202f250", 1250],
    ["CHF 1'250.75", 1250.75],
    ["12,34,567.5", 1234567.5],
    ["1.234.567", 1234567],
    ["(40.00)", -40],
    ["$(40.00)", -40],
    ["-$5", -5],
    ["−5", -5],
    ["１２．５", 12.5],
    ["15%", 0.15],
    ["1,1 %", 0.011],
  ])("%s is %d, first or later", async (cell, value) => {
    expect(await column([cell, "7", cell])).toEqual([value, 7, value]);
  });

  test.each([[["192.168.100.200", "10.0.0.1"]], [["12.05.2020"]], [["1,23,4"]], [["(5"]], [["5%", "a lot"]]])(
    "%j are strings",
    async (cells) => expect(await column(cells)).toEqual(cells),
  );

  test.each([
    ["1.250", "point", "comma", "2.5", "2,5"],
    ["1,250", "comma", "point", "2,5", "2.5"],
  ])("%s among whole numbers needs the decimal mark", async (cell, own, other, ownSign, otherSign) => {
    await expectRefusal(column(["980", cell], ";"), /--decimal/, { line: 3, column: "x" });
    expect(await column([cell, "980"], ";", { decimal: own })).toEqual([1.25, 980]);
    expect(await column([cell, "980"], ";", { decimal: other })).toEqual([1250, 980]);
    expect(await column([ownSign, cell], ";")).toEqual([2.5, 1.25]);
    expect((await column([cell, ...Array(20_000).fill("980"), otherSign], ";"))[0]).toBe(1250);
    const { rows, warnings } = await csv(file([cell, cell], ";"));
    expect([rows[1].x, warnings]).toEqual([1.25, [expect.stringContaining("--decimal")]]);
  });

  test("the wait for the mark is bounded", () =>
    expectRefusal(csv(`x;t;class\n1.250;;a\n${lines(2200, () => `9;${"t".repeat(1000)};a`)}2,5;;a\n`), /--decimal/));

  test("with commas, 1.250 stays 1.25", async () => expect(await column(["980", "1.250"])).toEqual([980, 1.25]));

  test.each(["-", "None", "\\N", "#DIV/0!", "#VALUE!", "#NAME?"])("%s is missing", async (mark) => {
    expect(await column([mark, "1", mark])).toEqual([null, 1, null]);
  });

  test("- and None stay values among words and labels", async () => {
    expect(await column(["None", "-", "Brick"])).toEqual(["None", "-", "Brick"]);
    expect((await csv("x,class\n1,+\n2,-\n3,None\n")).labels).toEqual(["+", "-", "None"]);
  });

  test("long ids stay exact", async () => {
    const ids = ["17", "1234567890123456789", "1234567890123456788"];
    expect(await column(ids)).toEqual(ids);
  });

  test("plain rows read as quoted ones do", async () => {
    const number = fc.oneof(fc.stringMatching(/^-?\d{1,9}(\.\d{0,8})?$/), fc.constantFrom("", "?", "NA", " 7", "-"));
    const row = fc.tuple(number, fc.constantFrom("", "a", "b c"), fc.constantFrom("", "1", " y"), number);
    const rows = [["x", "s", "class", "z"], ...fc.sample(row, { seed: 4, numRuns: 4000 })];
    const [plain, quoted] = await Promise.all(
      ["", '"'].map(async (mark) => {
        const text = lines(rows.length, (i) => rows[i].map((cell) => mark + cell + mark));
        const { rows: read, labels, lines: starts } = await readAll(write(`rows${mark.length}.csv`, text));
        return [read, labels, starts];
      }),
    );
    expect(plain).toEqual(quoted);
  });
});

describe("booleans", () => {
  const train = async (first) => {
    const { rows, labels } = await csv(`x,class\n${first}${lines(200, (i) => (i % 4 ? "False,no" : "True,yes"))}`);
    const model = new Classifier();
    model.learnMany(rows, labels);
    return model;
  };

  test("every spelling is one value to a model", async () => {
    const model = Classifier.load((await train("")).save());
    for (const x of ["True", "TRUE", "true"]) expect(model.predict({ x })).toEqual(model.predict({ x: true }));
    expect([true, false].map((x) => model.predict({ x }).label)).toEqual(["yes", "no"]);
  });

  test("a field that was learned as words stays so", async () => {
    const model = await train("Maybe,no\n");
    expect(model.predict({ x: "True" }).label).toBe("yes");
    expect(model.predict({ x: "True" })).not.toEqual(model.predict({ x: true }));
  });

  test("a model that learned JSON's reads a file's as numbers", async () => {
    expect(await column(["TRUE", "False"], ",", { fields: { x: "number" } })).toEqual([1, 0]);
  });
});

describe("lines beside the header", () => {
  const body = lines(8, (i) => `${i};${i}00;${i % 2}`);

  test("skips several lines of a name and a value", async () => {
    const { rows, warnings } = await csv(`Account;DE12\nPeriod;January\n\nday;amount;y\n${body}`);
    expect([rows.length, rows[1], warnings.length]).toEqual([8, { day: 1, amount: 100 }, 2]);
  });

  test.each([
    [undefined, { X1: 1, X2: 100 }, 2],
    ["late", { age: 1, limit: 100 }, 1],
  ])("of two rows of names, with the label %s, skips one", async (label, row, skipped) => {
    const { rows, lines, warnings } = await csv(`X1;X2;Y\nage;limit;late\n${body}`, { label });
    expect([rows[1], lines[0]]).toEqual([row, 3]);
    expect(warnings).toEqual([expect.stringMatching(`line ${skipped}: .*second row of names`)]);
  });
});

test.each([
  [`amount,isFraud,isFlaggedFraud\n${lines(20, (i) => `${i},${i % 2},0`)}`, "isFraud"],
  [`bytes,kind,difficulty\n${lines(40, (i) => `${i},${["normal", "smurf", "land"][i % 3]},${i % 20}`)}`, "kind"],
])("warns where a column before the last looks like the label", async (text, likely) => {
  expect((await csv(text)).warnings).toEqual([expect.stringContaining(`--label "${likely}"`)]);
});
