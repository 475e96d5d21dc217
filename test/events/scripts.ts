// Random scripts of commands, for models whose caps are small enough to be hit.
import { createHash } from "node:crypto";
import fc from "fast-check";
import { EventClassifier } from "../../src/events/index.js";
import { countsOf, DAY, HOUR, START } from "./models.js";

const even = (arbitrary) => fc.noBias(arbitrary);
const upTo = (most) => even(fc.nat(most));
const oneOf = (...values) => even(fc.constantFrom(...values));
/** The first value 9 times in 10. */
const mostly = (usual, ...others) =>
  even(fc.oneof({ arbitrary: fc.constant(usual), weight: 9 }, { arbitrary: oneOf(...others), weight: 1 }));

const options = fc.record({
  learner: oneOf("linear", "linear", "naive-bayes", "boost", "auto"),
  time: oneOf("at", "at", undefined),
  entities: oneOf([], ["card"], ["card", "shop", "device.id"]),
  maxEntities: oneOf(12, 1_000),
  chunkSize: oneOf(10, 25, 200),
  observeEvery: oneOf(4, 16, undefined),
  positive: oneOf("fraud", undefined),
  decision: oneOf(undefined, undefined, { flagShare: 0.2 }),
  feedback: fc.record({
    maxRows: oneOf(5, 30, 1_000),
    maxAgeSeconds: oneOf(HOUR / 4, 3 * HOUR, 30 * DAY),
    defaultLabel: oneOf("fine", undefined),
    correctionSeconds: oneOf(0, HOUR, 120 * DAY),
  }),
});

const scoring = fc.record({
  gap: even(fc.oneof(upTo(600), mostly(0, 2 * HOUR, 3 * DAY))),
  /** How far its time is from the truth. */
  error: mostly(0, -200, -HOUR, -START + DAY, 73 * 365 * DAY, 500 * DAY),
  id: mostly("new", "none", "repeated"),
  card: upTo(14),
  shop: upTo(3),
  amount: upTo(100),
  extra: mostly({ channel: "web" }, {}, { channel: "app", tip: 3 }, { tags: ["a", "b"], card: null }, { age: -1.5 }),
});

const labelling = fc.record({
  /** Counted from the latest event. Below 0, its event is yet to come. */
  back: even(fc.integer({ min: -1, max: 12 })),
  label: even(fc.oneof(oneOf("fine", "fine", "fraud"), mostly("fine", "abuse", "error", "test"))),
  weight: mostly(1, 0.3, 20),
});

const some = (item) => fc.array(item, { minLength: 1, maxLength: 12, size: "max" });
const step = even(
  fc.oneof(
    { arbitrary: fc.record({ scores: some(scoring) }), weight: 4 },
    { arbitrary: fc.record({ labels: some(labelling) }), weight: 4 },
    { arbitrary: fc.record({ wait: oneOf(-HOUR, 60, HOUR, 2 * DAY) }), weight: 1 },
  ),
);

/** Gives times and ids to the steps. Each becomes a batch of commands of one kind. */
function batchesOf(steps, hasTime) {
  let [now, serial] = [START, 0];
  const score = ({ gap, error, id, card, shop, amount, extra }) => {
    now += gap;
    const event = { card: `c${card}`, shop, device: { id: card % 5 }, amount, ...extra };
    if (hasTime) event.at = new Date(1000 * (now + error));
    return { kind: "score", event, id: { new: ++serial, repeated: serial - 1 - shop }[id] };
  };
  return steps.map(({ scores, labels, wait }) => {
    if (scores) return scores.map(score);
    if (labels) return labels.map(({ back, ...rest }) => ({ kind: "label", id: serial - back, ...rest }));
    now += Math.max(0, wait);
    return [{ kind: "advance", time: new Date(1000 * (now + Math.min(0, wait))) }];
  });
}

const script = fc
  .record({ options, steps: even(fc.array(step, { maxLength: 36, size: "max" })), cut: upTo(1_000) })
  .map(({ options, steps, cut }) => {
    const batches = batchesOf(steps, options.time !== undefined);
    const commands = batches.flat();
    return { options, batches, commands, cut: cut % (commands.length + 1) };
  });

/** `open` makes a model with the script's options, or loads one. `SCRIPT_RUNS` and `SCRIPT_SEED` search further. */
export function forAllScripts(check) {
  const property = fc.property(script, (drawn) => {
    const models = [];
    const open = (bytes) => {
      models.push(bytes === undefined ? new EventClassifier(drawn.options) : EventClassifier.load(bytes));
      return models.at(-1);
    };
    try {
      check(drawn, open);
    } finally {
      for (const model of models) model.dispose();
    }
  });
  const { SCRIPT_SEED = 1, SCRIPT_RUNS = 12 } = process.env;
  fc.assert(property, { seed: Number(SCRIPT_SEED), numRuns: Number(SCRIPT_RUNS), endOnFailure: true });
}

export function give(model, { kind, event, id, label, weight, time }) {
  if (kind === "score") return model.score(event, { id });
  return kind === "label" ? model.label(id, label, { weight }) : model.advance(time);
}

export const giveEach = (model, commands) => commands.map((command) => give(model, command));

export function giveAtOnce(model, batch) {
  const all = (key) => batch.map((command) => command[key]);
  if (batch[0].kind === "score") return model.scoreMany(all("event"), { ids: all("id") });
  if (batch[0].kind === "label") return model.labelMany(all("id"), all("label"), { weights: all("weight") });
  return giveEach(model, batch);
}

/** All that a user can see of a model. */
export const stateOf = (model) => ({
  counts: countsOf(model),
  saved: createHash("sha1").update(model.save()).digest("hex"),
});
