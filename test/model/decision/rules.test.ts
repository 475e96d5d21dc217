import { describe, expect, test } from "vitest";
import { Scorer } from "../../../src/evaluate/scorer.js";
import { AdaptiveThreshold } from "../../../src/model/decision/adaptive-threshold.js";
import { createRule } from "../../../src/model/decision/decision.js";
import { BINS, binOf, thresholdAt } from "../../../src/model/decision/score-histogram.js";
import { seeded } from "../../contract/streams.js";

const ROWS = 500;

/** Scores of unit normals that are `gap` apart: the true probabilities, unless `bias` shifts the rare log odds. */
function chunks(count, { shares = [0.95, 0.05], gap = 2, bias = 0, seed = 1 } = {}) {
  const random = seeded(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: count }, () => {
    const labels = Int32Array.from({ length: ROWS }, () => {
      let left = random();
      return shares.findIndex((share) => {
        left -= share;
        return left < 1e-12;
      });
    });
    const rows = [...labels].flatMap((label) => {
      const odds = shares.map((share, own) =>
        own === 0 ? share : share * Math.exp(gap * (normal() + (own === label ? gap : 0) - gap / 2) + bias),
      );
      const total = odds.reduce((a, b) => a + b);
      return odds.map((value) => value / total);
    });
    const weights = new Float32Array(ROWS).fill(1);
    return { labels, weights, probabilities: Float64Array.from(rows), count: ROWS, classCount: shares.length };
  });
}

/** Gives kappa, and the precision and recall of `positive` with the rows that each counts. */
function run(rule, stream, positive = 1) {
  const [all, own] = [new Scorer(), new Scorer({ positive: true })];
  const counted = { precision: 0, recall: 0 };
  for (const chunk of stream) {
    const { labels, probabilities, classCount } = chunk;
    labels.forEach((label, row) => {
      const chosen = rule.choose(probabilities, row * classCount, classCount, positive);
      counted.precision += Number(chosen === positive);
      counted.recall += Number(label === positive);
      all.add(label, chosen, {});
      own.add(label === positive, chosen === positive, {});
    });
    rule.update?.(chunk, positive);
  }
  return { ...own.result().metrics, kappa: all.result().metrics.kappa, counted };
}

test("a cut's threshold lies between its bin and the one below", () => {
  for (let cut = 100; cut < BINS - 100; cut++) {
    const threshold = thresholdAt(cut);
    const step = 1e-3 * Math.min(threshold, 1 - threshold);
    expect([binOf(threshold - step), binOf(threshold + step)]).toEqual([cut - 1, cut]);
  }
  expect([0, 1].map(binOf)).toEqual([0, BINS - 1]);
});

describe("the adaptive threshold", () => {
  test.each([
    ["calibrated scores", {}],
    ["scores that are too high", { bias: 3 }],
    ["scores that are too low", { bias: -3 }],
    ["few rare rows", { shares: [0.995, 0.005] }],
    ["a rare first class", { shares: [0.05, 0.95] }],
  ])("nears the best threshold in hindsight, for %s", (_, settings) => {
    const stream = chunks(100, settings);
    const fixed = Array.from({ length: 19 }, (_, step) => 1 / (1 + Math.exp(4.5 - step / 2)));
    const best = Math.max(...fixed.map((threshold) => run(createRule({ threshold }), stream).kappa));
    expect(run(new AdaptiveThreshold(), stream).kappa).toBeGreaterThan(best - 0.03);
  });

  test("beats argmax with three classes", () => {
    const stream = chunks(60, { shares: [0.92, 0.05, 0.03], gap: 1.3 });
    expect(run(new AdaptiveThreshold(), stream).kappa).toBeGreaterThan(run(createRule("argmax"), stream).kappa + 0.05);
  });

  test("stays between classes that are far apart", () => {
    expect(run(new AdaptiveThreshold(), chunks(20, { gap: 10 })).kappa).toBe(1);
  });
});

describe.each(["precision", "recall"])("a target %s", (metric) => {
  function expectMet(reached, target) {
    // A run ends with some hits still owed. They weigh most where a high precision leaves few rows flagged.
    expect(reached[metric] * reached.counted[metric]).toBeGreaterThan(target * reached.counted[metric] - 15);
    expect(reached[metric]).toBeGreaterThan(target - 0.02);
    expect(reached[metric]).toBeLessThan(target + 0.06);
  }

  test.each([0.5, 0.7, 0.9])("of %d is met on a long stream, and after each drift", (target) => {
    const rule = createRule({ [metric]: target });
    for (const drift of [{}, { bias: 2 }, { bias: -2, gap: 1.8 }, { shares: [0.9, 0.1] }]) {
      expectMet(run(rule, chunks(200, drift)), target);
    }
  });

  test("is met for one of three classes, and for the next positive class", () => {
    const rule = createRule({ [metric]: 0.8 });
    for (const positive of [1, 2]) expectMet(run(rule, chunks(150, { shares: [0.8, 0.1, 0.1] }), positive), 0.8);
  });

  test("keeps what it knows when the other of two classes becomes positive", () => {
    const [turned, steady] = [1, 0].map((first) => {
      const rule = createRule({ [metric]: 0.8 });
      run(rule, chunks(20, { shares: [0.5, 0.5], gap: 1, bias: 2 }), first);
      const [chunk] = chunks(1, { shares: [0.5, 0.5], gap: 1, bias: 2 });
      rule.update({ ...chunk, count: 1 }, 0);
      return rule.threshold(2, 0);
    });
    expect(turned).toBeCloseTo(steady, 1);
  });

  test("makes no mistakes that it does not have to", () => {
    const { precision, recall } = run(createRule({ [metric]: 0.6 }), chunks(40, { gap: 10 }));
    expect(Math.min(precision, recall)).toBeGreaterThan(0.99);
  });
});

test("a precision that is out of reach flags next to nothing", () => {
  expect(run(createRule({ precision: 0.9 }), chunks(60, { gap: 0.2 })).recall).toBeLessThan(0.01);
});

test("costs set the threshold, below which the likeliest other class wins", () => {
  const rule = createRule({ costs: { falsePositive: 1, falseNegative: 9 } });
  const rows = Float64Array.of(0.11, 0.3, 0.59, 0.09, 0.31, 0.6);
  expect([rule.threshold(3, 0), rule.choose(rows, 0, 3, 0), rule.choose(rows, 3, 3, 0)]).toEqual([0.1, 0, 2]);
});
