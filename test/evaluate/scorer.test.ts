import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Scorer } from "../../src/evaluate/scorer.js";
import reference from "./fixtures/scikit-learn.json";

function score(rows, options = {}) {
  const scorer = new Scorer(options);
  for (const [actual, label, probabilities = {}] of rows) scorer.add(actual, label, probabilities);
  return scorer.result();
}

// The values are from scikit-learn 1.9.1; fixtures/scikit-learn.py writes them.
describe(`agrees with scikit-learn ${reference.version}`, () => {
  describe.each(reference.cases)("$name", ({ options, classes, rows, positive, metrics }) => {
    test.each(["listed", "left out"])("with zero probabilities %s", (zeros) => {
      const scorer = new Scorer(options);
      rows.forEach(([actual, label, ...tenths], i) => {
        const entries = classes.map((name, k) => [name, tenths[k] / 10]).filter(([, p]) => zeros === "listed" || p > 0);
        scorer.add(classes[actual], classes[label], Object.fromEntries(entries));
        if ((i + 1) % reference.chunk === 0) scorer.endChunk();
        // Reading a result must not disturb the later ones.
        if (i % 7 === 0) scorer.result();
      });
      const result = scorer.result();
      expect(result.positive).toBe(positive);
      expect(Object.keys(result.classes).sort()).toEqual(classes);
      expect(result.metrics).toMatchObject(
        Object.fromEntries(Object.entries(metrics).map(([name, value]) => [name, expect.closeTo(value, 12)])),
      );
    });
  });
});

test("the areas match their definitions over all pairs of rows", () => {
  const scores = fc.array(fc.oneof(fc.constantFrom(0, 0.5, 1), fc.double({ min: 0, max: 1, noNaN: true })), {
    minLength: 1,
    maxLength: 150,
    size: "max",
  });
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const atLeast = (values, threshold) => values.filter((value) => value >= threshold).length;
  fc.assert(
    fc.property(scores, scores, (yes, no) => {
      const rows = [...yes.map((p) => ["yes", "no", { yes: p }]), ...no.map((p) => ["no", "no", { yes: p }])];
      const { rocAuc, averagePrecision } = score(rows, { positive: "yes" }).metrics;
      expect(rocAuc).toBeCloseTo(mean(yes.flatMap((p) => no.map((n) => (Math.sign(p - n) + 1) / 2))), 10);
      expect(averagePrecision).toBeCloseTo(mean(yes.map((p) => atLeast(yes, p) / atLeast([...yes, ...no], p))), 10);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("with no rows, every metric is null", () => {
  const { metrics, ...counts } = score([]);
  expect(counts).toEqual({ scored: 0, classes: {}, positive: null });
  expect(new Set(Object.values(metrics))).toEqual(new Set([null]));
});

test("with one class, kappa and ROC AUC are null", () => {
  expect(score([["a", "a", { a: 1 }]]).metrics).toMatchObject({ accuracy: 1, kappa: null, rocAuc: null });
});

test("a positive class that never occurs has no metrics of its own", () => {
  const { metrics } = score([["a", "a", { a: 1 }]], { positive: "z" });
  expect(metrics).toMatchObject({ accuracy: 1, precision: null, recall: null, averagePrecision: null });
});

test("a null label is a mistake", () => {
  const { metrics } = score([
    ["a", null],
    ["b", "b"],
  ]);
  expect(metrics).toMatchObject({ accuracy: 0.5, gMean: 0, precision: 0, recall: 0, kappa: expect.closeTo(1 / 3) });
});

test("labels that print the same are one class", () => {
  expect(score([[1, "1", { 1: 1 }]], { positive: 1 })).toMatchObject({ positive: "1", metrics: { recall: 1 } });
});

test("meanChunkKappa skips a chunk where kappa is 0/0, and both means skip an empty one", () => {
  const scorer = new Scorer();
  for (const chunk of [["aa", "aa"], [], ["ab", "ba"]]) {
    for (const [actual, label] of chunk) scorer.add(actual, label, {});
    scorer.endChunk();
  }
  expect(scorer.result().metrics).toMatchObject({ meanChunkAccuracy: 0.5, meanChunkKappa: -1 });
});

test.each([Number.NaN, -0.1, 1.5, "0.5", null])("a probability of %o is refused, and changes nothing", (bad) => {
  const scorer = new Scorer();
  scorer.add("a", "a", { a: 0.7, b: 0.3 });
  const before = scorer.result();
  expect(() => scorer.add("b", "a", { a: 0.9, b: bad })).toThrow('the probability of "b" must be a number from 0 to 1');
  expect(scorer.result()).toEqual(before);
});

test("a row with no actual label is refused", () => {
  expect(() => score([[null, "a"]])).toThrow("no actual label");
});

test("a misspelt option is refused, and empty probabilities are none", () => {
  expect(() => new Scorer({ postive: "a" })).toThrow('unknown option "postive"');
  const scorer = new Scorer();
  for (const actual of ["a", "b"]) scorer.add(actual, "a", {});
  expect(scorer.result().metrics).toMatchObject({ accuracy: 0.5, logLoss: null });
});

test("a lone class is not called positive, and has no average precision even if it is named", () => {
  const rows = Array(30).fill(["a", "a", { a: 1 }]);
  const metrics = { gMean: null, precision: null, f1: null, averagePrecision: null };
  expect(score(rows)).toMatchObject({ positive: null, metrics: { ...metrics, recall: null } });
  expect(score(rows, { positive: "a" })).toMatchObject({ positive: "a", metrics: { ...metrics, recall: 1 } });
});
