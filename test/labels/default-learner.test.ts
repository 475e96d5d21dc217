import { beforeAll, describe, expect, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { seeded } from "../contract/streams.js";
import { expectAsGood, expectFilters, marginsFor } from "./expectations.js";
import { learn } from "./learn.js";
import { filtering, MISHAPS, messages, only } from "./messages.js";
import { BATCHES, CLOCKS, paymentDays, replay } from "./payment-days.js";

describe("payments, 1% of them frauds", () => {
  const days = paymentDays();

  function run(payments, options = {}) {
    const model = new Classifier();
    const result = replay(model, payments, options);
    model.dispose();
    return result;
  }

  let plain: ReturnType<typeof run>;
  beforeAll(() => {
    plain = run(days);
  });

  test("labels in time order give a good ranking and the true share of frauds", () => {
    // Chance gives 0.01, and the true probabilities about 0.5.
    expect(plain.averagePrecision).toBeGreaterThan(0.38);
    expect(plain.meanProbability).toBeGreaterThan(0.007);
    expect(plain.meanProbability).toBeLessThan(0.013);
  });

  test.each(Object.keys(CLOCKS))("%s that says nothing about the class does no harm", (name) => {
    expectAsGood(run(paymentDays({ clock: CLOCKS[name] })), plain);
  });

  describe.each([
    ["without observe", false],
    ["with observe", true],
  ])("%s", (_title, observes) => {
    test.each(Object.keys(BATCHES))("fraud labels that come %s do as well as in time order", (name) => {
      expectAsGood(run(days, { labelsOf: BATCHES[name], observes }), plain, marginsFor(name));
    });

    /** Four days are fully labelled. After that, `weightOf(isFlagged)` is a label's weight, or 0 if none comes. */
    const reviewing = (weightOf) =>
      run(days, {
        observes,
        labelsOf: (_days, day, predicted) =>
          day < 4
            ? days[day]
            : days[day].flatMap((payment, index) => {
                const weight = weightOf(predicted()[index].label === "fraud");
                return weight > 0 ? [{ ...payment, weight }] : [];
              }),
      });

    test("labels for flagged rows alone do no worse than no more labels", () => {
      const [flagged, stopped] = [reviewing(Number), reviewing(() => 0)];
      expectAsGood(flagged, stopped);
      expect(flagged.averagePrecision).toBeGreaterThan(stopped.averagePrecision - 0.03);
    });

    test("flagged rows and a weighted 5% audit of the others do nearly as well as full labels", () => {
      const random = seeded(7);
      expectAsGood(
        reviewing((isFlagged) => (isFlagged ? 1 : random() < 0.05 ? 20 : 0)),
        plain,
      );
    });
  });
});

describe("messages, 13% of them spam", () => {
  const seen = messages(4_000);
  const unseen = messages(2_000, 999);

  function run(examples) {
    const model = new Classifier();
    learn(model, examples);
    const result = filtering(model, unseen);
    model.dispose();
    return result;
  }

  let plain: ReturnType<typeof run>;
  beforeAll(() => {
    plain = run(seen);
  });

  test("messages in time order give a good filter, though not a perfect one", () => {
    expect(plain.recall).toBeGreaterThan(0.93);
    expect(plain.recall).toBeLessThan(0.99);
    expect(plain.falseAlarms).toBeLessThan(0.01);
  });

  test.each(Object.keys(MISHAPS))("%s leaves a good filter", (name) => {
    const result = run(MISHAPS[name](seen));
    expectFilters(result);
    expect(result.averagePrecision).toBeGreaterThan(plain.averagePrecision - 0.02);
    expect(result.meanProbability).toBeGreaterThan(plain.meanProbability / 1.3);
    expect(result.meanProbability).toBeLessThan(plain.meanProbability * 1.3);
  });

  // A newsletter is marked by words of its own. What shrugs off 30 wrong labels must still heed a change of mind.
  test.each([
    ["spam", "ham"],
    ["ham", "spam"],
  ])("a kind of %s that is labelled %s from some time on is followed", (before, after) => {
    const isNewsletter = ({ label }, index) => label === before && index % (before === "spam" ? 3 : 20) === 0;
    const asNewsletter = ({ row }, label) => ({ row: `weekly digest unsubscribe here ${row}`, label });
    const marked = (examples, label) =>
      examples.map((each, index) => (isNewsletter(each, index) ? asNewsletter(each, label) : each));
    const newsletters = only(before, unseen)
      .slice(0, 200)
      .map((each) => asNewsletter(each, after).row);

    const model = new Classifier();
    const share = () => only(after, model.predictMany(newsletters)).length / newsletters.length;
    learn(model, marked(seen, before));
    expect(share()).toBeLessThan(0.05);
    learn(model, marked(messages(2_000, 2), after));
    expect(share()).toBeGreaterThan(0.85);
    expectFilters(filtering(model, unseen));
    model.dispose();
  });
});
