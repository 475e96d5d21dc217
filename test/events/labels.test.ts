import { describe, expect, test } from "vitest";
import { EventClassifier } from "../../src/events/index.js";
import { Classifier } from "../../src/index.js";
import { ALL_LEARNERS } from "../../src/learners/baselines/registry.js";
import { countsOf, create, DAY, HOUR, isSame, load, MINUTE, START } from "./models.js";

const range = (count) => Array.from({ length: count }, (_, index) => index);
const payment = (seconds, amount = 5) => ({ at: START + seconds, card: "c1", amount });

describe.each([
  ["without entities", []],
  ["with entities", ["card"]],
])("%s", (_, entities) => {
  const open = (feedback = {}, options = {}) =>
    create({ time: "at", learner: "linear", entities, feedback, ...options });
  const withEvents = (ids, feedback = {}, options = {}) => {
    const model = open(feedback, options);
    model.scoreMany(
      ids.map((_, row) => payment(row * MINUTE)),
      { ids },
    );
    return model;
  };

  test("labels come late and in any order; a repeat is a duplicate, and another label a correction", () => {
    const model = withEvents(["a", "b", "c"]);
    model.advance(START + 29 * DAY);
    const outcomes = model.labelMany(["c", "a", "c", "z", "a", "a"], ["fine", "fine", "fine", "odd", "fraud", "fraud"]);
    expect(outcomes).toEqual(["learned", "learned", "duplicate", "unknown", "corrected", "duplicate"]);
    expect(model.status()).toMatchObject({ scored: 3, waiting: 1, learned: 2, correctable: 2, corrected: 1 });
    expect(model.status().counts).toEqual({ fine: 1, fraud: 1 });
  });

  test("a duplicate or unknown label changes nothing", () => {
    const model = withEvents(["a"]);
    model.label("a", 1);
    const before = model.save();
    expect([model.label("a", "1", { weight: 9 }), model.label("z", "new")]).toEqual(["duplicate", "unknown"]);
    expect(isSame(model.save(), before)).toBe(true);
  });

  test("an event with no id does not wait", () => {
    expect(withEvents([null, "a", undefined]).status()).toMatchObject({ scored: 3, waiting: 1 });
  });

  test("an event is dropped at its age, and no sooner", () => {
    const model = withEvents(["a", "b"], { maxAgeSeconds: HOUR });
    model.advance(START + HOUR - 1);
    expect(model.status()).toMatchObject({ waiting: 2, expired: 0 });
    model.advance(START + HOUR);
    expect(model.status()).toMatchObject({ waiting: 1, expired: 1, learned: 0 });
    expect(model.labelMany(["a", "b"], ["fine", "fine"])).toEqual(["unknown", "learned"]);
  });

  test("a later event expires it too, with the default label", () => {
    const model = withEvents(["a"], { maxAgeSeconds: HOUR, defaultLabel: "fine" });
    model.score(payment(HOUR));
    expect(model.status()).toMatchObject({ waiting: 0, expired: 1, counts: { fine: 1 } });
    expect([model.label("a", "fine"), model.label("a", "fraud")]).toEqual(["duplicate", "corrected"]);
    expect(model.status()).toMatchObject({ learned: 1, counts: { fine: 0, fraud: 1 } });
  });

  test("an id can be corrected for correctionSeconds after its latest label", () => {
    const model = withEvents(["a", "b"], { correctionSeconds: DAY });
    model.advance(START + HOUR);
    model.labelMany(["a", "b"], ["fine", "fine"]);
    model.advance(START + HOUR + DAY);
    expect(model.label("a", "fraud")).toBe("corrected");
    model.advance(START + HOUR + DAY + 1);
    expect(model.labelMany(["a", "b"], ["abuse", "abuse"])).toEqual(["corrected", "unknown"]);
  });

  test("past maxRows the oldest waiting event goes, with a warning and no default label", () => {
    const model = withEvents(["a", "b", "c"], { maxRows: 2, defaultLabel: "fine" });
    expect(model.status()).toMatchObject({ waiting: 2, evicted: 1, learned: 0 });
    expect(model.status().warnings).toContainEqual(expect.stringContaining("feedback.maxRows"));
    expect(model.labelMany(["a", "b"], ["fine", "fine"])).toEqual(["unknown", "learned"]);
  });

  test("an event that is due its default label is not dropped to make room", () => {
    const model = withEvents(["a", "b"], { maxRows: 2, maxAgeSeconds: HOUR, defaultLabel: "fine" });
    model.score(payment(HOUR), { id: "c" });
    expect(model.status()).toMatchObject({ waiting: 2, expired: 1, evicted: 0, learned: 1 });
  });

  test("past maxRows the oldest label can no longer be corrected", () => {
    const model = open({ maxRows: 2 });
    for (const id of range(3)) {
      model.score(payment(id), { id });
      model.label(id, "fine");
    }
    expect(model.labelMany([0, 1], ["fraud", "fraud"])).toEqual(["unknown", "corrected"]);
  });

  test("an id that is scored again waits once, from its latest time", () => {
    const model = withEvents(["a", "a"], { maxAgeSeconds: HOUR });
    model.advance(START + HOUR);
    expect(model.status()).toMatchObject({ waiting: 1, expired: 0 });
    expect(model.label("a", "fine")).toBe("learned");
  });

  test("an id that is scored again after its label does not wait, and adds no history", () => {
    const model = withEvents(["a"]);
    model.label("a", "fine");
    model.score({ ...payment(MINUTE), card: "c2" }, { id: "a" });
    expect(model.status()).toMatchObject({ waiting: 0, entities: entities.length });
    expect(model.label("a", "fine")).toBe("duplicate");
  });

  test("a weight counts as that many events", () => {
    const odds = (weight) => {
      const model = withEvents(range(20), {}, { learner: "naive-bayes", chunkSize: 20 });
      for (const id of range(20)) model.label(id, id % 2 ? "fraud" : "fine", { weight: id % 2 ? weight : 1 });
      const { fraud, fine } = model.predict(payment(10 * MINUTE)).probabilities;
      return fraud / fine;
    };
    expect(odds(20) / odds(1)).toSatisfy((ratio) => ratio > 10 && ratio < 40);
  });

  test("a label outside the declared classes is refused with its whole batch", () => {
    const model = withEvents(["a", "b"], {}, { classes: ["fine", "fraud"] });
    const before = model.save();
    expect(() => model.labelMany(["a", "b"], ["fine", "Fraud"])).toThrow(/^row 1: .*"Fraud" is not among the declared/);
    expect(isSame(model.save(), before)).toBe(true);
  });

  test("chargebacks after the default label take its place in the learner", () => {
    const model = open({ maxAgeSeconds: HOUR, defaultLabel: "fine" }, { learner: "boost", chunkSize: 50 });
    const eventOf = (id) => ({ ...payment(id, id % 4 === 0 ? 900 + id : id), card: `c${id}` });
    model.scoreMany(range(200).map(eventOf), { ids: range(200) });
    model.advance(START + DAY);
    for (const id of range(50)) expect(model.label(4 * id, "fraud")).toBe("corrected");
    // Were the default labels still there, it could be no more than a half.
    expect(model.predict(eventOf(100)).probabilities.fraud).toBeGreaterThan(0.8);
    expect(model.predict(eventOf(101)).probabilities.fraud).toBeLessThan(0.1);
  });

  test("a predict-only save predicts alike and keeps history, but takes no labels", () => {
    const model = withEvents(range(12));
    for (const id of range(10)) model.label(id, id % 3 ? "fine" : "fraud");
    const loaded = load(model.save({ predictOnly: true, metadata: { build: 7 } }));
    for (const id of ["x", "y"])
      expect(loaded.score(payment(HOUR), { id })).toEqual(model.score(payment(HOUR), { id }));
    expect(loaded.status()).toMatchObject({ predictOnly: true, waiting: 0, correctable: 0, learned: 10 });
    expect(loaded.metadata).toEqual({ build: 7 });
    expect(() => loaded.label(11, "fine")).toThrow(/predict-only/);
    expect(() => loaded.save({ predictOnly: false })).toThrow(/predict-only/);
    expect(countsOf(load(loaded.save()))).toEqual(countsOf(loaded));
  });
});

test("without time or entities it learns what a Classifier does, and only advance moves its clock", () => {
  const options = { learner: "linear", chunkSize: 10 };
  const model = create({ ...options, feedback: { maxAgeSeconds: HOUR } });
  using plain = new Classifier(options);
  const rows = range(25).map((amount) => ({ amount, user: { plan: amount % 2 ? "pro" : "free" } }));
  model.scoreMany([...rows, rows[0]], { ids: range(26) });
  for (const id of range(25).reverse()) {
    model.label(id, id > 15, { weight: 1 + id });
    plain.learn(rows[id], id > 15, { weight: 1 + id });
  }
  expect(rows.map((row) => model.predict(row))).toEqual(plain.predictMany(rows));
  expect(model.status()).toMatchObject({ time: null, waiting: 1 });
  model.advance(START);
  expect(model.status()).toMatchObject({ time: 1000 * START, waiting: 1 });
  model.advance(START + HOUR);
  expect(model.status()).toMatchObject({ waiting: 0, expired: 1 });
});

test("a correction within the first chunk is in the next prediction, as it is after loading", () => {
  const model = create({ learner: "naive-bayes" });
  for (const id of range(64)) {
    model.score({ amount: id }, { id });
    model.label(id, id % 2 ? "fraud" : "fine");
  }
  model.predict({ amount: 1 });
  model.label(0, "fraud");
  expect(model.predict({ amount: 1 })).toEqual(load(model.save()).predict({ amount: 1 }));
});

test.each(ALL_LEARNERS)("$name takes corrections, and can then be saved", (learner) => {
  const model = create({ learner, chunkSize: 20 });
  for (const id of range(55)) {
    model.score({ amount: id % 7 }, { id });
    model.label(id, id % 3 ? "fine" : "fraud");
    if (id % 5 === 4) model.label(id - 3 * (id % 4), "abuse");
  }
  const loaded = load(model.save(), { learners: [learner] });
  expect(Object.values(loaded.predict({ amount: 1 }).probabilities).every(Number.isFinite)).toBe(true);
  expect(loaded.predict({ amount: 1 })).toEqual(model.predict({ amount: 1 }));
});

test("each kind of model points to the other's load", () => {
  using plain = new Classifier();
  expect(() => EventClassifier.load(plain.save())).toThrow(/use Classifier.load/);
  expect(() => Classifier.load(create().save())).toThrow(/use EventClassifier.load/);
});

test("after dispose every call is refused, but for another dispose", () => {
  const model = create({ entities: ["card"] });
  model.dispose();
  model.dispose();
  const calls = { score: [{}], scoreMany: [[]], predict: [{}], explain: [{}], label: ["a", 1], labelMany: [[], []] };
  for (const [name, given] of Object.entries({ ...calls, advance: [START], status: [], save: [] })) {
    expect(() => model[name](...given), name).toThrow("this model was disposed of");
  }
});
