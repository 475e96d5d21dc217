import { expect, test } from "vitest";
import { baselines } from "../../src/evaluate/index.js";
import { Classifier } from "../../src/index.js";
import { bytesOf, disposing, payments, reloaded, trained } from "./payments.js";

test("a row that says nothing gets the weighted shares, and the lightest class is the positive one", () => {
  const model = disposing(new Classifier());
  model.learnMany([{}, {}, {}], ["b", "b", "a"], { weights: [0.5, 0.5, 9] });
  for (const each of [model, reloaded(model), reloaded(model, { predictOnly: true })]) {
    expect(each.predict({}).probabilities.a).toBeCloseTo(0.9);
    expect(each.status()).toMatchObject({ positive: "b", counts: { a: 1, b: 2 } });
  }
});

test.each(Object.values(baselines))("$name refuses any weight but 1", (learner) => {
  const model = trained(payments(20), { learner });
  const before = bytesOf(model);
  expect(() => model.learnMany([[1], [2]], ["fine", "fine"], { weights: [1, 2] })).toThrow(
    `row 1: learner "${learner.name}" takes no weight other than 1`,
  );
  expect(bytesOf(model)).toBe(before);
  model.learn([1], "fine", { weight: 1 });
});
