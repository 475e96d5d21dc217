import { onTestFinished } from "vitest";
import { Classifier } from "../../src/index.js";
import { Random } from "../../src/math/random.js";
import { resolveOptions } from "../../src/model/options.js";
import { chunkOf, RARE, testArena } from "./chunks.js";

/** A classifier that has learned each list of examples as one chunk. */
export function classifierAfter(options, ...chunks) {
  const model = new Classifier(options);
  onTestFinished(() => model.dispose());
  for (const examples of chunks) {
    model.learnMany(
      examples.map(([, ...values]) => values),
      examples.map(([label]) => label),
    );
    model.flush();
  }
  return model;
}

/** The same for a bare learner, whose parts a test can read. The only place that builds a LearnerContext. */
export function learnerAfter(given, ...chunks) {
  const { definition, options } = resolveOptions(given);
  const learner = definition.create(options, {
    arena: testArena(),
    random: new Random(options.seed),
    chunkSize: options.chunkSize,
    observeEvery: options.observeEvery,
    columns: Array.from({ length: 16 }, (_, column) => ({ salt: column + 1 })),
  });
  for (const examples of chunks) learner.learnChunk(chunkOf(examples));
  return learner;
}

export function rareProbability(model, ...values) {
  return model.predict(values).probabilities[RARE];
}

export function agesOf(model) {
  return model.status().members.map(({ age }) => age);
}

export function weightsOf(model) {
  return model.status().members.map(({ weight }) => weight);
}
