import { expect, test } from "vitest";
import { ScoreDigest } from "../../../src/model/decision/score-digest.js";
import { seeded } from "../../contract/streams.js";
import { bytesOf, payments, reloaded, trained } from "../payments.js";

const start = (flagShare, options = {}, past = payments(3_000)) =>
  trained(past, { positive: "fraud", decision: { flagShare }, ...options });

/** Predicts and observes run by run, and learns the rows that `isLabelled` picks. Gives the labels of those flagged. */
function serve(model, { rows, labels }, isLabelled = () => false) {
  const flagged = [];
  for (let from = 0; from < rows.length; from += 32) {
    const run = rows.slice(from, from + 32);
    const predictions = model.predictMany(run);
    model.observe(run);
    predictions.forEach(({ label }, at) => {
      if (label === "fraud") flagged.push(labels[from + at]);
      if (isLabelled(label)) model.learn(run[at], labels[from + at]);
    });
  }
  return flagged;
}

function expectNear(count, wanted, tolerance) {
  expect(count).toBeGreaterThan(wanted - tolerance);
  expect(count).toBeLessThan(wanted + tolerance);
}

const onlyFlagged = (label) => label === "fraud";

test.each(["auto", "linear", "naive-bayes", "cfim"])(
  "%s meets the share when only flagged rows get labels",
  (learner) => {
    const flagged = serve(start(0.02, { learner, chunkSize: 100 }), payments(30_000, { seed: 2 }), onlyFlagged);
    expectNear(flagged.length, 600, 30);
  },
);

test("it flags the top rows, however small the share", () => {
  const data = payments(100_000, { seed: 2 });
  for (const share of [0.002, 0.0001]) {
    const flagged = serve(start(share, { learner: "linear" }), data);
    expectNear(flagged.length, share * 100_000, 10);
    expect(flagged.filter(onlyFlagged).length).toBeGreaterThan(0.85 * flagged.length);
  }
});

test("it is met within the first chunk", () => {
  const model = start(0.01, {}, payments(100, { fraudShare: 0.5 }));
  expectNear(serve(model, payments(10_000, { seed: 2 }), onlyFlagged).length, 100, 25);
  expect(model.status().chunks).toBe(0);
});

test("it is met again as scores rise and fall", () => {
  const model = start(0.01, { learner: "linear" });
  for (const [seed, shift] of [0, 1.5, -1.5, 0].entries()) {
    expectNear(serve(model, payments(20_000, { seed: seed + 2, shift })).length, 200, 35);
  }
});

test.each([1, 3])("it is met over time when rows have only %i different scores", (values) => {
  const { rows, labels } = payments(40_000, { seed: 2 });
  const tied = rows.map((_, row) => ({ a: row % values, b: 0 }));
  expectNear(serve(start(0.01, { learner: "naive-bayes" }), { rows: tied, labels }).length, 400, 35);
});

test("a row that is observed and then learned counts once", () => {
  const model = start(0.01, { learner: "linear" });
  const flagged = serve(model, payments(30_000, { seed: 2 }), () => true);
  expectNear(flagged.length, 300, 15);
});

test("with nothing observed it goes by the labelled rows and their weights", () => {
  const { rows, labels } = payments(40_000);
  const kept = labels.flatMap((label, row) => (label === "fraud" || row % 5 === 0 ? [row] : []));
  const model = start(0.03, { learner: "naive-bayes" }, payments(0));
  const pick = (values) => kept.map((row) => values[row]);
  model.learnMany(pick(rows), pick(labels), { weights: pick(labels).map((label) => (label === "fraud" ? 1 : 5)) });
  const predictions = model.predictMany(payments(20_000, { seed: 2 }).rows);
  expectNear(predictions.filter(({ label }) => label === "fraud").length, 600, 200);
});

test("set on a trained model, it starts from the observed rows and not from a biased labelled few", () => {
  const model = trained(payments(3_000, { fraudShare: 0.4 }), { learner: "linear" });
  model.observe(payments(20_000, { seed: 2, fraudShare: 0.01 }).rows);
  model.setDecision({ flagShare: 0.01 });
  const predictions = model.predictMany(payments(20_000, { seed: 3, fraudShare: 0.01 }).rows);
  expectNear(predictions.filter(({ label }) => label === "fraud").length, 200, 70);
});

test("predicting changes nothing, and a save goes on exactly", () => {
  const model = start(0.01);
  serve(model, payments(1_010, { seed: 2 }), onlyFlagged);
  const resumed = reloaded(model);
  model.predictMany(payments(500, { seed: 3, shift: 3 }).rows);
  for (const each of [model, resumed]) serve(each, payments(2_000, { seed: 4 }), () => true);
  expect(bytesOf(resumed)).toBe(bytesOf(model));
});

test("a digest stays small, and places a share among scores that are close together", () => {
  const random = seeded(1);
  const digest = new ScoreDigest();
  for (let run = 0; run < 10_000; run++) {
    digest.add(
      Float64Array.from({ length: 32 }, () => 0.01 + 1e-6 * random()),
      undefined,
      20_000,
    );
  }
  expect(digest.save().scores.length).toBeLessThan(500);
  for (const share of [0.002, 0.05, 0.5]) {
    const [[threshold]] = digest.cutsAround(share);
    expectNear((1 - (threshold - 0.01) / 1e-6) / share, 1, 0.25);
  }
});
