import type { Batch, Shape } from "../../features/batch.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import type { Arena } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { type Points, Scaling } from "../preprocessing/scaling.js";
import { Vocabulary } from "../preprocessing/vocabulary.js";
import type { Scores } from "../scoring/scores.js";
import { WeightTable } from "./weight-table.js";

/** Softmax regression's features and weights, however they are fitted. */
export class LinearModel {
  /** The features from this one on are scaled to unit length. */
  unitFrom = 0;
  /** For prose, the entries that a row is taken to have beyond its own, as in pivoted length normalisation. */
  pivot = 0;
  readonly scaling: Scaling;
  readonly weights: WeightTable;
  private readonly vocabulary: Vocabulary;
  /** The weights, and the tables whose rows must stay in step with theirs. */
  private readonly tables: WeightTable[];

  constructor(arena: Arena, withPieces: boolean, ...companions: WeightTable[]) {
    this.scaling = new Scaling(arena);
    this.vocabulary = new Vocabulary(arena, withPieces);
    this.weights = new WeightTable(arena);
    this.tables = [this.weights, ...companions];
  }

  /** A row of weights for the bias, then one for each dense column, then one for each sparse feature. */
  get rowCount(): number {
    return 1 + this.scaling.count + this.vocabulary.size;
  }

  /** Rows as points to learn from. Their new features and classes get weights. */
  admit(rows: Batch, from: number, to: number): Points {
    const slots = this.vocabulary.admit(rows, rows.offsets.view[from], rows.offsets.view[to]);
    for (const table of this.tables) table.extend(this.rowCount, rows.classCount);
    return this.scaling.embed(rows, from, to, slots, undefined, this.unitFrom, this.pivot);
  }

  predict(rows: Batch, scores: Scores, weights = this.weights): void {
    const slots = this.vocabulary.find(rows);
    findMargins(this.scaling.embed(rows, 0, rows.count, slots, undefined, this.unitFrom, this.pivot), weights, scores);
    scores.softmax(weights.classCount);
  }

  /** Moves the scaling by `rate` of the way to what the rows suggest. */
  rescale(rows: Batch, rate: number): void {
    const before = this.scaling.count;
    this.unitFrom = this.scaling.update(rows, rate).count;
    if (this.weights.rowCount > 0)
      for (const table of this.tables) table.insertRows(1 + before, this.unitFrom - before);
  }

  /** Past `mostWeights`, the half of the sparse features with the smallest weights go. */
  dropWeakFeatures(mostWeights: number): void {
    const { weights, vocabulary } = this;
    const room = Math.floor(mostWeights / weights.lanes);
    if (vocabulary.size <= room) return;
    const first = 1 + this.scaling.count;
    const kept = weights.strongestRows(first, room >> 1);
    const keys = vocabulary.keys.view;
    vocabulary.assign(kept.map((row) => keys[row - first]));
    for (const table of this.tables) table.keepRows(first, kept);
  }

  save(weights = this.weights): State {
    const { unitFrom, pivot } = this;
    return { unitFrom, pivot, scaling: this.scaling.save(), keys: this.vocabulary.save(), weights: weights.save() };
  }

  restore(saved: Saved, shape: Shape): void {
    this.scaling.restore(saved.at("scaling"), shape);
    this.unitFrom = saved.at("unitFrom").integer([0, this.scaling.count]);
    if (!saved.at("pivot").isAbsent) this.pivot = saved.at("pivot").number(COUNT);
    this.vocabulary.restore(saved.at("keys"), COUNT[1]);
    this.weights.restore(saved.at("weights"), [this.rowCount, this.rowCount], [1, shape.classCount]);
  }
}

/** Sets each point's log score for each of the table's classes. */
export function findMargins({ offsets, entries }: Points, table: WeightTable, margins: Scores): void {
  // biome-ignore format: kernel arguments
  kernels().scoreLinear(
    offsets.pointer, entries.pointer, margins.count, table.block.pointer, table.lanes, table.classCount,
    margins.block.pointer, margins.stride,
  );
}
