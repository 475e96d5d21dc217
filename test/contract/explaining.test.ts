import { expect, onTestFinished, test } from "vitest";
import { expectTrueEffects, FORMS, messages, SPAM } from "../model/explanation/true-effects.js";
import { forEachLearner, loadAny } from "./learners.js";
import { eventful, near, record, slice, stream } from "./streams.js";

const filler = (random) => Array.from({ length: 4 }, () => `w${Math.floor(random() * 12)}`).join(" ");

/** In each form, one part of a rare row gives its class away. */
const CASES = [
  ["a number", (index, random) => ({ noise: random(), x: near(index, random) }), { field: "x", kind: "number" }],
  ["an array's number", (index, random) => [random(), near(index, random)], { field: "1", kind: "number" }],
  [
    "a word",
    (index, random) => `${filler(random)} ${index ? "GRÜßE," : ""} ${filler(random)}`,
    { field: "text", kind: "word", value: "GRÜßE" },
  ],
  [
    "a category",
    (index, random) => ({ noise: random(), land: index ? "NL" : `L${Math.floor(random() * 9)}` }),
    { field: "land", kind: "category", value: "NL" },
  ],
  [
    "a sparse index",
    (index, random) => ({ indices: [Math.floor(random() * 9), 50, 700], values: [1, 1, index] }),
    { field: "features", kind: "index", value: 700 },
  ],
];

forEachLearner(({ create, train }) => {
  test.each(CASES)("names %s that gives the class away", (_, form, subject) => {
    const model = train(stream(form, 500));
    const row = form(1, () => 0.5);
    const { reasons, ...prediction } = model.explain(row);
    expect(prediction).toEqual(model.predict(row));
    expect(prediction.label).toBe("rare");
    expect(reasons[0]).toMatchObject(subject);
    expect(reasons[0].effect).toBeGreaterThan(0.1);
  });

  test.each(FORMS)("gives the effects that a user gets by taking parts out of %s", (_, rowOf, fields) => {
    const { texts, labels } = messages();
    const model = train({ rows: texts.map((text) => rowOf(text)), labels }, { fields });
    expectTrueEffects(model, rowOf);
  });

  test("gives no reason for what it never learned, from any save", () => {
    const { texts, labels } = messages();
    const model = train({ rows: texts, labels });
    const loaded = loadAny(model.save({ predictOnly: true }));
    onTestFinished(() => loaded.dispose());
    for (const each of [model, loaded]) {
      for (const row of ["zebra", "zebra quokka"]) expect(each.explain(row).reasons).toEqual([]);
      const values = each.explain(`zebra ${SPAM}`, { limit: 100 }).reasons.map(({ value }) => value);
      expect(values).not.toContain("zebra");
      expect(values).not.toEqual([]);
    }
  });

  test("finds reasons where every field would be enough alone", () => {
    const model = train(stream(record, 500));
    const { reasons } = model.explain(record(1, () => 0.5));
    expect(reasons[0].effect).toBeGreaterThan(0);
  });

  test("gives a negative effect to what speaks against the label", () => {
    const model = train(stream(CASES[0][1], 300), { decision: { threshold: 0 } });
    const { label, reasons } = model.explain({ noise: 0.5, x: 1 });
    expect([label, reasons[0].field, Math.sign(reasons[0].effect)]).toEqual(["rare", "x", -1]);
  });

  test.each([0, 1, 30, 100, 260])("changes nothing, and explains the same from any save, after %i rows", (count) => {
    const data = eventful(300);
    const model = train(slice(data, 0, count));
    const before = Buffer.from(model.save());
    const explainAll = (each) => data.rows.slice(280).map((row) => each.explain(row, { limit: 3 }));
    const explanations = explainAll(model);
    expect(before.equals(model.save())).toBe(true);
    for (const { reasons } of explanations) {
      const sizes = reasons.map(({ effect }) => Math.abs(effect));
      expect(sizes).toEqual(
        sizes
          .filter(Number.isFinite)
          .sort((a, b) => b - a)
          .slice(0, 3),
      );
    }
    for (const predictOnly of [false, true]) {
      const loaded = loadAny(model.save({ predictOnly }));
      onTestFinished(() => loaded.dispose());
      expect(explainAll(loaded)).toEqual(explanations);
    }
  });

  test("has no reasons before it learns, or for a row that says nothing", () => {
    expect(create().explain("a b")).toEqual({ label: null, probabilities: {}, reasons: [] });
    expect(train(eventful(150)).explain({ x: null }).reasons).toEqual([]);
  });
});
