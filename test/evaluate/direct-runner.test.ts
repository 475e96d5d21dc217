import { expect, test, vi } from "vitest";
import { Evaluation } from "../../src/evaluate/index.js";
import { Classifier } from "../../src/index.js";
import { internalsOf } from "../../src/model/classifier.js";

class Subclass extends Classifier {
  calls = 0;

  override predictMany(rows) {
    this.calls++;
    return super.predictMany(rows);
  }
}

// Fields, categories and classes keep coming, and one field changes its kind.
const rows = Array.from({ length: 1500 }, (_, i) => ({
  amount: i % 11 === 0 ? null : Math.sin(i) + (i % 3),
  shop: i % 401 === 400 ? 7 : `shop ${i % (3 + Math.floor(i / 350))}`,
  ...(i > 620 && { late: i % 3 === 0 }),
})).with(700, {} as never);
const labels = rows.map((_, i) => (i % 17 === 0 ? null : i > 900 && i % 10 === 0 ? 1 : ["b", 5, "__proto__"][i % 3]));
const weights = rows.map((_, i) => 1 + (i % 2));

test.each([0, 70, 1100])("with a delay of %i, all is as through the public methods", (delay) => {
  const options = { learner: "linear", chunkSize: 100, observeEvery: 30 } as const;
  const subclass = new Subclass(options);
  const [direct, viaPublic] = [new Classifier(options), subclass].map((model) => {
    const predictions = [];
    const evaluation = new Evaluation(model, { delay, onPrediction: (each) => predictions.push(JSON.stringify(each)) });
    evaluation.push(rows, labels, { weights });
    evaluation.finish();
    return {
      predictions,
      result: { ...evaluation.result(), seconds: 0 },
      saved: Buffer.from(model.save()).toString("hex"),
    };
  });
  expect(subclass.calls).toBe(14 * 4);
  expect(direct).toEqual(viaPublic);
});

test("rows that bring nothing new are read once", () => {
  const model = new Classifier({ learner: "linear", chunkSize: 100 });
  const encode = vi.spyOn(internalsOf(model).encoder, "encode");
  new Evaluation(model).push(rows.slice(0, 300), labels.slice(0, 300).fill("a", 0, 100));
  const read = encode.mock.calls.filter(([source]) => "rows" in source).map(([, from, to]) => to - from);
  expect(read.reduce((total, count) => total + count)).toBe(300);
});
