import { WeightTable } from "../../../linear/weight-table.js";

/** A class's cell for a feature: the weight of its rows in which the feature is not zero, then those values' moments. */
export const CELL = 3;
export const MEAN = 1;
export const VARIANCE = 2;

/** Less is the rounding of f32 values: the feature is a word or a flag, and only its presence tells. */
export const LEAST_VARIANCE = 1e-10;

/** All classes' cells for one feature, taken together. */
export class Pooled {
  weight = 0;
  mean = 0;
  variance = 0;

  of(cells: Float32Array, first: number, classCount: number): this {
    let weight = 0;
    let total = 0;
    let squares = 0;
    for (let at = first, end = first + CELL * classCount; at < end; at += CELL) {
      const mean = cells[at + MEAN];
      weight += cells[at];
      total += cells[at] * mean;
      squares += cells[at] * (cells[at + VARIANCE] + mean * mean);
    }
    const perRow = weight > 0 ? 1 / weight : 0;
    this.weight = weight;
    this.mean = total * perRow;
    this.variance = squares * perRow - this.mean * this.mean;
    return this;
  }
}

/**
 * A row of cells for each feature. Zero is a value apart, and the other values are taken to be normal, so that one rule
 * serves numbers, flags and words.
 */
export class FeatureStatistics extends WeightTable {
  add(feature: number, label: number, value: number, weight: number, cells: Float32Array): void {
    const at = feature * this.lanes + CELL * label;
    cells[at] += weight;
    const rate = weight / cells[at];
    const offset = value - cells[at + MEAN];
    cells[at + MEAN] += rate * offset;
    cells[at + VARIANCE] = (1 - rate) * (cells[at + VARIANCE] + rate * offset * offset);
  }

  halveWeights(): void {
    const cells = this.block.view;
    for (let first = 0; first < this.rowCount * this.lanes; first += this.lanes) {
      for (let at = first; at < first + this.classCount; at += CELL) cells[at] /= 2;
    }
  }

  /** Only a mean may be negative. */
  get isSound(): boolean {
    const { lanes, rowCount } = this;
    return this.block.view
      .subarray(0, rowCount * lanes)
      .every((value, at) => value >= 0 || (at % lanes) % CELL === MEAN);
  }
}
