import { expect, test } from "vitest";
import { MemoryQueue } from "../../src/events/ledger/memory-queue.js";
import { Random } from "../../src/math/random.js";
import { isSame } from "./models.js";

const PREFIXES = ["", "é", "注文", "\ud800", "x".repeat(250)];
const matches = (record, wanted) => (wanted === undefined ? record === undefined : isSame(record, wanted));

test.each([
  ["few ids and records longer than a page", 20, [0, 10, 30_000, 70_000], 1_000],
  ["many ids and short records", 600, [0, 1, 60, 400], 8_000],
])("it does what a Map does, with %s", (_, idCount, lengths, steps) => {
  const random = new Random(1);
  const below = (limit) => Math.floor(random.fraction() * limit);
  const [queue, map] = [new MemoryQueue(), new Map()];
  const taken = [];
  for (let step = 0; step < steps; step++) {
    const isOldest = map.size > 0 && below(20) === 0;
    const id = isOldest ? map.keys().next().value : PREFIXES[below(PREFIXES.length)] + below(idCount);
    const agrees = matches(queue.get(id), map.get(id)) && queue.oldestId() === map.keys().next().value;
    if (!agrees || queue.size !== map.size) expect.unreachable(`they differ at step ${step}`);
    if (map.has(id) || below(10) === 0) {
      taken.push([queue.take(id), map.get(id)]);
      map.delete(id);
      continue;
    }
    const record = new Uint8Array(lengths[below(lengths.length)]).fill(step);
    queue.add(id, record);
    map.set(id, record.slice());
    record.fill(0);
  }
  const entries = [...queue.entries()];
  expect(entries.map(([id]) => id)).toEqual([...map.keys()]);
  expect(entries.every(([id, record]) => isSame(record, map.get(id)))).toBe(true);
  // Compared only now, since a record that it has given must never change.
  expect(taken.every(([record, wanted]) => matches(record, wanted))).toBe(true);
});

test("one old entry does not keep the space of those that came and went behind it", () => {
  const queue = new MemoryQueue();
  const record = new Uint8Array(1_000);
  queue.add("old", record);
  for (let id = 0; id < 5_000; id++) {
    queue.add(String(id), record);
    queue.take(String(id));
  }
  expect(queue.oldestId()).toBe("old");
  expect(queue.bytes).toBeLessThan(200_000);
});
