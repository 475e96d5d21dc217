import type { Batch, Shape } from "../../features/batch.js";
import { sequence } from "../../math/arithmetic.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { type Arena, type Floats, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { selectKeys } from "../preprocessing/key-selection.js";
import { MANY_FEATURES, NO_FEATURE, type Points, Scaling } from "../preprocessing/scaling.js";
import { Vocabulary } from "../preprocessing/vocabulary.js";
import { relativeWeights } from "../sampling/row-weights.js";
import type { CfimOptions } from "./options.js";

const allRows = scratch.block(Int32Array);
const classSums = scratch.block(Float32Array);

/** No feature is shrunk to nothing: one that says little alone may still matter deeper in the tree. */
const LEAST_WEIGHT = 0.1;
/** Damps the weight of a word that is too seldom seen to judge. */
const SELDOM = 0.02;
/** An incremental tree damps it less, since it will meet the word again. */
const SELDOM_IF_INCREMENTAL = 0.005;

/** The coordinates of one clustering tree: scaled numbers and selected sparse features, each weighted. */
export class Space {
  cosine = false;
  /** The features from this one on are scaled to unit length. */
  unitFrom = NO_FEATURE;
  readonly scaling: Scaling;
  readonly weights: Floats;
  readonly vocabulary: Vocabulary;

  constructor(arena: Arena) {
    this.scaling = new Scaling(arena);
    this.weights = arena.block(Float32Array);
    this.vocabulary = new Vocabulary(arena);
  }

  get featureCount(): number {
    return this.scaling.count + this.vocabulary.size;
  }

  fit(rows: Batch, { sparseFeatures, incremental }: CfimOptions): this {
    const numbers = this.scaling.update(rows, 1).inUse;
    const wide = numbers + this.vocabulary.assign(selectKeys(rows, sparseFeatures)).size > MANY_FEATURES;
    // Beside text, a few numbers keep their size.
    this.cosine = wide && (numbers === 0 || numbers > MANY_FEATURES);
    this.unitFrom = this.cosine ? 0 : wide ? this.scaling.count : NO_FEATURE;
    this.weighFeatures(rows, incremental ? SELDOM_IF_INCREMENTAL : SELDOM);
    return this;
  }

  embed(rows: Batch, unitFrom = this.unitFrom): Points {
    return this.scaling.embed(rows, 0, rows.count, this.vocabulary.find(rows), this.weights, unitFrom);
  }

  save(): State {
    const { cosine, unitFrom, scaling, vocabulary, weights } = this;
    return {
      cosine,
      unitFrom,
      scaling: scaling.save(),
      keys: vocabulary.save(),
      weights: weights.read(this.featureCount),
    };
  }

  restore(saved: Saved, shape: Shape, sparseFeatures: number): this {
    this.cosine = saved.at("cosine").flag();
    this.unitFrom = saved.at("unitFrom").integer([0, NO_FEATURE]);
    this.scaling.restore(saved.at("scaling"), shape);
    this.vocabulary.restore(saved.at("keys"), sparseFeatures);
    this.weights.assign(saved.at("weights").array(Float32Array, this.featureCount, [0, 100]));
    return this;
  }

  /** k-means alone follows the largest spread, informative or not. Weights stretch the features that part the classes. */
  private weighFeatures(rows: Batch, seldom: number): void {
    const { featureCount } = this;
    const { classCount } = rows;
    this.weights.fill(featureCount, 1);
    const rowWeights = relativeWeights(rows);
    const { offsets, entries } = this.embed(rows, NO_FEATURE);
    // biome-ignore format: kernel arguments
    kernels().meanCentres(
      offsets.pointer, entries.pointer, allRows.assign(sequence(rows.count)).pointer, rows.labels.pointer, rows.count,
      featureCount, classCount, false, classSums.reserve((featureCount + 2) * classCount).pointer,
      rowWeights?.pointer ?? 0,
    );
    const sizes = rows.classWeights(rowWeights);
    const present = sequence(classCount).filter((label) => sizes[label] > 0);
    const sums = classSums.view;
    const weights = this.weights.view;
    for (let feature = 0; feature < featureCount; feature++) {
      let mean = 0;
      let square = 0;
      for (const label of present) {
        const classMean = sums[feature * classCount + label] / sizes[label];
        mean += classMean / present.length;
        square += classMean ** 2 / present.length;
      }
      const spread = Math.sqrt(Math.max(0, square - mean ** 2));
      weights[feature] =
        LEAST_WEIGHT + (feature >= this.unitFrom ? spread / (Math.sqrt(square) + seldom) : Math.sqrt(spread));
    }
  }
}
