import type { Batch } from "../../features/batch.js";
import { scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { findMargins, type LinearModel } from "../linear/linear-model.js";
import { WeightTable } from "../linear/weight-table.js";
import type { Points } from "../preprocessing/scaling.js";
import { Scores } from "../scoring/scores.js";
import { likelihoodSlopes } from "../scoring/statistics.js";

const [margins, probabilities, shifts] = [0, 1, 2].map(() => new Scores(scratch));
const [gradient, scaled, penalties, diagonal, matrix, workspace] = [0, 1, 2, 3, 4, 5].map(() =>
  scratch.block(Float32Array),
);
const direction = new WeightTable(scratch);

/** The correlations of at most this many numbers are taken into account, since the cost grows with the cube. */
export const MOST_CORRELATED = 200;
/** Where numbers are fewer, the first categories seen, which tend to be the common ones, fill the matrix up to this. */
const LEAST_CORRELATED = 32;
const BIAS_PENALTY = 0.01;
/** Added to the matrix's diagonal, as a share of it, so that f32 can invert it. */
const JITTER = 1e-4;
const STEPS = 4;
const LONGEST_STEP = 2;
const PENALTIES = [0.01, 1_000] as const;

/** One round of fitting softmax regression with an L2 penalty: conjugate gradients, scaled by the inverse curvature. */
export class RidgeFit {
  private readonly points: Points;
  /** The table rows that the matrix covers. The others are taken as uncorrelated. */
  private readonly size: number;
  /** The first table row of a sparse feature. */
  private readonly sparseFrom: number;

  /** `penalty` has one value for numbers, and one for sparse features. */
  constructor(
    private readonly model: LinearModel,
    private readonly sample: Batch,
    private readonly penalty: readonly number[],
  ) {
    this.points = model.admit(sample, 0, sample.count);
    this.sparseFrom = 1 + model.scaling.count;
    const correlated = Math.min(model.rowCount, MOST_CORRELATED, Math.max(this.sparseFrom, LEAST_CORRELATED));
    this.size = (correlated + 3) & ~3;
    penalties.fill(model.rowCount + 4, penalty[1]).view.fill(penalty[0], 0, this.sparseFrom)[0] = BIAS_PENALTY;
    workspace.reserve(this.size + model.weights.lanes);
  }

  /** Returns the penalties that make the sample likeliest, by one step of MacKay's rule. */
  run(): number[] {
    const { weights } = this.model;
    findMargins(this.points, weights, margins.reset(this.sample));
    this.findProbabilities();
    const determined = this.invertCurvature();
    direction.copyOf(weights);
    for (let step = 0, previous = Infinity; step < STEPS; step++) {
      previous = this.findDirection(previous);
      this.searchLine();
    }
    const squares = [0, 0];
    const values = weights.block.view;
    for (let at = weights.lanes; at < weights.rowCount * weights.lanes; at++)
      squares[Number(at >= this.sparseFrom * weights.lanes)] += values[at] * values[at];
    return this.penalty.map((old, kind) => {
      // One weight's worth of the old penalty holds it where the sample says nothing.
      const likeliest = ((weights.classCount - 1) * determined[kind] + 1) / (squares[kind] + 1 / old);
      return Math.max(old / 4, PENALTIES[0], Math.min(old * 4, PENALTIES[1], likeliest));
    });
  }

  /** The weighted sum of 1 - p(label), after `run`. */
  get missed(): number {
    const { labels, weights, count } = this.sample;
    const [own, label, weight] = [probabilities.block.view, labels.view, weights.view];
    let total = 0;
    for (let row = 0; row < count; row++) total += weight[row] * (1 - own[label[row] * probabilities.stride + row]);
    return total;
  }

  private findProbabilities(): void {
    probabilities.reset(margins).add(margins, 1);
    probabilities.softmax();
  }

  /** Returns how many weights of each kind the sample determines, rather than the penalty. */
  private invertCurvature(): number[] {
    const { points, sample, size } = this;
    const { rowCount } = this.model;
    // biome-ignore format: kernel arguments
    kernels().addCurvature(
      points.offsets.pointer, points.entries.pointer, sample.count, sample.weights.pointer, probabilities.block.pointer,
      probabilities.stride, sample.classCount, diagonal.fill(rowCount + 4, 0).pointer, matrix.fill(size * size, 0).pointer,
      size, workspace.pointer,
    );
    const [cells, own, penalty] = [matrix.view, diagonal.view, penalties.view];
    for (let row = 0; row < size; row++) {
      own[row] = penalty[row] + JITTER * cells[row * (size + 1)];
      cells[row * (size + 1)] += own[row];
    }
    kernels().invert(matrix.pointer, size);
    const determined = [0, 0];
    for (let row = 1; row < rowCount; row++) {
      if (row >= size) own[row] = 1 / (own[row] + penalty[row]);
      const penalised = own[row] * (row < size ? cells[row * (size + 1)] : penalty[row]);
      determined[Number(row >= this.sparseFrom)] += Math.max(0, 1 - penalised);
    }
    return determined;
  }

  /** Fletcher and Reeves's update. Takes and returns the gradient's squared length, as the curvature measures it. */
  private findDirection(previous: number): number {
    const { points, sample, size } = this;
    const { rowCount, lanes, block } = this.model.weights;
    const length = rowCount * lanes;
    gradient.fill(length + 4 * lanes, 0);
    scaled.fill(length + 4 * lanes, 0);
    // biome-ignore format: kernel arguments
    kernels().addGradient(
      points.offsets.pointer, points.entries.pointer, sample.count, sample.labels.pointer, sample.weights.pointer,
      probabilities.block.pointer, probabilities.stride, sample.classCount, lanes, gradient.pointer, workspace.pointer,
    );
    const [slopes, steps, weights, penalty, inverse] = [gradient, scaled, block, penalties, diagonal].map(
      ({ view }) => view,
    );
    for (let row = 0, at = 0; row < rowCount; row++) {
      for (const end = at + lanes; at < end; at++) {
        slopes[at] -= penalty[row] * weights[at];
        if (row >= size) steps[at] = slopes[at] * inverse[row];
      }
    }
    kernels().addProduct(matrix.pointer, size, gradient.pointer, lanes, scaled.pointer);
    let square = 1e-30;
    for (let at = 0; at < length; at++) square += steps[at] * slopes[at];
    const kept = Math.max(0, Math.min(1, square / previous));
    const heading = direction.block.view;
    for (let at = 0; at < length; at++) heading[at] = steps[at] + kept * heading[at];
    return square;
  }

  /** A Newton step along the direction, and a second that corrects it. */
  private searchLine(): void {
    const { sample } = this;
    const { rowCount, lanes, block } = this.model.weights;
    findMargins(this.points, direction, shifts.reset(sample));
    const [heading, weights, penalty] = [direction.block.view, block.view, penalties.view];
    let [pull, stiffness] = [0, 1e-30];
    for (let row = 0, at = 0; row < rowCount; row++) {
      for (const end = at + lanes; at < end; at++) {
        pull += penalty[row] * heading[at] * weights[at];
        stiffness += penalty[row] * heading[at] * heading[at];
      }
    }
    let distance = 0;
    for (let pass = 0; pass < 2; pass++) {
      const [slope, curvature] = likelihoodSlopes([shifts], probabilities, sample);
      const newton = (slope - pull - distance * stiffness) / (curvature + stiffness) || 0;
      const step = Math.max(-0.9 * distance, Math.min(LONGEST_STEP, newton));
      distance += step;
      margins.add(shifts, step);
      this.findProbabilities();
    }
    kernels().addScaled(block.pointer, direction.block.pointer, 0, 1, rowCount * lanes, distance);
  }
}
