import { beforeAll, describe, expect, test } from "vitest";
import { EventClassifier } from "../../src/events/index.js";
import { averagePrecision } from "../labels/measures.js";
import { cardLog, playLog } from "./card-log.js";
import { create, DAY, HOUR, load } from "./models.js";

const log = cardLog(1_000);
const end = log.at(-1).event.at;
const OPTIONS = { time: "at", positive: "fraud", chunkSize: 200 };
const entities = ["card", "shop"];

function precisionOf(predictions) {
  const outcomes = predictions.map(({ probabilities }, row) => ({
    probability: probabilities.fraud,
    isRare: log[row].label === "fraud",
  }));
  return averagePrecision(outcomes.slice(log.length / 2));
}

describe("where only fraud is reported, and the rest is fine by default", () => {
  const feedback = { maxAgeSeconds: DAY / 2, defaultLabel: "fine" };
  const isFraud = (label) => label === "fraud";
  const payment = (shop, hours) => ({ at: end + hours * HOUR, card: `card of ${hours}`, shop, amount: 50 });
  const risk = (model, event) => model.predict(event).probabilities.fraud;
  let [predictions, trained] = [];

  function withFraudAtNewShop() {
    const model = load(trained);
    for (const hours of [1, 2, 3]) {
      model.score(payment("new", hours), { id: `early ${hours}` });
      model.label(`early ${hours}`, "fraud");
    }
    return model;
  }

  beforeAll(() => {
    using model = new EventClassifier({ ...OPTIONS, entities, feedback });
    predictions = playLog(model, log, isFraud);
    trained = model.save();
  });

  test("history finds what the ids alone do not", () => {
    const without = precisionOf(playLog(create({ ...OPTIONS, feedback }), log, isFraud));
    expect(precisionOf(predictions)).toBeGreaterThan(Math.max(0.6, without + 0.2));
  });

  test("a chargeback after the default label counts in the history", () => {
    const [charged, quiet] = [load(trained), load(trained)];
    for (const model of [charged, quiet]) {
      for (const hours of [1, 2, 3]) model.score(payment("new", hours), { id: `late ${hours}` });
      model.advance(end + 16 * HOUR);
    }
    for (const hours of [1, 2, 3]) expect(charged.label(`late ${hours}`, "fraud")).toBe("corrected");
    expect(risk(quiet, payment("new", 17))).toBeLessThan(0.1);
    expect(risk(charged, payment("new", 17))).toBeGreaterThan(0.4);
    expect(risk(charged, payment("another", 17))).toBeLessThan(0.3);
  });

  test("a reason names the history in words", () => {
    const model = withFraudAtNewShop();
    const { label, reasons } = model.explain(payment("new", 4), { limit: 1_000 });
    expect(label).toBe("fraud");
    expect(reasons[0].field).toMatch(/^shop: .*fraud/);
    const shares = reasons.filter(({ field }) => field.startsWith("shop: share of fraud"));
    expect(shares.length).toBeGreaterThan(0);
    for (const { value } of shares) expect(value).toSatisfy((share) => share > 0.2 && share <= 1);
    const names = [...reasons.map(({ field }) => field), ...Object.keys(model.status().fields)];
    for (const name of names) expect(name).toMatch(/^(amount|(at|card|shop|card with shop|all events): [\w ,]+)$/);
  });

  test.each([
    ["1970", new Date(0)],
    ["2099", "2099-06-01"],
  ])("one event dated %s leaves the history as it was", (_, at) => {
    const model = withFraudAtNewShop();
    const before = risk(model, payment("new", 4));
    model.score({ at, card: "another", shop: "new", amount: 50 });
    expect(before).toBeGreaterThan(0.4);
    expect(risk(model, payment("new", 4))).toBeGreaterThan(0.7 * before);
  });
});

test("history is learned where every label takes as long", () => {
  expect(precisionOf(playLog(create({ ...OPTIONS, entities }), log))).toBeGreaterThan(0.6);
});
