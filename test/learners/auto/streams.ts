import { Random } from "../../../src/math/random.js";
import { COMMON, RARE } from "../chunks.js";
import { classifierAfter } from "../models.js";

// Seeded streams. An example is [label, ...values], and a source gives the next `count` of them.

export const CHUNK = 500;

export function sourceOf(seed, example) {
  const random = new Random(seed);
  return (count, ...settings) => Array.from({ length: count }, () => example(random, ...settings));
}

export function normal(random) {
  return Math.sqrt(-2 * Math.log(1 - random.fraction())) * Math.cos(2 * Math.PI * random.fraction());
}

/** Two normal clouds, whose centres are `gap` apart along the first of three numbers. */
export function cloud(random, rareShare, gap) {
  const label = random.fraction() < rareShare ? RARE : COMMON;
  return [label, normal(random) + (label === RARE ? gap : 0), normal(random), normal(random)];
}

/** Six uniform numbers. Each concept puts the rare class in a corner of its own pair of them. */
export function corner(random, concept) {
  const values = Array.from({ length: 6 }, () => random.fraction());
  return [values[2 * concept] + values[2 * concept + 1] > 1.4 ? RARE : COMMON, ...values];
}

/** The class is whether two signs agree, so neither number says anything alone. */
export function quadrant(random) {
  const values = Array.from({ length: 4 }, () => 2 * random.fraction() - 1);
  return [values[0] * values[1] > 0 ? RARE : COMMON, ...values];
}

export function chunksOf(source, count, ...settings) {
  return Array.from({ length: count }, () => source(CHUNK, ...settings));
}

export function rowsOf(examples) {
  return examples.map(([, ...values]) => values);
}

export function learn(model, examples) {
  model.learnMany(
    rowsOf(examples),
    examples.map(([label]) => label),
  );
}

export function mean(values) {
  return values.reduce((total, value) => total + value, 0) / values.length;
}

export function rareProbabilities(model, examples) {
  return model.predictMany(rowsOf(examples)).map(({ probabilities }) => probabilities[RARE]);
}

export function brierOf(probabilities, examples) {
  return mean(examples.map(([label], row) => (probabilities[row] - Number(label === RARE)) ** 2));
}

/** The mean of the two classes' recalls: 0.5 for any guess. */
export function balancedAccuracy(model, examples) {
  const predictions = model.predictMany(rowsOf(examples));
  return mean(
    [COMMON, RARE].map((own) =>
      mean(predictions.filter((_, row) => examples[row][0] === own).map(({ label }) => Number(label === own))),
    ),
  );
}

/** The Brier score of `later`, each run of which is predicted and perhaps observed, a chunk ahead of its labels. */
export function brierAfter(options, earlier, later, observing = false) {
  const model = classifierAfter(options);
  const run = 20;
  const scores = [...earlier, ...later].map((chunk) => {
    const probabilities = [];
    for (let from = 0; from < chunk.length; from += run) {
      const examples = chunk.slice(from, from + run);
      probabilities.push(...rareProbabilities(model, examples));
      if (observing) model.observe(rowsOf(examples));
    }
    learn(model, chunk);
    return brierOf(probabilities, chunk);
  });
  return mean(scores.slice(earlier.length));
}
