import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EventClassifier } from "../../src/events/index.js";
import { openGuide } from "./guide.js";

test("the payments guide's commands and code run as written, on a shorter log", () => {
  const { cwd, take, takeAll, shell, node } = openGuide("docs/guides/score-payments.md");
  const report = shell(
    takeAll("sh")
      .join("")
      .replace(/--rows \d+/, "--rows 8000"),
  );
  expect(readFileSync(join(cwd, "payments.csv"), "utf8").startsWith(take("csv"))).toBe(true);
  for (const column of ["avg prec", "daily prec", "daily recall"]) expect(report).toContain(column);

  const printed = node(takeAll("js").join(""));
  expect(printed).toMatch(/^(fraud|fine) \d\S*\nlearned\ncorrected\n/);
  expect(printed).toMatch(/^(card|merchant|device)\b/m);
  const restarted = EventClassifier.load(readFileSync(join(cwd, "fraud.model")));
  expect(restarted.options.decision).toEqual({ flagShare: 0.01 });
  expect(restarted.label("order-2", "fraud")).toBe("duplicate");
});
