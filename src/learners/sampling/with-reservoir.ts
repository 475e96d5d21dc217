import { forecast, type Learner, type LearnerContext } from "../learner.js";
import { Reservoir, type ReservoirSize } from "./reservoir.js";

/** The reservoir has taken each chunk by the time that the learner is given it. */
export interface SamplingContext extends LearnerContext {
  readonly reservoir: Reservoir;
}

/** Makes a learner that draws on a reservoir: its ensemble's, or else one that is filled and saved along with it. */
export function withReservoir(
  context: LearnerContext | SamplingContext,
  size: ReservoirSize,
  create: (context: SamplingContext) => Learner,
): Learner {
  if ("reservoir" in context) return create(context);
  const reservoir = new Reservoir(context, size);
  const learner = create({ ...context, reservoir });
  return {
    reservoir,
    learnRows: learner.learnRows?.bind(learner),
    observe: learner.observe?.bind(learner),
    predict: learner.predict.bind(learner),
    review: (chunk, scores) => reservoir.review(chunk, forecast(learner, chunk, scores)),
    learnChunk(chunk) {
      reservoir.add(chunk);
      learner.learnChunk(chunk);
    },
    status() {
      const { members, archive } = learner.status();
      return { members, archive: archive + reservoir.size };
    },
    save: (predictOnly) => ({ ...learner.save(predictOnly), reservoir: predictOnly ? undefined : reservoir.save() }),
    restore(saved, shape, predictOnly) {
      if (!predictOnly) reservoir.restore(saved.at("reservoir"), shape);
      learner.restore(saved, shape, predictOnly);
    },
  };
}
