import { describe, expect, test } from "vitest";
import { EventClassifier } from "../../src/events/index.js";
import { EVENT_LIMITS } from "../../src/events/limits.js";
import { RowError } from "../../src/index.js";
import { create, isSame, load, START } from "./models.js";

const names = (count) => Array.from({ length: count }, (_, index) => `f${index}`);
const good = { at: START, card: "c1", device: { id: 4 }, amount: 5 };
const open = (options = {}) => create({ time: "at", entities: ["card", "device.id"], learner: "linear", ...options });

/** Returns what the call throws, having checked that it left the model as it was. */
function refusalOf(call) {
  const model = open();
  model.scoreMany([good, good, good], { ids: ["a", "b", "c"] });
  model.label("c", "fine");
  const before = model.save();
  try {
    call(model);
  } catch (error) {
    expect(isSame(model.save(), before), "the model is unchanged").toBe(true);
    return error;
  }
  return expect.unreachable("it was not refused");
}

describe("a refusal names its row and field, and changes nothing", () => {
  test.each([
    ["a missing time", { at: undefined }, "at", /is missing/],
    ["an empty time", { at: "" }, "at", /is missing/],
    ["an unreadable time", { at: "soon" }, "at", /"soon"/],
    ["an invalid Date", { at: new Date(Number.NaN) }, "at", /invalid date/],
    ["a day like a month", { at: "03/04/2026" }, "at", /dateOrder/],
    ["an entity that has lost digits", { card: 2 ** 62 }, "card", /as a string or a bigint/],
    ["an object for an entity", { card: { number: 1 } }, "card", /is an entity/],
    ["a list for an entity", { card: ["c1", "c2"] }, "card", /is an entity/],
    ["an infinite number", { amount: Number.POSITIVE_INFINITY }, "amount", /finite/],
    ["a function", { amount: () => 1 }, "amount", /function/],
    ["a name like a derived feature's", { "\u00000001": 1 }, "\u00000001", /null character/],
  ])("%s", (_, change, field, reason) => {
    const bad = { ...good, ...change };
    const fresh = { ...good, at: START + 60, card: "c2", tip: 1 };
    const error = refusalOf((model) => model.scoreMany([fresh, bad], { ids: ["x", "y"] }));
    expect(error).toBeInstanceOf(RowError);
    expect(error).toMatchObject({ row: 1, field, message: expect.stringMatching(reason) });
    expect(error.message).toContain(`row 1: field ${JSON.stringify(field)}`);
    for (const call of ["score", "predict", "explain"]) {
      expect(refusalOf((model) => model[call](bad))).toMatchObject({ row: 0, field });
    }
  });

  test("far into a long batch", () => {
    const events = [...Array(600).fill(good), { ...good, amount: Number.POSITIVE_INFINITY }];
    expect(refusalOf((model) => model.scoreMany(events))).toMatchObject({ row: 600, field: "amount" });
  });

  test.each([
    ["scoreMany", [[good, null]], /^row 1: /],
    ["scoreMany", [good], /events must be an array/],
    ["scoreMany", [[good], { ids: ["x", "y"] }], /1 events but 2 ids/],
    ["scoreMany", [[good, good], { ids: ["x", ""] }], /^row 1: the id has 0 characters/],
    ["score", [good, { id: 2 ** 62 }], /as a string or a bigint/],
    ["score", [good, { id: "x".repeat(EVENT_LIMITS.idLength + 1) }], /from 1 to 256/],
    ["score", [good, { ids: ["x"] }], /"ids"/],
    ["score", [good, "x"], /object/],
    ["label", [undefined, "fine"], /the id must be/],
    ["label", ["a", "new", { weight: 0 }], /the weight must be/],
    ["labelMany", [["a", "b"], ["new"]], /2 ids but 1 labels/],
    ["labelMany", ["ab", ["x", "y"]], /ids must be an array/],
    ["labelMany", [names(2), ["new", null]], /^row 1: the label must be/],
    ["advance", ["soon"], /^the time is "soon"/],
    ["advance", [], /^the time is missing/],
  ])("%s, case %#", (call, given, message) => {
    const error = refusalOf((model) => model[call](...given));
    expect(error).toBeInstanceOf(TypeError);
    expect(error.message).toMatch(message);
  });
});

test.each([
  ["2026-01-31T00:00:00Z"],
  ["2026-01-31T02:00:00+02:00"],
  ["2026-01-31 00:00:00"],
  [1_769_817_600],
  ["1769817600000"],
  [1_769_817_600_000n],
  ["2026/01/31"],
  ["31 Jan 2026"],
  [new Date("2026-01-31")],
])("the time %o is read, by score and by advance", (at) => {
  const [scored, advanced] = [open({ time: "meta.at" }), open()];
  scored.score({ meta: { at } });
  advanced.advance(at);
  for (const model of [scored, advanced]) expect(model.status().time).toBe(Date.UTC(2026, 0, 31));
});

test("dateOrder settles a day like a month, and is saved", () => {
  const model = load(open({ dateOrder: "dmy" }).save());
  model.score({ at: "03/04/2026" });
  expect(model.status().time).toBe(Date.UTC(2026, 3, 3));
});

test("a missing entity has no history, and is no error", () => {
  const model = open();
  const missing = [{}, { card: null }, { card: "" }, { card: Number.NaN }, { device: null }, { device: {} }];
  const events = missing.map((fields) => ({ at: START, ...fields }));
  model.scoreMany(events, { ids: names(6) });
  expect(model.label("f0", "fraud")).toBe("learned");
  expect(model.status()).toMatchObject({ scored: 6, entities: 0 });
});

test("ids of 19 digits stay exact, as strings and as bigints", () => {
  const model = open();
  const ids = [9_007_199_254_740_993_001n, 9_007_199_254_740_993_002n];
  for (const id of ids) model.score({ at: START, card: id }, { id });
  for (const id of ids) model.score({ at: START, card: String(id) });
  expect(model.status()).toMatchObject({ entities: 2, waiting: 2 });
  const given = [String(ids[0]), ids[0], ids[1], ids[1] + 1n];
  expect(load(model.save()).labelMany(given, [1, 1, 1, 1])).toEqual(["learned", "duplicate", "learned", "unknown"]);
});

test("one id in two fields is two entities", () => {
  const model = open();
  model.score({ at: START, card: 4, device: { id: 4 } });
  model.score({ at: START, card: "4", "device.id": "4" });
  expect(model.status().entities).toBe(2);
});

test("an event is left as it was given, and changing it afterwards changes nothing", () => {
  const [model, other] = [open(), open()];
  const events = [
    { ...good, note: "first" },
    { ...good, tags: ["a"], clicks: { indices: [1], values: [2] } },
  ];
  const copies = structuredClone(events);
  model.scoreMany(events, { ids: [0, 1] });
  expect(events).toEqual(copies);
  other.scoreMany(copies, { ids: [0, 1] });
  events[1].tags.push("b");
  events[1].clicks.values[0] = 9;
  for (const each of [model, other]) each.labelMany([0, 1], ["fine", "fraud"]);
  expect(isSame(model.save(), other.save())).toBe(true);
});

test("an entity's history takes no more room for having half of all events", () => {
  const model = open();
  const events = names(100).map((card, row) => ({ ...good, card: row % 2 ? card : "busy" }));
  model.scoreMany(events);
  const { historyBytes } = model.status();
  for (let round = 0; round < 10; round++) model.scoreMany(events);
  expect(model.status()).toMatchObject({ historyBytes, entities: 52 });
});

test.each([
  [{ time: "" }, /"time" must be a field's name/],
  [{ dateOrder: "dym" }, /"dateOrder"/],
  [{ entities: "card" }, /"entities" must be a list/],
  [{ entities: ["card", "card"] }, /each field once/],
  [{ time: "at", entities: ["at"] }, /which is the time/],
  [{ entities: names(EVENT_LIMITS.entityFields + 1) }, /the limit is 12/],
  [{ maxEntities: EVENT_LIMITS.entityFields - 1 }, /"maxEntities"/],
  [{ maxEntities: EVENT_LIMITS.entities + 1 }, /"maxEntities"/],
  [{ feedback: 7 }, /"feedback" must be an object/],
  [{ feedback: { maxAge: 7 } }, /"maxAge"/],
  [{ feedback: { maxRows: 0 } }, /"maxRows"/],
  [{ feedback: { maxRows: EVENT_LIMITS.waitingEvents + 1 } }, /"maxRows"/],
  [{ feedback: { maxAgeSeconds: Number.POSITIVE_INFINITY } }, /"maxAgeSeconds"/],
  [{ feedback: { correctionSeconds: -1 } }, /"correctionSeconds"/],
  [{ feedback: { defaultLabel: {} } }, /"defaultLabel"/],
  [{ feedback: { defaultLabel: "ok" }, classes: ["fine", "fraud"] }, /"defaultLabel" "ok" is not among/],
  [{ entity: "card" }, /"entity"/],
  [{ entities: ["card"], chunkSize: 0 }, /"chunkSize"/],
  [{ onDrift: 1 }, /"onDrift"/],
  [null, /object/],
])("the options %j are refused", (options, message) => {
  expect(() => new EventClassifier(options)).toThrow(message);
});

test("a model at every limit scores, learns and loads", () => {
  const { entityFields, entities, waitingEvents, idLength, comparedNumbers, countedClasses } = EVENT_LIMITS;
  const fields = names(entityFields);
  const model = open({ entities: fields, maxEntities: entities, feedback: { maxRows: waitingEvents }, chunkSize: 10 });
  const eventOf = (row) => ({
    at: START + row,
    ...Object.fromEntries(fields.map((name) => [name, row % 3])),
    numbers: Array(comparedNumbers + 2).fill(row),
  });
  for (let row = 0; row < 20; row++) {
    const id = String(row).padEnd(idLength, "語");
    model.score(eventOf(row), { id });
    model.label(id, row % (countedClasses + 2));
  }
  const loaded = load(model.save());
  expect(loaded.label("5".padEnd(idLength, "語"), 4)).toBe(model.label("5".padEnd(idLength, "語"), 4));
  expect(loaded.predict(eventOf(20))).toEqual(model.predict(eventOf(20)));
  expect(loaded.status().classes).toHaveLength(countedClasses + 2);
  const compared = Object.keys(loaded.status().fields).flatMap((name) => name.match(/^f0: .*(numbers\.\d)/)?.[1] ?? []);
  expect(new Set(compared).size).toBe(comparedNumbers);
});
