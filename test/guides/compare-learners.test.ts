import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openGuide } from "./guide.js";

/** The lines of a table, as cells. Lines of prose have no run of spaces, and are left out. */
const cellsOf = (text) =>
  text
    .split("\n")
    .map((line) => line.split(/ {2,}/))
    .filter((cells) => cells.length > 1);

/** The guide shows only some columns of each table. */
function expectColumns(printed, shown) {
  const [columns, ...rows] = cellsOf(printed);
  const [shownColumns, ...shownRows] = cellsOf(shown);
  const learners = rows.filter(([name]) => name !== columns[0]);
  expect(learners.map((cells) => shownColumns.map((name) => cells[columns.indexOf(name)]))).toEqual(shownRows);
}

test("the guide to comparing learners runs as written, and prints what it shows", () => {
  const { cwd, take, takeAll, shell, node } = openGuide("docs/guides/compare-learners.md");
  shell(take("sh"));
  for (const commands of takeAll("sh")) expectColumns(shell(commands), take("text"));

  const report = readFileSync(join(cwd, "report.html"), "utf8");
  for (const heading of ["Over time", "Precision by recall", "Calibration"]) expect(report).toContain(`>${heading}<`);

  expect(node(take("js"))).toBe(take("text"));
});
