import { expect, test } from "vitest";
import { ReplayWarnings } from "../../src/cli/terminal/replay-warnings.js";
import { EventClassifier } from "../../src/events/index.js";

const NOW = 1_767_225_600;
const secondsOf = (time: (row: number) => number) => Array.from({ length: 100 }, (_, row) => time(row));

function warningsFor(seconds: readonly number[], model = new EventClassifier({ learner: "linear", time: "at" })) {
  const warnings = new ReplayWarnings(model);
  for (const time of seconds) warnings.add(1000 * time);
  return warnings.list().join("\n");
}

test.each([
  ["a little out of order", secondsOf((row) => NOW + 60 * row - (row % 2) * 900)],
  ["with one time in 2099", secondsOf((row) => (row === 3 ? 4_070_908_800 : NOW + 60 * row))],
  ["that counts seconds from its start", secondsOf((row) => 600 * row)],
])("a log %s draws no warning", (_, seconds) => expect(warningsFor(seconds)).toBe(""));

test.each([
  ["oldest first", secondsOf((row) => NOW + 7200 * ((row * 37) % 100))],
  ["day numbers", secondsOf((row) => 46_023 + row / 8)],
  ["--date-order ymd", secondsOf((row) => 20_260_101 + (row >> 2))],
])("a warning says %j where that is the cure", (cure, seconds) => expect(warningsFor(seconds)).toContain(cure));

test("a file that is older than the model's clock is out of order", () => {
  const model = new EventClassifier({ learner: "linear", time: "at" });
  model.advance(NOW + 86_400);
  expect(warningsFor([NOW, NOW + 1], model)).toContain("2 of 2 rows");
});

test("events that are dropped during the replay are counted, by the limit that dropped them", () => {
  const model = new EventClassifier({ learner: "linear", time: "at", feedback: { maxRows: 2, maxAgeSeconds: 10 } });
  const warnings = new ReplayWarnings(model);
  for (const id of [1, 2, 3, 4, 5]) model.score({ at: NOW }, { id });
  model.advance(NOW + 60);
  expect(warnings.list()).toEqual([
    "2 events were dropped before their labels came; raise feedback.maxAgeSeconds",
    "3 events were dropped before their labels came; raise feedback.maxRows",
  ]);
});
