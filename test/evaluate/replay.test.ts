import { expect, test } from "vitest";
import { Evaluation, type EvaluationOptions, evaluate, Scorer } from "../../src/evaluate/index.js";
import { EventClassifier, type EventClassifierOptions } from "../../src/events/index.js";
import { Classifier, type Prediction } from "../../src/index.js";
import { HOUR, payments, START } from "./payments.js";

const QUICK = { learner: "linear", chunkSize: 20, positive: "fraud" } as const;
const createModel = (options: object = {}) =>
  new EventClassifier({ ...QUICK, time: "at", entities: ["card"], ...options } as EventClassifierOptions);

function replay({ rows, labels }: ReturnType<typeof payments>, options: EvaluationOptions, batch = rows.length) {
  const model = createModel();
  const predictions: Prediction[] = [];
  const evaluation = new Evaluation(model, { ...options, onPrediction: (prediction) => predictions.push(prediction) });
  for (let from = 0; from < rows.length; from += batch) {
    evaluation.push(rows.slice(from, from + batch), labels.slice(from, from + batch));
  }
  evaluation.finish();
  const { seconds: _seconds, ...result } = evaluation.result();
  return { model, predictions, result };
}

test("a replay predicts as the live calls would, and ends with every label learned", () => {
  const log = payments(150);
  const live = createModel();
  const expected = log.rows.map((row, i) => {
    if (i >= 24) live.label(i - 24, log.labels[i - 24] as string);
    return live.score(row, { id: i });
  });
  const { model, predictions, result } = replay(log, { delay: "1d" });
  expect(predictions).toEqual(expected.slice(24));
  expect(result).toMatchObject({ learner: "linear", rows: 150, scored: 126, positive: "fraud" });
  expect(model.status()).toMatchObject({ learned: 150, waiting: 0 });
});

test.each([
  ["36000s", 10],
  ["600m", 10],
  ["10h", 10],
  ["0.5d", 12],
  [10, 11],
  [undefined, 1],
])("with a delay of %j, the first %i events come before any label", (delay, unscored) => {
  expect(replay(payments(30), { delay }).result.scored).toBe(30 - unscored);
});

test("the size of the batches changes no figure", () => {
  const log = payments(130);
  expect(replay(log, { delay: "5h" }, 7).result).toEqual(replay(log, { delay: "5h" }).result);
});

test("the daily metrics pick topK rows from each day of the events' own times", () => {
  const log = payments(200);
  const { predictions, result } = replay(log, { delay: "1d", topK: 3 });
  const scorer = new Scorer({ positive: "fraud", topK: 3 });
  predictions.forEach(({ label, probabilities }, i) => {
    scorer.add(log.labels[24 + i] as string, label, probabilities, START + (24 + i) * HOUR);
  });
  const { dailyPrecision, dailyRecall, flaggedShare } = scorer.result().metrics;
  expect(result.metrics).toMatchObject({ dailyPrecision, dailyRecall, flaggedShare });
  expect(dailyPrecision).toBeGreaterThan(0.7);
});

test("rows with no label join history, and are reported from the first scored row on", () => {
  const log = payments(40);
  log.labels[3] = log.labels[10] = log.labels[20] = null;
  const { model, predictions, result } = replay(log, { delay: "10h" });
  expect(result).toMatchObject({ rows: 40, unlabelled: 3, scored: 28 });
  expect(predictions).toHaveLength(29);
  expect(model.status()).toMatchObject({ scored: 40, learned: 37 });
});

test("weights reach the model with their own rows", async () => {
  const log = payments(50);
  const weights = Float32Array.from(log.labels, (_, i) => (i === 43 ? -1 : 2));
  await expect(evaluate([{ ...log, weights }], [createModel()])).rejects.toMatchObject({ name: "RowError", row: 43 });
});

test.each([0, 3, 15, 20, 47])("with a delay of %i rows, all learners are scored on the same rows", async (delay) => {
  const own = { learn() {}, predict: () => "fine" };
  const learners = [createModel(), new Classifier({ ...QUICK, observeEvery: 7 }), own];
  const [events, plain, custom] = await evaluate([payments(100)], learners, { delay });
  expect(plain.scored).toBeGreaterThan(0);
  expect([events.scored, custom.scored]).toEqual([plain.scored, plain.scored]);
  expect(plain.metrics.dailyRecall).toBeNull();
});

test("a bad time is named by its place in the stream and its field, and ends the evaluation", () => {
  const { rows, labels } = payments(60);
  rows[45].at = "soon";
  const evaluation = new Evaluation(createModel(), { delay: "1h" });
  evaluation.push(rows.slice(0, 10), labels.slice(0, 10));
  expect(() => evaluation.push(rows.slice(10), labels.slice(10))).toThrow(
    expect.objectContaining({ name: "RowError", row: 45, field: "at" }),
  );
  expect(() => evaluation.push([], [])).toThrow("has ended");
});

test.each([
  ["7d", () => [createModel(), new Classifier(QUICK)], 'the learner "linear" reads no times'],
  ["7d", () => [createModel({ time: undefined })], 'needs a model with the option "time"'],
  ["7w", () => [createModel()], 'a time in s, m, h or d, such as "7d", not "7w"'],
  ["31d", () => [createModel()], "every label would come too late"],
  [-1, () => [createModel()], '"delay" must be a whole number'],
])("a delay of %j is refused where it cannot work (case %#)", async (delay, create, cause) => {
  await expect(evaluate([], create(), { delay })).rejects.toThrow(cause);
});
