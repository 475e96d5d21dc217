import { expect, onTestFinished, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { messages } from "./messages.js";

test("what other models predicted of the same texts changes nothing that a model learns", () => {
  const { rows, labels } = messages(300, 1);
  const create = (options = {}) => {
    const model = new Classifier({ learner: "linear", chunkSize: 100, ...options });
    onTestFinished(() => model.dispose());
    return model;
  };
  const saveAfter = (predict: () => unknown) => {
    const model = create();
    predict();
    model.learnMany(rows, labels);
    return Buffer.from(model.save());
  };
  const plain = saveAfter(() => {});
  for (const predict of [
    () => create().predictMany(rows),
    () => create().predictMany(rows.toReversed()),
    () => create().predictMany(rows.map((body) => ({ body }))),
    () => create({ fields: { text: "text" } }).predictMany(rows),
    () => create({ learner: "boost" }).predictMany(rows),
  ])
    expect(saveAfter(predict).equals(plain)).toBe(true);
});
