import { LIMITS } from "../../src/features/limits.js";
import { Random } from "../../src/math/random.js";
import { shortOrSoak } from "../soak.js";

// Where a server must differ from the library, and what the scripts do about it.
//
// - A server predicts a whole request with one state of the model, which the library may change after any row. So only
//   a request's last event moves the clock, and only it ends a run of `observeEvery` rows.
// - `learn` does not observe its rows. The library must score an event to label it, so such scripts never end a run.
// - Without `time`, a server goes by its own clock, so a step with `expires` waits until all its rows have expired.
// - A server knows an id for longer than it can correct it. A step's `onServer` has the reply that differs.
// - Without `correct` the first label stands, where the library would correct it. subjects.ts holds such labels back.

const BATCH = 16;
const ROUNDS = shortOrSoak(5, 40);
const START = Date.UTC(2026, 0, 1);
const TICK_SECONDS = 10;
const ENTITIES = { time: "at", entities: ["card", "shop"] };
const MODEL = { chunkSize: 24, observeEvery: BATCH, positive: "fraud" };

/** Orders with ids, whose labels depend on an amount and on a shop. */
class Orders {
  readonly random;
  private readonly labels = [];
  private tick = 0;

  constructor(
    seed,
    private readonly isTimed = false,
  ) {
    this.random = new Random(seed);
  }

  below(count) {
    return Math.floor(this.random.fraction() * count);
  }

  take(count = BATCH) {
    const ids = Array.from({ length: count }, (_, at) => this.labels.length + at);
    const rows = ids.map((_, at) => {
      const [amount, shop] = [this.below(1000), this.below(6)];
      this.labels.push(amount > 800 || shop === 0 ? "fraud" : "fine");
      if (at === count - 1) this.tick++;
      const time = this.isTimed && { at: new Date(START + 1000 * TICK_SECONDS * this.tick).toISOString() };
      return { amount, shop: `s${shop}`, card: `c${this.below(12)}`, ...time };
    });
    return { rows, ids };
  }

  labelsOf(ids) {
    return ids.map((id) => this.labels[id]);
  }

  /** On recent orders and on one that never was. Some come twice, and some are wrong. */
  feedback(correct) {
    const recent = Math.min(this.labels.length, 3 * BATCH);
    const ids = [...Array.from({ length: BATCH }, () => this.labels.length - 1 - this.below(recent)), "never"];
    const labels = ids.map((id) => (this.below(4) > 0 && this.labels[id]) || ["fine", "fraud"][this.below(2)]);
    return { type: "feedback", ids, labels, weights: ids.map(() => 1 + this.below(3) / 2), correct };
  }
}

function scoringAndFeedback(orders) {
  const steps = Array.from({ length: ROUNDS }, (_, round) => {
    const { rows, ids } = orders.take();
    // A request that is sent again, and one whose rows are only observed.
    if (round % 5 === 3) ids[0] = ids[0] - 1;
    const decision = round % 2 === 0 ? { flagShare: 0.4 } : { threshold: 0.05 };
    return [
      { type: "predict", rows, ids },
      orders.feedback(round % 2 === 1),
      ...(round % 5 === 2
        ? [
            { type: "decide", decision },
            { type: "predict", rows: orders.take().rows },
          ]
        : []),
    ];
  });
  return [...steps.flat(), { type: "predict", ...orders.take() }];
}

function learning(orders) {
  const learn = (batch) => {
    const weights = batch.ids.map(() => 1 + orders.below(2));
    return { type: "learn", ...batch, labels: orders.labelsOf(batch.ids), weights };
  };
  return Array.from({ length: Math.ceil(ROUNDS / 2) }, () => {
    const batch = orders.take(2 * BATCH);
    batch.ids[5] = batch.ids[0];
    return [learn(batch), { type: "predict", ...orders.take() }, orders.feedback(true)];
  }).flat();
}

function overflowing(orders) {
  const [first, second, third] = [orders.take(), orders.take(), orders.take()];
  const label = (ids) => ({ type: "feedback", ids, labels: orders.labelsOf(ids) });
  return [
    { type: "predict", ...first },
    { type: "predict", ...second },
    label([...first.ids, ...second.ids]),
    { type: "predict", ...third },
    label(third.ids),
    {
      ...{ type: "feedback", ids: [second.ids[0]], labels: ["other"], correct: true },
      onServer: { duplicates: [second.ids[0]], unknown: [] },
    },
  ];
}

function expiring(orders) {
  const [first, second] = [orders.take(), orders.take()];
  return [
    { type: "predict", ...first, expires: true },
    { type: "feedback", ids: first.ids, labels: orders.labelsOf(first.ids) },
    { type: "feedback", ids: first.ids, labels: orders.labelsOf(first.ids), correct: true },
    { type: "predict", ...second, expires: true },
  ];
}

/** The default label has its place among the classes before any row has taken it. */
function fillingTheClasses(orders) {
  const [known, extra] = [orders.take(LIMITS.classes - 1), orders.take(1)];
  return [
    { type: "learn", ...known, labels: known.ids.map((id) => `class ${id}`) },
    { type: "learn", ...extra, labels: ["one too many"] },
    { type: "predict", ...orders.take(), expires: true },
  ];
}

/** `shows` are the things that must happen in the script, lest it agree for want of them. */
function script(name, options, write, shows, seed = 1) {
  const orders = new Orders(seed, "time" in options);
  return { name, options: { ...MODEL, ...options }, steps: write(orders), probes: orders.take().rows, shows };
}

const LABELS = ["accepted", "duplicates", "unknown", "corrected"];
const UNOBSERVED = { observeEvery: 10_000 };
const BRIEF = { maxAgeSeconds: 0.05, defaultLabel: "fine" };
const AFTER_TWO_TICKS = { maxAgeSeconds: 2 * TICK_SECONDS, defaultLabel: "fine" };

export const SCRIPTS = [
  script("plain", {}, scoringAndFeedback, LABELS),
  script("plain-learning", UNOBSERVED, learning, LABELS, 2),
  script("plain-maxRows", { feedback: { maxRows: 20 } }, overflowing, ["evicted", "unknown"], 3),
  script("plain-expiry", { feedback: BRIEF }, expiring, ["expired", "duplicates", "corrected"], 4),
  script(
    "plain-classes",
    { ...UNOBSERVED, learner: "naive-bayes", positive: undefined, feedback: BRIEF },
    fillingTheClasses,
    ["refused", "expired"],
    5,
  ),
  script("events", ENTITIES, scoringAndFeedback, LABELS, 6),
  script("events-learning", { ...ENTITIES, ...UNOBSERVED }, learning, LABELS, 7),
  script("events-expiry", { ...ENTITIES, feedback: AFTER_TWO_TICKS }, scoringAndFeedback, [...LABELS, "expired"], 8),
];
