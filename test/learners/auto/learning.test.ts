import { describe, expect, test } from "vitest";
import { Classifier } from "../../../src/index.js";
import { shortOrSoak } from "../../soak.js";
import { COMMON, RARE } from "../chunks.js";
import { classifierAfter } from "../models.js";
import {
  balancedAccuracy,
  brierAfter,
  CHUNK,
  chunksOf,
  cloud,
  corner,
  learn,
  mean,
  rareProbabilities,
  sourceOf,
} from "./streams.js";

const TOPICS = {
  [COMMON]: ["lunch", "meeting", "report", "tomorrow", "thanks", "agenda", "notes", "office"],
  [RARE]: ["prize", "winner", "cash", "free", "claim", "urgent", "offer", "bonus"],
};

function message(random, label) {
  const filler = Array.from({ length: 5 }, () => `word${Math.floor(60 * random.fraction())}`);
  return [label, [...random.sample(TOPICS[label], 3), ...filler].join(" ")];
}

function namesOf(model) {
  return model.status().members.map(({ name }) => name);
}

describe.each(shortOrSoak([1], [1, 2, 3]))("with seed %i", (seed) => {
  test.each([
    ["text", message],
    ["numbers", (random, label) => cloud(random, Number(label === RARE), 4)],
  ])("20 examples of %s are enough to be useful", (_, example) => {
    const source = sourceOf(seed, example);
    const model = classifierAfter({ seed });
    for (let round = 0; round < 5; round++) learn(model, [...source(3, COMMON), ...source(1, RARE)]);
    expect(model.status()).toMatchObject({ learner: "auto", learned: 20, chunks: 0 });
    expect(balancedAccuracy(model, [...source(200, COMMON), ...source(200, RARE)])).toBeGreaterThan(0.8);
  });

  test("it recovers within three chunks of an abrupt drift", () => {
    const source = sourceOf(seed, corner);
    const model = classifierAfter({ seed }, ...chunksOf(source, 12, 0));
    const before = balancedAccuracy(model, source(2_000, 0));
    const drifted = source(2_000, 1);
    expect(before).toBeGreaterThan(0.93);
    expect(balancedAccuracy(model, drifted)).toBeLessThan(0.6);
    learn(model, source(3 * CHUNK, 1));
    expect(balancedAccuracy(model, drifted)).toBeGreaterThan(before - 0.05);
  });

  test("a concept that returns is recalled, and predicted better for it", () => {
    const source = sourceOf(seed, corner);
    const past = [...chunksOf(source, 10, 0), ...chunksOf(source, 10, 1), source(CHUNK, 0)];
    const next = chunksOf(source, 2, 0);
    expect(namesOf(classifierAfter({ seed }, ...past))).toContain("recalled");
    expect(namesOf(classifierAfter({ seed, concepts: 0 }, ...past))).not.toContain("recalled");
    expect(brierAfter({ seed }, past, next)).toBeLessThan(0.9 * brierAfter({ seed, concepts: 0 }, past, next));
  });

  test("a new concept recalls none of the old ones", () => {
    const source = sourceOf(seed, corner);
    const model = classifierAfter({ seed }, ...chunksOf(source, 6, 0), ...chunksOf(source, 6, 1), source(CHUNK, 2));
    expect(namesOf(model)).not.toContain("recalled");
  });

  test("probabilities are calibrated at a rare share of 5%", () => {
    const source = sourceOf(seed, cloud);
    const model = classifierAfter({ seed }, ...chunksOf(source, 20, 0.05, 2));
    const outcomes = chunksOf(source, 60, 0.05, 2).flatMap((chunk) => {
      const probabilities = rareProbabilities(model, chunk);
      learn(model, chunk);
      return chunk.map(([label], row) => ({ given: probabilities[row], found: Number(label === RARE) }));
    });
    const edges = [0, 0.02, 0.1, 0.3, 0.6, 1.01];
    for (let band = 1; band < edges.length; band++) {
      const within = outcomes.filter(({ given }) => given >= edges[band - 1] && given < edges[band]);
      const expected = mean(within.map(({ given }) => given));
      // Three standard errors for sampling, and a tenth of the probability for the model.
      const allowed = 3 * Math.sqrt((expected * (1 - expected)) / within.length) + 0.1 * expected;
      expect(within.length).toBeGreaterThan(200);
      expect(Math.abs(mean(within.map(({ found }) => found)) - expected)).toBeLessThan(allowed);
    }
  });

  test("observing helps when classes come in bursts", () => {
    let bursting = false;
    const source = sourceOf(seed, (random) => {
      if (random.fraction() < (bursting ? 1 / 100 : 1 / 300)) bursting = !bursting;
      return cloud(random, bursting ? 0.9 : 0.02, 1.5);
    });
    const [earlier, later] = [chunksOf(source, 10), chunksOf(source, 20)];
    const options = { seed, observeEvery: 20 };
    const unobserved = brierAfter(options, earlier, later);
    expect(brierAfter(options, earlier, later, true)).toBeLessThan(0.8 * unobserved);
    expect(brierAfter({ ...options, trackShares: false }, earlier, later, true)).toBe(unobserved);
  });

  test("observing does no harm when they do not", () => {
    const source = sourceOf(seed, cloud);
    const [earlier, later] = [chunksOf(source, 10, 0.2, 1.5), chunksOf(source, 20, 0.2, 1.5)];
    const options = { seed, observeEvery: 20 };
    expect(brierAfter(options, earlier, later, true)).toBeLessThan(1.02 * brierAfter(options, earlier, later));
  });

  test("a member that adds nothing rests, and a change wakes it", () => {
    const source = sourceOf(seed, corner);
    const past = chunksOf(source, 9, 0);
    const mix = ["linear", "boost", "cfim"];
    const model = classifierAfter({ seed, mix }, ...past);
    const resting = model.status().members[2];
    expect(resting).toMatchObject({ name: "cfim", weight: 0 });
    expect(resting.age).toBeGreaterThan(0);
    // A rest is eight chunks at the least, so this one would not end by itself at the next.
    expect(resting.age).toBeLessThan(7);
    learn(model, source(CHUNK, 1));
    expect(model.status().members[2].age).toBe(0);
    expect(model.status().members[2].weight).toBeGreaterThan(0);
    const restless = classifierAfter({ seed, mix, restBelow: 0 }, ...past);
    expect(restless.status().members.map(({ age }) => age)).toEqual([0, 0, 0]);
  });
});

test("`mix` chooses the members", () => {
  const chunks = chunksOf(sourceOf(1, corner), 1, 0);
  expect(namesOf(classifierAfter({}, ...chunks))).toEqual([
    "linear",
    "boost",
    "logistic",
    "slow-boost",
    "huwrs-ip",
    "cfim",
  ]);
  expect(namesOf(classifierAfter({ mix: ["cfim", "linear"] }, ...chunks))).toEqual(["cfim", "linear"]);
});

test("the last member that votes never rests", () => {
  const model = classifierAfter({ mix: ["huwrs-ip", "cfim"], restBelow: 1 }, ...chunksOf(sourceOf(1, corner), 9, 0));
  expect(
    model
      .status()
      .members.map(({ weight }) => weight)
      .sort(),
  ).toEqual([0, 1]);
});

test.each([
  [[], /"mix" must list at least one learner, each once/],
  [["linear", "linear"], /"mix" must list at least one learner, each once/],
  [["linear", "auto"], /"mix" must be one of .* not "auto"/],
  ["linear", /"mix" must be a list of learners/],
])("a `mix` of %j is refused", (mix, reason) => {
  expect(() => new Classifier({ mix } as never)).toThrow(reason);
});
