import { expect, test } from "vitest";
import { expectRefusal, readAll, write } from "./files.js";

const fasttext = (lines, options?) =>
  readAll(write("rows.txt", lines.join("\r\n")), { format: "fasttext", ...options });

test("takes the label from anywhere in the line", async () => {
  const lines = ["__label__spam\u00a0win a prize", "", "see you\t__label__ham", "a __label__ham b __label__ham"];
  const { rows, ...rest } = await fasttext([...lines, "no__label__here", "__label__spam"]);
  expect(rows.map(({ text }) => text)).toEqual(["win a prize", "see you", "a b", "no__label__here", null]);
  expect(rest).toMatchObject({ labels: ["spam", "ham", "ham", null, "spam"], lines: [1, 3, 4, 5, 6], warnings: [] });
});

test("several labels are refused, unless one is picked or none is needed", async () => {
  const lines = ["__label__tea hot", "__label__tea __label__ice cold", "plain"];
  await expectRefusal(fasttext(lines), /"tea", "ice".*--label "__label__tea"/, { line: 2 });
  expect((await fasttext(lines, { label: "__label__ice" })).labels).toEqual(["not ice", "ice", null]);
  expect((await fasttext(lines, { label: false })).labels).toEqual(["tea", null, null]);
  expect((await fasttext(lines, { label: "__label__ic" })).warnings).toEqual([expect.stringContaining("no line has")]);
  await expectRefusal(fasttext(lines, { label: "ice" }), /starts with __label__/);
});
