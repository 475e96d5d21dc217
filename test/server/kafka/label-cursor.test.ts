import { expect, test } from "vitest";
import { NO_PROGRESS, positionOf } from "../../../src/server/kafka/formats/snapshots.js";
import { LabelCursor } from "../../../src/server/kafka/training/label-cursor.js";
import { topicsOf } from "./stored.js";

/** A trainer that has learned messages of the times `learned`, and finds those of the times `found` from `start` on. */
async function resumed(learned, found, start = 0) {
  const messagesOf = (times) => times.map((time, offset) => ({ offset, time }));
  const end = found.length;
  const reader = {
    edge: async (_topic, _partition, which) => (which === "start" ? start : end),
    fetch: async (_topic, _partition, at) => ({ messages: messagesOf(found).slice(at, at + 1), next: at + 1, end }),
  };
  const errors = [];
  const context = { topics: topicsOf(400), log: (level, text) => errors.push(`${level}: ${text}`) };
  const cursor = new LabelCursor(NO_PROGRESS, 0, reader, context);
  for (const message of messagesOf(learned)) cursor.pass(message);
  const isMended = await cursor.mend();
  expect(await cursor.mend(), "a gap is counted once").toBe(false);
  return { ...cursor.progress, isMended, errors };
}

test.for([
  ["recreated, and still empty", [], 0],
  ["recreated, and written to", [40, 50], 0],
  ["recreated, and longer than before", [40, 50, 60, 70], 0],
  ["restored", [10, 30], 2],
  ["restored, and longer than before", [10, 30, 40, 25], 2],
])("a labels topic that was %s is learned from its first new message", async ([, found, offset]) => {
  const after = await resumed([10, 30, 20], found);
  expect(after).toMatchObject({ offset, gaps: 1, isMended: true });
  expect(after.errors).toEqual([expect.stringMatching(/^error: labels .* restored or recreated/)]);
  expect(positionOf(after)).toBeGreaterThan(3);
});

test("a message from the future hides no new ones", async () => {
  expect((await resumed([10, 2 * Date.now()], [Date.now() + 60_000])).offset).toBe(0);
});

test("retention is a gap only where it took messages that were not learned", async () => {
  const found = [10, 20, 30, 40];
  for (const start of [0, 2]) {
    expect(await resumed([10, 20], found, start)).toMatchObject({ offset: 2, base: 0, gaps: 0, errors: [] });
  }
  const errors = ["error: messages were deleted from labels before they were learned"];
  expect(await resumed([10, 20], found, 3)).toMatchObject({ offset: 3, base: 0, gaps: 1, errors });
});
