import { expect, test } from "vitest";
import { Evaluation, evaluate, generate } from "../../src/evaluate/index.js";
import { Classifier, RowError } from "../../src/index.js";

const stream = (length) => {
  const rows = Array.from({ length }, (_, id) => ({ id }));
  return [{ rows, labels: rows.map(({ id }) => (id % 4 === 0 ? "rare" : "common")) }];
};
const answering = (predict) => ({ name: "mine", learn() {}, predict });
const bayes = (options) => new Classifier({ learner: "naive-bayes", ...options });
const scoreOf = async (learner) => (await evaluate(stream(12), [learner], { chunkSize: 4 }))[0];

test.each([0, 7])("with a delay of %i, no label comes before its row is predicted, and all come", async (delay) => {
  const learned = [];
  const predicted = [];
  const learner = {
    learn: ({ id }) => learned.push(id),
    predict(...given) {
      const id = predicted.length + 5;
      expect(given).toEqual([{ id }]);
      expect(learned.filter((known) => known + delay >= id)).toEqual([]);
      predicted.push(id);
      return null;
    },
  };
  await evaluate(stream(43), [learner], { chunkSize: 5, delay });
  expect(predicted).toHaveLength(38);
  expect(learned).toEqual([...Array(43).keys()]);
});

test("an object that wraps a Classifier scores as the Classifier does, on its terms", async () => {
  const options = { chunkSize: 50, positive: "common" };
  const inner = bayes(options);
  const wrapper = { learn: (row, label) => inner.learn(row, label), predict: (row) => inner.predict(row) };
  const [own, direct] = await evaluate(generate("sea", { rows: 400, rareShare: 0.3 }), [wrapper, bayes(options)]);
  expect(own).toEqual({ ...direct, learner: "learner-1", seconds: expect.any(Number) });
  expect(own).toMatchObject({ scored: 350, positive: "common" });
});

test("methods are called on their object, in an Evaluation too", () => {
  class LastLabel {
    #last = null;
    learn(_, label) {
      this.#last = label;
    }
    predict() {
      return this.#last;
    }
  }
  const evaluation = new Evaluation(new LastLabel(), { chunkSize: 2 });
  evaluation.push([{}, {}, {}, {}, {}, {}], [true, true, true, false, false, false]);
  expect(evaluation.result().metrics.accuracy).toBe(0.75);
});

test("one label with no probabilities leaves the metrics that need them undefined", async () => {
  const full = { label: "common", probabilities: { common: 1 } };
  const { metrics } = await scoreOf(answering(({ id }) => (id === 6 ? "common" : full)));
  expect(metrics).toMatchObject({ accuracy: 0.75, rocAuc: null, averagePrecision: null, logLoss: null, brier: null });
});

test("probabilities may list other classes each time, in an object that is used again", async () => {
  const probabilities = {};
  const predict = ({ id }) => {
    const label = id % 4 === 0 ? "rare" : "common";
    for (const name of Object.keys(probabilities)) delete probabilities[name];
    probabilities[label] = 1;
    return { label, probabilities };
  };
  const [{ metrics }] = await evaluate(stream(80), [answering(predict)], { chunkSize: 40 });
  expect(metrics).toMatchObject({ rocAuc: 1, brier: 0 });
});

test.each([
  [undefined, "must predict a label, null or { label, probabilities }, not undefined"],
  [Number.NaN, "not NaN"],
  [[0.2, 0.8], "not an array"],
  [{ rare: 0.2, common: 0.8 }, "must predict a label that is null, a string"],
  [{ label: "rare", probabilities: [0.2, 0.8] }, "an object keyed by class"],
  [{ label: "rare", probabilities: new Map([["rare", 1]]) }, "an object keyed by class"],
  [{ label: "rare", probabilities: { rare: 80 } }, 'must give "rare" a probability from 0 to 1, not 80'],
  [{ label: "rare", probabilities: { rare: Number.NaN } }, "not NaN"],
  [{ label: "rare", probabilities: { rare: 0.9, common: 0.9 } }, "sum to 1, not 1.80"],
  [Promise.resolve("rare"), "returned a Promise from predict"],
])("the answer %o is refused, with the learner and the row", async (answer, cause) => {
  const error = await scoreOf(answering(({ id }) => (id === 9 ? answer : "common"))).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RowError);
  expect(error.message).toMatch(/^row 9: learner "mine" /);
  expect(error.message).toContain(cause);
});

test("what a learner throws is kept as the cause, and an async learn is refused", async () => {
  const cause = new Error("full");
  const learn = ({ id }) => {
    if (id === 6) throw cause;
  };
  const learner = answering(() => null);
  const message = 'row 6: learner "mine" failed in learn: full';
  await expect(scoreOf({ ...learner, learn })).rejects.toMatchObject({ message, cause });
  await expect(scoreOf({ ...learner, learn: () => Promise.reject(cause) })).rejects.toThrow("must be synchronous");
});

test.each([
  [["cfim"], {}, 'learner 1 must be a Classifier or an object with learn and predict, not "cfim"'],
  [[{ learn() {} }], {}, 'learner "learner-1" has no predict method'],
  [[Promise.resolve({})], {}, "await it first"],
  [[answering(() => null)], { chunkSize: 0 }, "chunkSize"],
  [[bayes({ chunkSize: 10 })], { chunkSize: 20 }, 'is 20, but the Classifier "naive-bayes" has 10'],
  [[answering(() => null), bayes({ chunkSize: 10 }), bayes({ chunkSize: 20 })], {}, "they have 10 and 20"],
])("bad learners are refused: %#", async (learners, options, cause) => {
  await expect(evaluate([], learners, options)).rejects.toThrow(cause);
});

test("a misspelt option and a stream that was not awaited are refused by name", async () => {
  const learners = [answering(() => "common")];
  await expect(evaluate([], learners, { chunk: 100 })).rejects.toThrow('unknown option "chunk"');
  await expect(evaluate(Promise.resolve([]), learners)).rejects.toThrow("await readRows(file)");
});
