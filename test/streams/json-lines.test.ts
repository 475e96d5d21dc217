import { expect, test } from "vitest";
import { expectRefusal, readAll, write } from "./files.js";

const jsonl = (lines, options?) => readAll(write("rows.jsonl", lines.join("\n")), options);

test("keeps JSON's types, whatever keys each row has", async () => {
  const first = { n: 0, s: " hi ", b: false, z: null, v: { indices: [3], values: [0.5] } };
  const { rows, labels, lines } = await jsonl([`\uFEFF${JSON.stringify({ class: 1, ...first })}\r`, " ", '{"m":2}']);
  expect([rows, labels, lines]).toEqual([
    [first, { m: 2 }],
    ["1", null],
    [1, 3],
  ]);
});

test("__proto__ and constructor are ordinary keys", async () => {
  const { rows } = await jsonl(['{"__proto__":"a","constructor":1,"class":"x"}']);
  expect(JSON.stringify(rows)).toBe('[{"__proto__":"a","constructor":1}]');
});

test("markers in a number column are missing", async () => {
  const { rows } = await jsonl(['"?"', "1", '"NA"', '""', '"2.5"'].map((x) => `{"x":${x},"class":"a"}`));
  expect(rows.map((row) => row.x)).toEqual([null, 1, null, null, 2.5]);
});

test("a quoted number is a string, with a warning, unless it is declared", async () => {
  const lines = ['{"x":"1.5","zip":90210,"class":"a"}'];
  expect(await jsonl(lines)).toMatchObject({ rows: [{ x: "1.5" }], warnings: [expect.stringContaining("quotes")] });
  const fields = { x: "number", zip: "category" };
  expect(await jsonl(lines, { fields })).toMatchObject({ rows: [{ x: 1.5, zip: "90210" }], warnings: [] });
});

test("ignores columns, nested ones too, and warns of those it never saw", async () => {
  const { rows, warnings } = await jsonl(['{"x":1,"y":"a","meta":{}}'], { ignore: ["meta", "idd"] });
  expect([rows, warnings]).toEqual([[{ x: 1 }], [expect.stringContaining('"idd"')]]);
});

test("gives dotted names and sets", async () => {
  const { rows } = await jsonl(['{"class":"a","user":{"plan":"pro"},"tags":["b",null,"a"],"items":[{"n":2}],"no":[]}']);
  expect(rows).toEqual([{ "user.plan": "pro", tags: ["a", "b"], "items.0.n": 2, no: null }]);
});

test("the label, the weight, kinds and ignored columns take dotted names", async () => {
  const user = { id: 7, zip: 90210, vector: Array(10_001).fill(1), device: { os: "x" } };
  const line = JSON.stringify({ review: { fraud: true, by: { name: "Ann" }, weight: 2, days: 3 }, user });
  const ignore = ["review", "user.id", "user.vector", "user.device"];
  const options = { label: "review.fraud", weight: "review.weight", ignore, fields: { "user.zip": "category" } };
  const { rows, labels, warnings } = await jsonl([line], options);
  expect([rows, labels, warnings]).toEqual([[{ "user.zip": "90210" }], ["true"], []]);
  await expectRefusal(jsonl([line], { label: "review.by", ignore }), /one string/, { line: 1, column: "review.by" });
});

test("a long integer stays exact as a category or label, in every format", async () => {
  const [id, next] = ["1234567890123456789", "-1234567890123456788"];
  const fields = { id: "category", "ids.1": "category", size: "category" };
  const line = `{"note":"7 \\" 8","id":${id},"n":-1.5e+3,"ids":[${id},${next}.0],"size":1e21,"class":${id}}`;
  expect(await jsonl([line], { fields })).toMatchObject({
    rows: [{ note: '7 " 8', id, n: -1500, "ids.0": id, "ids.1": next, size: "1e+21" }],
    labels: [id],
  });
  for (const file of [
    write("ids.csv", `id,class\n${id},a`),
    write("ids.arff", `@relation r\n@attribute id numeric\n@attribute class {a}\n@data\n${id},a`),
    write("sparse.arff", `@relation r\n@attribute id numeric\n@attribute class {a}\n@data\n{0 ${id},1 a}`),
  ]) {
    expect((await readAll(file, { fields })).rows).toMatchObject([{ id }]);
  }
});

test.each(["class", "outcome"])("finds the label %s when the first row lacks it", async (key) => {
  expect(await jsonl(['{"x":1}', `{"x":2,"${key}":"a"}`])).toMatchObject({ labelColumn: key, labels: [null, "a"] });
});

test("a label that turns up after another was taken is refused, unless it was asked for", async () => {
  const unlabelled = Array(10_000).fill('{"x":1,"y":2}');
  const lines = [...unlabelled, '{"x":1,"class":"a"}'];
  await expectRefusal(jsonl(lines), /"y" was taken/, { line: 10_001 });
  expect((await jsonl(lines, { label: "class" })).labels.at(-1)).toBe("a");
  await expectRefusal(jsonl(unlabelled, { label: "class" }), /no row has the label/);
});

test.each([
  ["broken JSON", '{"x":', /one JSON object a line/, undefined],
  ["an array", "[1,2]", /one JSON object a line/, undefined],
  ["a word in a number column", '{"x":"ten"}', /not a number/, "x"],
  ["both spellings of a name", '{"y":{"a":1},"y.a":2}', /given twice/, "y.a"],
  ["a set in a number column", '{"x":["a"]}', /array of strings is not a number/, "x"],
  ["too long an array", JSON.stringify({ y: Array(10_001).fill(1) }), /the limit is 10000/, "y"],
  ["a word in a sparse vector", '{"y":{"indices":[1],"values":["a"]}}', /must be numbers/, "y"],
  ["a sparse vector with no key", '{"indices":[1],"values":[2],"class":"a"}', /key of its own/, undefined],
  ["a nested label", '{"class":{"name":"a"}}', /one string/, "class"],
  ["several labels", '{"class":["a"]}', /one string/, "class"],
])("refuses %s", (_, bad, cause, column) =>
  expectRefusal(jsonl(['{"x":1,"class":"a"}', bad]), cause, { line: 2, column }),
);

test("Python's NaN and Infinity are missing, outside strings, and infinity draws one warning", async () => {
  const { rows, labels, warnings } = await jsonl([
    '{"x": NaN, "s": "NaN \\" Infinity", "tags": ["a", NaN], "class": NaN}',
    '{"x": -Infinity, "y": {"z": Infinity}, "v": {"indices": [1, 2], "values": [NaN, 1e999]}, "class": "a"}',
  ]);
  expect(rows).toEqual([
    { x: null, s: 'NaN " Infinity', tags: ["a"] },
    { x: null, "y.z": null, v: { indices: [1, 2], values: [Number.NaN, Number.NaN] } },
  ]);
  expect([labels, warnings]).toEqual([
    [null, "a"],
    [expect.stringMatching(/line 2, column "x": "Infinity" .* missing/)],
  ]);
  await expectRefusal(jsonl(['{"x": 1Infinity}']), /one JSON object a line/);
});

test("a column that starts with a long integer holds exact ids; a later one draws a warning", async () => {
  const id = "1234567890123456789";
  const cells = [
    ["null", "1", "1e19"],
    [id, id, "2"],
    ["7", id, "3"],
  ];
  const header = "@attribute id numeric\n@attribute n numeric\n@attribute x real\n@attribute class {a}\n@data\n";
  for (const { rows, warnings } of [
    await jsonl(cells.map(([id, n, x]) => `{"id":${id},"n":${n},"x":${x},"class":"a"}`)),
    await readAll(write("ids.arff", header + cells.map((row) => `${row},a\n`).join(""))),
  ]) {
    expect(rows).toEqual([
      { id: null, n: 1, x: 1e19 },
      { id, n: Number(id), x: 2 },
      { id: "7", n: Number(id), x: 3 },
    ]);
    expect(warnings).toEqual([expect.stringContaining('--field "n=category"')]);
  }
});
