import { expect, test } from "vitest";
import { expectRefusal, readAll, write } from "./files.js";

const keel = (roles, options?) => {
  const attributes = ["Kind{yes, no}", "x real [0.1, 0.9]", "y integer[1,5]", "z REAL[ 0 , 1 ]", "c {p, q}"];
  const header = attributes.map((attribute) => `@attribute ${attribute}\n`).join("");
  const text = `@relation r\n${header}${roles}\n@data\nyes, 0.5, 2, 1, p\nno, <null>, ?, 1, <null>\n`;
  return readAll(write("rows.dat", text), { format: "arff", ...options });
};

test.each([undefined, false])("reads ranges and <null>, and @outputs names the label (label: %s)", async (label) => {
  expect(await keel("@inputs x, y, z, c\n@outputs Kind", { label })).toMatchObject({
    rows: [
      { x: 0.5, y: 2, z: 1, c: "p" },
      { x: null, y: null, z: 1, c: null },
    ],
    labels: ["yes", "no"],
    warnings: [],
  });
});

test("what @inputs leaves out is left out, with a warning, unless the list is misspelt", async () => {
  const { rows, warnings } = await keel("@input x\n@output kind", { fields: { y: "number" } });
  expect([rows[0], warnings]).toEqual([{ x: 0.5, y: 2 }, [expect.stringContaining('leaves out "z", "c"')]]);
  expect(Object.keys((await keel("@inputs x, w\n@outputs Kind")).rows[0])).toEqual(["x", "y", "z", "c"]);
});

test("several outputs need --label", async () => {
  await expectRefusal(keel("@outputs Kind, c"), /several attributes.*--label/);
  expect((await keel("@outputs Kind, c", { label: "c" })).labels).toEqual(["p", null]);
});

test("a no-break space is part of the value that it is inside", async () => {
  const text = "@attribute city {New_York,Rome}\n@attribute_class_{a}\n@data\nNew_York,_a_\n".replaceAll("_", "\u00a0");
  expect(await readAll(write("rows.arff", text))).toMatchObject({ rows: [{ city: "New\u00a0York" }], labels: ["a"] });
});
