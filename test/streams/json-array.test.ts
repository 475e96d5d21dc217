import { expect, test } from "vitest";
import { parseRows } from "../../src/streams/parse-rows.js";
import { expectRefusal, readAll, write } from "./files.js";

const json = (text, options?) => readAll(write("rows.json", text), options);
const rows = [
  { s: '}" ]\\', "user.n": 1 },
  { s: "{[", "user.n": 2 },
];
const records = rows.map((row) => ({ s: row.s, user: { n: row["user.n"] }, class: "a" }));
const pretty = JSON.stringify(records, null, 2);

test.each([
  ["an array on one line", JSON.stringify(records), [1, 1]],
  ["a pretty array", `\uFEFF\n${pretty}\n`, [3, 10]],
  ["JSON Lines", records.map((record) => JSON.stringify(record)).join("\n"), [1, 2]],
  ["pretty objects", records.map((record) => JSON.stringify(record, null, 2)).join("\n"), [1, 8]],
])("reads %s", async (_, text, lines) => {
  for (const format of [undefined, "jsonl"]) {
    expect(await json(text, { format })).toMatchObject({ rows, labels: ["a", "a"], lines, warnings: [] });
  }
});

const piece = (text) => ({ bytes: Buffer.from(text), bytesRead: 0, totalBytes: undefined });

test.each(["\n", "\r\n", "\r"])("an array may be cut anywhere, with lines that end in %j", async (end) => {
  async function* characters() {
    for (const text of pretty.replaceAll("\n", end)) yield piece(text);
  }
  const found = [];
  for await (const batch of await parseRows({ stream: characters }, "rows.json", {}))
    found.push([batch.rows[0], batch.lines[0]]);
  expect(found).toEqual([
    [rows[0], 2],
    [rows[1], 9],
  ]);
});

test("an endless line is streamed, and closed when the loop ends", async () => {
  let isClosed = false;
  async function* endless() {
    const record = `{"s":"${"x".repeat(50_000)}","class":"a"},`;
    try {
      for (let text = "["; ; text = record) yield piece(text);
    } finally {
      isClosed = true;
    }
  }
  let count = 0;
  for await (const _ of await parseRows({ stream: endless }, "rows.json", {})) if (++count === 400) break;
  expect([count, isClosed]).toEqual([400, true]);
});

test("one record is a row, and --format jsonl vouches for one that looks like a table", async () => {
  expect((await json('{"x":1,"class":"a"}')).rows).toEqual([{ x: 1 }]);
  const order = '{"items":[{"n":1}],"class":"a"}';
  expect((await json(`[${order}]`)).rows).toEqual([{ "items.0.n": 1 }]);
  expect((await json(order, { format: "jsonl" })).rows).toEqual([{ "items.0.n": 1 }]);
});

test.each([
  ['{"x":{"0":1,"1":2},"class":{"0":"a","1":"b"}}', /by column.*orient="records"/, 1],
  ['{"columns":["x","class"],"data":[[1,"a"]]}', /orient="records"/, 1],
  [`{\n"count": 2,\n"result": {"data": ${pretty}}}`, /records under "result.data"/, 1],
  ['[[1,"a"]]', /expected a record/, 1],
  ['[{"class":"a"}\n{"class":"b"}]', /expected "," or "]"/, 2],
  ['[{"class":"a"},\n{"class":}]', /not valid JSON/, 2],
  ['[{"class":"a"},\n{"class":"b', /never closed/, 2],
  ['[{"class":"a"},\n', /cut short/, 2],
])("refuses %j", (text, cause, line) => expectRefusal(json(text), cause, { line }));
