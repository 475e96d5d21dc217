import { expect, onTestFinished, test } from "vitest";
import { History } from "../../src/events/history/history.js";
import { resolveSettings } from "../../src/events/options.js";
import { Random } from "../../src/math/random.js";
import { Arena } from "../../src/wasm/heap.js";
import { HistoryTwin } from "./history-twin.js";
import { DAY, HOUR, MINUTE } from "./models.js";

const NUMBERS = ["amount", "balance"];

/** Gives each command to the kernel and to its twin. */
class Both {
  codes = [];
  wanted = [];
  numberCount = 0;

  constructor(fields, maxEntities, positive) {
    const arena = new Arena();
    onTestFinished(() => arena.free());
    const settings = resolveSettings({ entities: ["card", "shop", "device"].slice(0, fields), maxEntities });
    this.twin = new HistoryTwin(maxEntities);
    this.kernel = new History(arena, settings, positive, 0, (codes, rows) => {
      this.codes.push(...codes.subarray(0, rows * this.kernel.features.length));
    });
  }

  get roles() {
    const { names, reference, earliness } = this.kernel.roles;
    return { classCount: names.length, numberCount: this.numberCount, reference, early: earliness };
  }

  addNumber() {
    this.kernel.compare(NUMBERS.slice(0, ++this.numberCount));
  }

  read(event, time) {
    this.kernel.read(forKernel(event), time);
    const readings = this.twin.read(event, time, this.roles);
    for (const { name, reading, coding } of this.kernel.features) {
      const code = coding.scale * Math.log(readings[reading]) + coding.offset;
      this.wanted.push({ name, time, code: Math.max(0, Math.min(255, code)) });
    }
  }

  join(event, time) {
    this.kernel.join(forKernel(event), time);
    this.twin.join(event, time);
  }

  label({ keys }, name, time, delay, old) {
    const label = this.kernel.label(keys, name, time, delay, old);
    this.twin.label(keys, label, time, old, this.roles);
    return { name, label, time };
  }

  compare() {
    this.kernel.run();
    expect(this.codes.length).toBe(this.wanted.length);
    expect(this.kernel.entityCount).toBe(this.twin.entities.size);
    return this.wanted.map((wanted, at) => ({ ...wanted, got: this.codes[at] }));
  }
}

const forKernel = ({ keys, values }) => ({
  keys,
  fields: Object.fromEntries(NUMBERS.map((name, at) => [name, values[at]])),
});
const isMiss = ({ code, got }) => !(Math.abs(code - got) <= 1);

/** `pools` has the number of entities in each field. */
function play({ pools, maxEntities = 1_000, classes = ["fine", "fraud"], positive, lateBy = 0, steps = 200 }) {
  const random = new Random(1);
  const below = (limit) => Math.floor(random.fraction() * limit);
  const both = new Both(pools.length, maxEntities, positive);
  const past = [];
  for (let step = 0, now = 0; step < steps; step++) {
    // Whole seconds, within the half year in which an f32 holds them exactly.
    now += 1 + below([10, MINUTE, HOUR, (400 * DAY) / steps][below(4)]);
    if (step === 5 || step === 60) both.addNumber();
    const earlier = past[past.length - 1 - below(20)];
    if (earlier !== undefined && below(5) < 2) {
      const name = classes[below(2) * below(classes.length)];
      const delay = (now - earlier.time) * (name === classes[0] ? 2 : 1);
      if (earlier.given?.name !== name) earlier.given = both.label(earlier, name, now, delay, earlier.given);
      continue;
    }
    const keys = pools.map((pool, field) => (below(10) === 0 ? 0 : 10_000 * (field + 1) + below(pool)));
    const values = [2 ** (12 * random.fraction()), 300 * random.fraction() - 100]
      .slice(0, both.numberCount)
      .map((value) => (below(6) === 0 ? undefined : value));
    const event = { keys, values, time: now - below(2) * below(lateBy) };
    if (below(steps) < 80) both.read(event, event.time);
    both.join(event, event.time);
    past.push(event);
  }
  return both.compare();
}

// The pairs are few enough here that the kernel forgets none.
test.each([
  ["one field", { pools: [5], positive: "fraud" }],
  ["three fields and their pairs", { pools: [4, 3, 2], positive: "fraud" }],
  ["events out of order", { pools: [4, 3], lateBy: 2 * DAY }],
  ["more classes than have counters", { pools: [3, 2], classes: ["a", "b", "c", "d", "e", "f"] }],
  ["a full table, which forgets the longest unseen", { pools: [14, 2], maxEntities: 12 }],
  ["a table that grows by pages and then fills", { pools: [700], maxEntities: 400, steps: 1_500 }],
])("the kernel's codes are within one of its twin's, with %s", (_, shape) => {
  const codes = play(shape);
  expect(new Set(codes.map(({ got }) => got)).size).toBeGreaterThan(50);
  expect(codes.filter(isMiss).slice(0, 3)).toEqual([]);
});

test("as the pairs' table grows it keeps nearly all of them, and makes none up", () => {
  const both = new Both(2, 10_000);
  const eventOf = (card, shop) => ({ keys: [1 + card, 10_000 + shop], values: [] });
  for (let card = 0; card < 600; card++) both.join(eventOf(card, card % 50), card);
  for (let card = 0; card < 600; card += 6)
    for (const shop of [card, card + 1]) both.read(eventOf(card, shop % 50), 600);
  const counts = both.compare().filter(({ name }) => name === "card with shop: events");
  expect(counts).toHaveLength(200);
  expect(counts.filter(isMiss).length).toBeLessThan(10);
  expect(counts.filter(({ code, got }) => got > code + 1)).toEqual([]);
});
