import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

const LINE =
  /(\d+) payments, caught (\d+) of (\d+) frauds, (\d+) false alarms; (\d+) learned, (\d+) corrected, (\d+) waiting/g;

test("catches fraud from chargebacks alone, within its share of reviews, and accounts for every payment", () => {
  const printed = execFileSync(process.execPath, ["examples/fraud-late-labels.js"], { encoding: "utf8" });
  const weeks = [...printed.matchAll(LINE)].map((match) => {
    const [payments, caught, frauds, falseAlarms, learned, corrected, waiting] = match.slice(1).map(Number);
    return { payments, caught, frauds, falseAlarms, learned, corrected, waiting };
  });
  const total = (figure: keyof (typeof weeks)[number], from: number) =>
    weeks.slice(from).reduce((sum, week) => sum + week[figure], 0);

  expect(weeks).toHaveLength(6);
  expect(total("caught", 3) / total("frauds", 3)).toBeGreaterThan(0.4);
  expect((total("caught", 3) + total("falseAlarms", 3)) / total("payments", 3)).toBeCloseTo(0.01, 2);
  expect(weeks[5].corrected).toBeGreaterThan(0);
  expect(weeks[5].learned + weeks[5].waiting).toBe(total("payments", 0));
});
