import type { Batch, Shape } from "../../../../features/batch.js";
import { sequence } from "../../../../math/arithmetic.js";
import type { Random } from "../../../../math/random.js";
import type { State } from "../../../../storage/container.js";
import type { Saved } from "../../../../storage/saved.js";
import type { Arena } from "../../../../wasm/heap.js";
import { kernels } from "../../../../wasm/instance.js";
import { WeightTable } from "../../../linear/weight-table.js";
import { selectKeys } from "../../../preprocessing/key-selection.js";
import { MANY_FEATURES } from "../../../preprocessing/scaling.js";
import type { Scores } from "../../../scoring/scores.js";
import type { BaseModel } from "./base.js";
import { FeatureSpace, MAX_SPARSE_FEATURES, Vectors } from "./feature-space.js";

/** C, the cost of a row's hinge loss. */
const COST = 1;
const MAX_PASSES = 20;
/** Passes end once no row's margin is further than this from where it should be. */
const TOLERANCE = 0.1;
/** Turns margins into log scores: of two classes, a row on the margin gets 95%. */
const SHARPNESS = 1.5;

/** A linear support vector machine. */
export class LinearSvm implements BaseModel {
  /** The features from this one on are scaled to unit length. */
  private unitFrom = 0;
  private readonly space: FeatureSpace;
  private readonly table: WeightTable;

  constructor(
    arena: Arena,
    private readonly random: Random,
  ) {
    this.space = new FeatureSpace(arena);
    this.table = new WeightTable(arena);
  }

  learn(rows: Batch, weights: Uint8Array): void {
    const { space, table } = this;
    const { classCount } = rows;
    const { count, inUse } = space.scaling.update(rows, 1);
    this.unitFrom = inUse > MANY_FEATURES ? 0 : count;
    space.vocabulary.assign(selectKeys(rows, MAX_SPARSE_FEATURES));
    const vectors = new Vectors(space.embed(rows, this.unitFrom), rows.count);
    const labels = rows.labels.read(rows.count);
    table.keepRows(0, []);
    const { block, lanes } = table.extend(1 + space.size, classCount);
    const cells = block.view;
    fitPlanes(vectors, labels, weights, { featureCount: space.size, classCount }, this.random).forEach(
      (plane, label) => {
        for (let index = 0; index < plane.length; index++) cells[index * lanes + label] = SHARPNESS * plane[index];
      },
    );
  }

  predict(rows: Batch, scores: Scores): void {
    const { block, lanes, classCount } = this.table;
    const { offsets, entries } = this.space.embed(rows, this.unitFrom);
    const out = scores.block.pointer;
    kernels().scoreLinear(
      offsets.pointer,
      entries.pointer,
      rows.count,
      block.pointer,
      lanes,
      classCount,
      out,
      scores.stride,
    );
    scores.softmax(classCount);
  }

  save(): State {
    return { space: this.space.save(), unitFrom: this.unitFrom, weights: this.table.save() };
  }

  restore(saved: Saved, shape: Shape): void {
    const { size, scaling } = this.space.restore(saved.at("space"), shape);
    this.unitFrom = saved.at("unitFrom").integer([0, scaling.count]);
    this.table.restore(saved.at("weights"), [1 + size, 1 + size], [1, shape.classCount]);
  }
}

/**
 * Each class's bias and weights, by coordinate descent in the dual of Weston and Watkins's SVM: a row's own class
 * should outscore every other by 2. One class against the rest could never pick a class that lies between two others.
 * For two classes the planes are opposite, and each minimises |w|² / 2 + C Σ weight × hinge loss.
 */
export function fitPlanes(
  vectors: Vectors,
  labels: Int32Array,
  weights: Uint8Array,
  { featureCount, classCount }: { featureCount: number; classCount: number },
  random: Random,
): Float64Array[] {
  const planes = sequence(classCount).map(() => new Float64Array(1 + featureCount));
  const alphas = new Float64Array(labels.length * classCount);
  const squares = new Float64Array(labels.length).map((_, row) => squaredLength(vectors, row));
  const order = sequence(labels.length).filter((row) => weights[row] > 0);
  for (let pass = 0, worst = Infinity; pass < MAX_PASSES && worst > TOLERANCE; pass++) {
    worst = 0;
    for (let left = order.length; left > 0; left--) {
      const place = Math.floor(random.fraction() * left);
      const row = order[place];
      order[place] = order[left - 1];
      order[left - 1] = row;
      const own = planes[labels[row]];
      let ownScore = scoreOf(own, vectors, row);
      for (let rival = 0, at = row * classCount; rival < classCount; rival++, at++) {
        if (rival === labels[row]) continue;
        const shortfall = 1 - (ownScore - scoreOf(planes[rival], vectors, row)) / 2;
        const alpha = Math.min(Math.max(alphas[at] + shortfall / squares[row], 0), COST * weights[row]);
        const step = alpha - alphas[at];
        if (step === 0) continue;
        worst = Math.max(worst, Math.abs(shortfall));
        alphas[at] = alpha;
        addRow(own, vectors, row, step);
        addRow(planes[rival], vectors, row, -step);
        ownScore += step * squares[row];
      }
    }
  }
  return planes;
}

/** The bias is the weight of a feature that is always 1. */
function squaredLength({ starts, values }: Vectors, row: number): number {
  let total = 1;
  for (let at = starts[row], end = starts[row + 1]; at < end; at += 2) total += values[at] * values[at];
  return total;
}

function scoreOf(plane: Float64Array, { starts, features, values }: Vectors, row: number): number {
  let total = plane[0];
  for (let at = starts[row], end = starts[row + 1]; at < end; at += 2) total += plane[1 + features[at]] * values[at];
  return total;
}

function addRow(plane: Float64Array, { starts, features, values }: Vectors, row: number, step: number): void {
  plane[0] += step;
  for (let at = starts[row], end = starts[row + 1]; at < end; at += 2) plane[1 + features[at]] += step * values[at];
}
