import { expect, test } from "vitest";
import { EventClassifier } from "../../src/events/index.js";
import { create, DAY, HOUR, load, MINUTE, START } from "../events/models.js";
import { join, split } from "./layout.js";
import { expectRefusedOrUsable } from "./mutants.js";

const eventOf = (row) => ({ at: START + 5 * MINUTE * row, card: row % 17, shop: row % 3, amount: row % 9, via: "web" });
const rowsFrom = (first, count) => Array.from({ length: count }, (_, offset) => first + offset);

/** It has a full table, events that wait, labels held back and ready, a correction on its way, and a time in doubt. */
function busyModel() {
  const model = create({
    learner: "linear",
    chunkSize: 20,
    time: "at",
    entities: ["card", "shop"],
    maxEntities: 16,
    classes: ["fine", "fraud", "abuse"],
    feedback: { maxAgeSeconds: HOUR, defaultLabel: "fine" },
  });
  for (const row of rowsFrom(0, 45)) {
    model.score(eventOf(row), { id: row });
    if (row % 5 === 0) model.label(row, "fraud");
  }
  model.label(1, "fraud");
  model.score({ ...eventOf(45), at: "2099-01-01" }, { id: 45 });
  return model;
}

function expectUsable(model) {
  const ids = rowsFrom(46, 6);
  const { predictOnly } = model.status();
  // A mutation may have declared other classes.
  const [common, rare, last = rare] = model.options.classes ?? ["fine", "fraud", "abuse"];
  if (!predictOnly) model.labelMany([1, 2, 3, 40, 43, 44], [common, rare, rare, common, rare, last]);
  const events = ids.map((row) => ({ ...eventOf(row), card: row, tip: 1 }));
  const predictions = model.scoreMany(events, { ids });
  model.advance(START + DAY);
  for (const { probabilities } of [...predictions, model.predict(eventOf(300))]) {
    expect(Object.values(probabilities).reduce((total, share) => total + share, 0)).toBeCloseTo(1, 5);
  }
  expect(model.save().length).toBeGreaterThan(0);
}

// The classifier's own save lies within, and so may be refused as any file is.
const refusal = /^the model (is corrupted|is truncated|has format version)|^not a Skewstream model|Classifier\.load$/;

test.each([
  ["a full save", false, 1.5],
  ["a predict-only save", true, 0.5],
])("%s of events, mutated under a true checksum, is refused or works", (_, predictOnly, runFactor) => {
  const given = { predictOnly, runFactor, refusal, expectUsable };
  expectRefusedOrUsable({ ...given, bystander: busyModel(), load: (bytes) => EventClassifier.load(bytes) });
});

test("a correction of a class that the history has lost writes over no entity", () => {
  const model = create({ learner: "linear", entities: ["card"], positive: "fraud" });
  model.scoreMany([{ card: "c1" }, { card: "c2" }], { ids: ["a", "b"] });
  model.label("a", "fine");
  const { json, arrays } = split(model.save());
  const state = JSON.parse(json);
  state.events.features.history.roles.names[0] = "lost";
  const damaged = load(join({ json: JSON.stringify(state), arrays }));
  expect(damaged.label("a", "fraud")).toBe("corrected");
  damaged.scoreMany([{ card: "c1" }, { card: "c2" }]);
  expect(load(damaged.save()).status().entities).toBe(2);
});
