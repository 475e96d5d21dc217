import { expect, test } from "vitest";
import { LABEL_PATTERNS, runPattern, stepsOf } from "../../bench/events/label-patterns.js";
import { loadLog, readEntries } from "../../bench/events/logs.js";
import { averagePrecision } from "../../bench/events/measures.js";
import { runOurs } from "../../bench/events/ours.js";
import { repeated, withBusyEntity } from "../../bench/events/variants.js";

const log = await loadLog({ ...readEntries(undefined)[0], delay: "1d" }, 2_500);
const rows = [...log.labels.keys()];

test.each(LABEL_PATTERNS)("$name: a label comes just before the first event at or after its time", (pattern) => {
  const steps = [...stepsOf(log, pattern)];
  expect(steps.flatMap(({ start, end }) => rows.slice(start, end))).toEqual(rows);
  const expected = rows
    .filter((row) => pattern.expireAfter === undefined || log.labels[row] === "fraud")
    .map((row) => [row, log.times.findIndex((time) => time >= log.times[row] + pattern.labelAfter * log.delay)])
    .filter(([, before]) => before >= 0);
  expect(expected.length).toBeGreaterThan(0);
  expect(steps.flatMap(({ labelled, start }) => labelled.map((row) => [row, start]))).toEqual(expected);
});

test("the replay port and the public calls give the same scores under one delay", () => {
  const { scores } = runOurs(log, 1);
  expect(new Set(scores).size).toBeGreaterThan(100);
  expect(runPattern(log, LABEL_PATTERNS[0], 1).scores).toEqual(scores);
});

test("average precision leaves out the first 40% of rows", () => {
  const scores = Float64Array.from(log.labels, (label, row) => Number((label === "fraud") === row >= 1_000));
  expect(averagePrecision(log, scores)).toBe(1);
});

test("a repeat comes later with new entities, and a busy entity has its share", () => {
  const again = repeated(log, 1);
  const cards = new Set(log.events.map(({ card }) => card));
  expect(again.times[0]).toBe(log.times.at(-1));
  expect(again.events.some(({ card }) => cards.has(card))).toBe(false);
  expect(again.events.map(({ device }) => device === null)).toEqual(log.events.map(({ device }) => device === null));
  const busy = withBusyEntity(log, 0.5).events.filter(({ card }) => card === "e0");
  expect(busy.length / rows.length).toBeCloseTo(0.5, 1);
});
