import { expect, test } from "vitest";
import { create, DAY, HOUR, isSame, load, MINUTE, START } from "./models.js";

const open = (maxAgeSeconds = DAY) =>
  create({ time: "at", entities: ["card"], learner: "linear", feedback: { maxAgeSeconds, defaultLabel: "fine" } });
const minutes = (count, from = START) => Array.from({ length: count }, (_, row) => from + row * MINUTE);

function scoreAt(model, times) {
  const first = model.status().scored;
  const events = times.map((at) => ({ at, card: "c1" }));
  model.scoreMany(events, { ids: times.map((_, row) => first + row) });
  return model.status();
}

test("events a little out of order are normal, and never turn the clock back", () => {
  const times = minutes(300).map((time, row) => time - (row % 3) * 20 * MINUTE);
  const status = scoreAt(open(), times);
  expect(status).toMatchObject({ time: 1000 * Math.max(...times), waiting: 300, expired: 0, warnings: [] });
});

const MISDATED = [new Date(0), "1970-01-01", "2099-12-31T00:00:00Z"];

test.each(MISDATED.flatMap((time) => [0, 1, 2, 50, 99].map((place) => [time, place])))(
  "an event dated %o at place %i expires nothing, and waits as the others do",
  (time, place) => {
    const model = open();
    const times = minutes(100);
    expect(scoreAt(model, times.toSpliced(place, 0, time))).toMatchObject({ time: 1000 * times[99], expired: 0 });
    expect(model.label(place, "fraud")).toBe("learned");
    model.advance(START + DAY + 2 * HOUR);
    expect(model.status()).toMatchObject({ waiting: 0, expired: 100 });
  },
);

test.each(MISDATED)("a first event dated %o costs no later event its wait, though advance comes next", (time) => {
  const model = open();
  scoreAt(model, [time]);
  model.advance(START);
  expect(scoreAt(model, minutes(50)).time).toBe(1000 * (START + 49 * MINUTE));
  expect(model.label(1, "fine")).toBe("learned");
});

test("a real pause is believed once enough events agree, and those events get their full wait", () => {
  const model = open();
  scoreAt(model, minutes(1_000));
  expect(scoreAt(model, [START + 20 * DAY]).expired).toBe(0);
  const later = minutes(20, START + 20 * DAY);
  expect(scoreAt(model, later)).toMatchObject({ time: 1000 * later[19], expired: 1_000, waiting: 21 });
});

test("advance to an earlier time does nothing, even while a pause is in doubt", () => {
  const model = open();
  scoreAt(model, [...minutes(1_000), ...minutes(5, START + 20 * DAY)]);
  const before = model.save();
  model.advance(START);
  expect(isSame(model.save(), before)).toBe(true);
});

test.each([
  ["two months old", START - 60 * DAY],
  ["dated 1970", 0],
])("a batch of events %s is no pause once the stream is back", (_, from) => {
  const first = open();
  const dates = minutes(20, from).map((time) => new Date(1000 * time));
  scoreAt(first, [...minutes(500), ...dates]);
  const [scored, advanced] = [load(first.save()), first];
  const later = minutes(20, START + 500 * MINUTE);
  scoreAt(scored, later);
  advanced.advance(later[19]);
  for (const model of [scored, advanced]) expect(model.status()).toMatchObject({ time: 1000 * later[19], expired: 0 });
});

test("a stream of a few events a month moves the clock", () => {
  const times = Array.from({ length: 300 }, (_, row) => START + row * 9 * DAY);
  expect(scoreAt(open(), times)).toMatchObject({ time: 1000 * times[299], waiting: 1 });
});

test("a log that is far from in order draws a warning", () => {
  const times = minutes(1_000).map((time, row) => time - (row > 100 && row % 4 === 0 ? 100 * DAY : 0));
  expect(scoreAt(open(), times).warnings).toContainEqual(expect.stringContaining("in the order of their times"));
});

test("an event that was doubted waits from its own time once advance has passed it", () => {
  const model = open();
  scoreAt(model, [...minutes(1_000), START + 20 * DAY]);
  model.advance(START + 20 * DAY + 23 * HOUR);
  expect(model.status()).toMatchObject({ waiting: 1, expired: 1_000 });
  model.advance(START + 21 * DAY + HOUR);
  expect(model.status()).toMatchObject({ waiting: 0, expired: 1_001 });
});

test.each([0, 3, 60])("a young clock comes back from an event at place %i that is 20 days ahead", (place) => {
  const times = minutes(200);
  const { time } = scoreAt(open(), times.toSpliced(place, 0, START + 20 * DAY));
  expect(time).toBe(1000 * times[199]);
});
