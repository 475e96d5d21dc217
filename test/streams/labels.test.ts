import { describe, expect, test } from "vitest";
import { expectRefusal, readAll, write } from "./files.js";

const writers = {
  csv: (names, rows) => [names, ...rows].join("\n"),
  arff: (names, rows) => [...names.map((name) => `@attribute ${name} string`), "@data", ...rows].join("\n"),
  jsonl: (names, rows) =>
    rows.map((row) => JSON.stringify(Object.fromEntries(names.map((name, i) => [name, row[i]])))).join("\n"),
};

describe.each(Object.keys(writers))("%s", (format) => {
  const read = (names, rows, options?) => readAll(write(`rows.${format}`, writers[format](names, rows)), options);
  const readLabels = (labels) =>
    read(
      ["x", "class"],
      labels.map((label) => [1, label]),
    );

  test.each([
    [["a", "LABEL", "c"], undefined, "LABEL"],
    [["a", "b", "c"], undefined, "c"],
    [["a", "class", "c"], "A", "a"],
    [["a", "Class", "c"], false, "Class"],
    [["a", "b", "c"], false, undefined],
  ])("of %j with label %s, takes %s", async (names, label, taken) => {
    const { labelColumn, rows, labels } = await read(names, [names.map((name) => `${name}!`)], { label });
    expect([labelColumn, labels]).toEqual([taken, [taken ? `${taken}!` : null]]);
    expect(Object.keys(rows[0])).toEqual(names.filter((name) => name !== taken));
  });

  test("refuses an absent or doubtful label column", async () => {
    await expectRefusal(read(["a", "b"], [[1, 2]], { label: "c" }), /no label column "c".*"a", "b"/);
    await expectRefusal(read(["class", "label"], [[1, 2]]), /--label/);
  });

  test("keeps a row with no label", async () => {
    const { labels, warnings } = await readLabels(["a", "", "?", null, "NA", "__proto__"]);
    expect(labels).toEqual(["a", null, null, null, null, "__proto__"]);
    expect(warnings).toEqual([expect.stringContaining('"NA"')]);
  });

  test("spellings of a number are one class, in a column of numbers only", async () => {
    expect((await readLabels(["1", "1.0", "+1", 1, "-1"])).labels).toEqual(["1", "1", "1", "1", "-1"]);
    for (const distinct of [
      ["beta", "1.1", "1.10"],
      ["1", "9007199254740993", "9007199254740992"],
    ]) {
      expect((await readLabels(distinct)).labels).toEqual(distinct);
    }
  });

  test("Spam beside spam draws one warning", async () => {
    const { labels, warnings } = await readLabels(["spam", "Spam", "Spam"]);
    expect(labels).toEqual(["spam", "Spam", "Spam"]);
    expect(warnings).toEqual([expect.stringContaining('"Spam" and "spam"')]);
  });

  test("a full stop after a class's name draws a warning", async () => {
    expect((await readLabels(["high", "high."])).warnings).toEqual([expect.stringContaining("full stop")]);
  });

  test("names the likely label where the last column holds amounts", () => {
    const rows = Array.from({ length: 300 }, (_, i) => [i % 30 ? "no" : "yes", i]);
    return expectRefusal(read(["is_fraud", "amount"], rows), /most likely --label "is_fraud"/);
  });

  test.skipIf(format === "jsonl")("leaves out a column by its position", async () => {
    const { rows } = await read(["a", "b", "class"], [["x", "y", "z"]], { ignore: ["column 1"] });
    expect(rows).toEqual([{ b: "y" }]);
  });

  test("refuses thousands of values", () =>
    expectRefusal(readLabels(Array.from({ length: 3000 }, (_, i) => i)), /--label/, { column: "class" }));
});
