import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { synthesise } from "../../../bench/learners/synthetic.js";
import { Classifier } from "../../../src/index.js";
import { internalsOf } from "../../../src/model/classifier.js";

const CHUNK = 100;
const { rows, labels } = synthesise("text", 4 * CHUNK + 3);

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function learnSingly(count: number, between: (model: Classifier) => unknown = () => {}) {
  const model = new Classifier({ chunkSize: CHUNK });
  onTestFinished(() => model.dispose());
  for (let row = 0; row < count; row++) {
    model.learn(rows[row], labels[row]);
    between(model);
  }
  return model;
}

test("the row that fills a chunk leaves its learning to timers, a step each", () => {
  const { backlog } = internalsOf(learnSingly(CHUNK)).chunker.fitter;
  let steps = 0;
  for (; !backlog.isEmpty; steps++) vi.advanceTimersToNextTimer();
  expect(steps).toBeGreaterThan(2);
  expect(vi.getTimerCount()).toBe(0);
});

test("a model is the same whenever the steps run", () => {
  const batched = new Classifier({ chunkSize: CHUNK });
  onTestFinished(() => batched.dispose());
  batched.learnMany(rows, labels);
  expect(vi.getTimerCount(), "timers left by a batch").toBe(0);
  for (const between of [() => {}, () => vi.runAllTimers(), (model) => model.predict(rows[0])])
    expect(Buffer.from(learnSingly(rows.length, between).save()).equals(batched.save())).toBe(true);
});

test("disposing of a model cancels its timer", () => {
  learnSingly(CHUNK).dispose();
  expect(vi.getTimerCount()).toBe(0);
});

test("a step that fails in a timer closes the model, whose next call says why", () => {
  const model = learnSingly(CHUNK);
  internalsOf(model).chunker.fitter.backlog.add(() => {
    throw new RangeError("no room");
  });
  vi.runAllTimers();
  expect(() => model.predict(rows[0])).toThrow("failed while learning (no room)");
});
