import { expect, test } from "vitest";
import { aue } from "../../../../src/learners/baselines/drift/accuracy-ensembles.js";
import { fitPlanes } from "../../../../src/learners/baselines/drift/bases/svm.js";
import { Random } from "../../../../src/math/random.js";
import { times } from "../../chunks.js";
import { classifierAfter } from "../../models.js";

/** Each row is [label, x, weight]. Gives each class's [bias, slope]. */
function planesOf(...rows) {
  const vectors = {
    starts: Int32Array.from({ length: rows.length + 1 }, (_, row) => 2 * row),
    features: new Int32Array(2 * rows.length),
    values: Float32Array.from(rows.flatMap(([, x]) => [x, 0])),
  };
  const labels = Int32Array.from(rows, ([label]) => label);
  const weights = Uint8Array.from(rows, ([, , weight]) => weight);
  return fitPlanes(vectors, labels, weights, { featureCount: 1, classCount: 2 }, new Random(1)).map((own) => [...own]);
}

const near = (...values) => values.map((value) => expect.closeTo(value, 1));

test("rows at -2 and 2 lie on the margins, and a farther row changes nothing", () => {
  expect(planesOf([0, -2, 1], [1, 2, 1], [1, 9, 1])).toEqual([near(0, -0.5), near(0, 0.5)]);
});

test.each([
  [1, 0.5],
  [3, 1.5],
])("rows inside the margin pull by C times their weight of %i", (weight, slope) => {
  // w² / 2 + 2 × weight × (1 - w / 4) is least at w = weight / 2.
  expect(planesOf([0, -0.25, weight], [1, 0.25, weight])[1]).toEqual(near(0, slope));
});

test("a row of weight zero is not learned", () => {
  expect(planesOf([0, -2, 1], [1, 2, 1], [0, 3, 0])[1]).toEqual(near(0, 0.5));
});

test("a class that lies between two others can win", () => {
  const model = classifierAfter({ learner: aue, base: "svm" }, [
    ...times(60, 0, 1),
    ...times(20, 1, 2),
    ...times(60, 2, 3),
  ]);
  expect(model.predictMany([[1], [2], [3]]).map(({ label }) => label)).toEqual([0, 1, 2]);
});
