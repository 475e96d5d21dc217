import { Batch, type Shape } from "../../features/batch.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { scratch } from "../../wasm/heap.js";
import type { Learner, LearnerStatus, OptionsOf } from "../learner.js";
import { LinearModel } from "../linear/linear-model.js";
import * as v from "../option-schema.js";
import { numberIn, wholeNumberIn } from "../option-types.js";
import type { SamplingContext } from "../sampling/with-reservoir.js";
import type { Scores } from "../scoring/scores.js";
import { RidgeFit } from "./ridge-fit.js";

export const logisticOptions = {
  sampleSize: v.optional(wholeNumberIn(2, 100_000), 4_000),
  memory: v.optional(wholeNumberIn(1, 1_000_000), 8_000),
  evenShare: v.optional(numberIn(0, 1), 0.02),
};

const sample = new Batch(scratch);

/** It is refitted once the misses on new rows reach this share of those on the rows that it was fitted to. */
const STALE = 0.25;
const FIRST_ROUNDS = 3;
const MOST_WEIGHTS = 2 ** 17;

/**
 * Softmax regression that is refitted on the reservoir, with a penalty that it learns. Unlike `linear`'s steps, the fit
 * allows for correlated numbers, and holds back where the signal is weak.
 */
export class Logistic implements Learner {
  private fits = 0;
  /** The reservoir's surprise from which the next fit is due. */
  private dueAt = 0;
  /** For numbers, and for sparse features. */
  private penalty = [10, 1];
  private readonly model: LinearModel;

  constructor(
    private readonly options: OptionsOf<typeof logisticOptions>,
    private readonly context: SamplingContext,
  ) {
    this.model = new LinearModel(context.arena, false);
  }

  learnChunk(chunk: Batch): void {
    const { model, options } = this;
    const { reservoir } = this.context;
    const isNewShape = chunk.width > model.scaling.count || chunk.classCount > model.weights.classCount;
    if (reservoir.surprise < this.dueAt && !isNewShape) return;
    reservoir.draw(options.sampleSize, options, sample);
    const scale = this.weighSample();
    const fits = ++this.fits;
    // Each change of scale upsets the weights, so changes come ever more seldom.
    if (isNewShape || (fits & (fits - 1)) === 0 || fits % 32 === 0) model.rescale(sample, Math.max(0.2, 1 / fits));
    for (let round = isNewShape ? FIRST_ROUNDS : 1; round > 0; round--) {
      const fit = new RidgeFit(model, sample, this.penalty);
      if (chunk.classCount < 2) break;
      this.penalty = fit.run();
      this.dueAt = reservoir.surprise + (STALE * fit.missed) / scale / reservoir.usual.meanWeight;
    }
    model.dropWeakFeatures(MOST_WEIGHTS);
  }

  predict(rows: Batch, scores: Scores): void {
    this.model.predict(rows, scores);
  }

  status(): LearnerStatus {
    return { members: [], archive: 0 };
  }

  save(): State {
    const { fits, dueAt, penalty } = this;
    return { fits, dueAt, penalty, ...this.model.save() };
  }

  restore(saved: Saved, shape: Shape): void {
    this.fits = saved.at("fits").integer(COUNT);
    this.dueAt = saved.at("dueAt").number([0, 1e30]);
    this.penalty = saved.at("penalty").numbers(2, [0.001, 1e4]);
    this.model.restore(saved, shape);
  }

  /**
   * Scales all weights so that the rarer rows add up to their effective number, which is what the penalty must be
   * weighed against. Returns that scale.
   */
  private weighSample(): number {
    const { commonest } = this.context.reservoir.usual;
    const [weights, labels] = [sample.weights.view, sample.labels.view];
    let [total, squares] = [0, 0];
    for (let row = 0; row < sample.count; row++) {
      const weight = labels[row] === commonest ? 0 : weights[row];
      total += weight;
      squares += weight * weight;
    }
    const scale = total / squares || 1;
    for (let row = 0; row < sample.count; row++) weights[row] *= scale;
    return scale;
  }
}
