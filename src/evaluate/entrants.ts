import type { EventClassifier } from "../events/event-classifier.js";
import { isReplayable, type Replayable } from "../events/replay-port.js";
import { describe } from "../features/refusal.js";
import type { Classifier } from "../index.js";
import { resolveOptions } from "../model/options.js";
import { CustomEntrant, type CustomLearner } from "./custom-learner.js";
import type { Entrant } from "./protocols/runner.js";

/** Whatever can be evaluated. */
export type Candidate = Classifier | EventClassifier | CustomLearner;

type EventModel = EventClassifier & Replayable;

/** A user's learner takes the terms of the Classifiers beside it, so that all are scored alike, on the same rows. */
export function admit(learners: readonly Candidate[], chunkSize: number | undefined): (Entrant | EventModel)[] {
  const defaults = resolveOptions({ chunkSize }).options;
  const beside = [...learners.filter(isClassifier), ...learners.filter(isEventModel)].map(({ options }) => options);
  const terms = beside.at(0) ?? defaults;
  const odd = beside.find((options) => options.chunkSize !== (chunkSize ?? terms.chunkSize));
  if (odd && chunkSize !== undefined) {
    throw new TypeError(
      `option "chunkSize" is ${chunkSize}, but the Classifier ${describe(odd.learner)} has ${odd.chunkSize}`,
    );
  }
  if (odd && beside.length < learners.length) {
    const sizes = `${terms.chunkSize} and ${odd.chunkSize}`;
    throw new TypeError(`your own learner takes the Classifiers' chunk size, but they have ${sizes}; give them one`);
  }
  const shared = {
    chunkSize: terms.chunkSize,
    observeEvery: terms.observeEvery,
    positive: beside.find(({ positive }) => positive !== undefined)?.positive,
  };
  return learners.map((learner, i) =>
    isClassifier(learner) || isEventModel(learner)
      ? learner
      : new CustomEntrant(learner as CustomLearner, i + 1, shared),
  );
}

export function isEventModel(learner: unknown): learner is EventModel {
  return isReplayable(learner);
}

/** Not `instanceof`: the ES module and CommonJS builds each have their own class. */
function isClassifier(learner: unknown): learner is Classifier {
  const model = learner as Partial<Classifier> | null | undefined;
  return typeof model?.predictMany === "function" && typeof model.options?.observeEvery === "number";
}
