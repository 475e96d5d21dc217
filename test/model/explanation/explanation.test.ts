import { expect, onTestFinished, test, vi } from "vitest";
import { EventClassifier } from "../../../src/events/index.js";
import { Classifier } from "../../../src/index.js";
import { WORD } from "../../../src/model/explanation/words.js";
import { Chunker } from "../../../src/model/training/chunker.js";
import { Fitter } from "../../../src/model/training/fitter.js";
import { noisy, stream, text } from "../../contract/streams.js";
import { expectTrueEffects, logOdds, messages } from "./true-effects.js";

function train({ rows, labels }, options = {}) {
  const model = new Classifier({ learner: "naive-bayes", chunkSize: 100, ...options });
  model.learnMany(rows, labels);
  return model;
}

test.each([
  ["Don't pay £1,250.75, ok?", ["Don't", "pay", "£", "1,250.75", "ok"]],
  ["f\u200br\u00ade\u200be fr\u0435\u0435 ꜰʀᴇᴇ ⓕⓡⓔⓔ", ["f\u200br\u00ade\u200be", "fr\u0435\u0435", "ꜰʀᴇᴇ", "ⓕⓡⓔⓔ"]],
  ["f r e e  c.a.s.h w-i-n a b cd", ["f r e e", "c.a.s.h", "w-i-n", "a", "b", "cd"]],
  ["o_f_f_e_r w*i*n c·a·s·h", ["o_f_f_e_r", "w*i*n", "c·a·s·h"]],
  ["(https://pay.example.test/a?x=1), www.a-b.test/c.", ["https://pay.example.test/a?x=1", "www.a-b.test/c"]],
  ["jo.b+x@mail.example.test, well-known.Next", ["jo.b+x@mail.example.test", "well", "known", "Next"]],
  ["Vie\u0323\u0302t हिन्दी می\u200cروم 免费ok", ["Vie\u0323\u0302t", "हिन्दी", "می\u200cروم", "免", "费", "ok"]],
  ["👩🏽‍💻🇳🇱🇧🇪❤️1️⃣", ["👩🏽‍💻", "🇳🇱", "🇧🇪", "❤️", "1️⃣"]],
])("the words of %s", (written, words) => {
  expect(written.match(WORD)).toEqual(words);
});

test("an event's effects are what taking parts out of it does", () => {
  const { texts, labels } = messages();
  using model = new EventClassifier({ time: "at", entities: ["user"], chunkSize: 100, learner: "linear" });
  const eventOf = (body, land = "NL", at = 300) => ({ at: 1_769_853_600 + at, user: `u${at % 7}`, body, land });
  texts.forEach((body, id) => {
    model.score(eventOf(body, labels[id] === "spam" ? "NL" : "BE", id), { id });
    model.label(id, labels[id]);
  });
  expectTrueEffects(model, eventOf);
});

test("an index's effect is what leaving it out does", () => {
  const vector = (...indices) => ({ indices, values: indices.map(() => 2) });
  const model = train(
    stream((index, random) => vector(20 + index, Math.floor(random() * 9)), 300),
    { learner: "linear" },
  );
  const { label, reasons } = model.explain(vector(21, 3, 999));
  expect(reasons.map(({ value }) => value)).toEqual([21, 3]);
  expect(reasons[0].effect).toBeCloseTo(
    logOdds(model, vector(21, 3, 999), label) - logOdds(model, vector(3, 999), label),
    4,
  );
});

test("a reason says so if its method is another", () => {
  expect(train(stream(noisy, 200)).explain({ z: 0.9 }).reasons).toMatchObject([{ field: "z", method: "typical" }]);
  const words = (stem) => Array.from({ length: 12 }, (_, word) => `${stem}${word}`).join(" ");
  const sure = train(
    stream((index) => words(index ? "bad" : "good"), 200),
    { learner: "cfim" },
  );
  const { reasons } = sure.explain(words("bad"));
  expect(reasons.map(({ method }) => method)).toEqual(Array(10).fill("alone"));
  expect(reasons[0].effect).toBeGreaterThan(0);
});

test("a word of a long text is taken out past the examined start too", () => {
  const { texts, labels } = messages();
  const model = train({ rows: texts, labels }, { learner: "linear" });
  const row = `Prize ${"lunch today ".repeat(10_000)}PRIZE cash`;
  const { label, reasons } = model.explain(row);
  const fall = logOdds(model, row, label) - logOdds(model, row.replace(/prize/gi, ""), label);
  expect(reasons.find(({ value }) => value === "Prize").effect).toBeCloseTo(fall, 4);
});

test("a word is found in a long text, with far fewer predictions than words", () => {
  const model = train(stream(text, 200));
  const words = Array.from({ length: 50_000 }, (_, word) => (word === 7_777 ? "topic1w1" : `x${word}`));
  const predict = vi.spyOn(Fitter.prototype, "predict");
  onTestFinished(() => predict.mockRestore());
  let predicted = 0;
  predict.mockImplementation(function (rows, scores) {
    predicted += rows.count;
    this.predictor().predict(rows, scores.reset(rows));
    return scores;
  });
  expect(model.explain(words.join(" ")).reasons[0]).toMatchObject({ kind: "word", value: "topic1w1" });
  expect(predicted).toBeLessThan(200);
});

test("typical values follow the stream, and are no row's own", () => {
  const spy = vi.spyOn(Chunker.prototype, "typicalValues");
  onTestFinished(() => spy.mockRestore());
  const moving = stream((index, random, position) => ({ z: noisy(index, random).z + (position < 500 ? 0 : 10) }), 1000);
  train(moving).explain({ z: 1 });
  const typical = [...spy.mock.results[0].value];
  for (const [rank, value] of typical.entries()) expect(Math.abs(value - 10 - (rank + 0.5) / 4)).toBeLessThan(0.15);
  expect(typical).toHaveLength(4);
  expect(moving.rows.filter(({ z }) => typical.includes(z))).toEqual([]);
});
