import type { BinnedRows } from "../../learners/preprocessing/grid.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";

/** How closely each column's bin follows the row before. A slow column tells less than its number of rows suggests. */
export class Autocorrelation {
  /** Sums of squared distances from the window's mean. */
  private spreads: number[] = [];
  /** Sums of squared steps between neighbouring rows. */
  private steps: number[] = [];

  reset(columns: number): void {
    this.spreads = new Array<number>(columns).fill(0);
    this.steps = new Array<number>(columns).fill(0);
  }

  measure({ block, count, stride }: BinnedRows): void {
    const bins = block.view;
    for (let column = 0; column < this.steps.length; column++) {
      let total = 0;
      let squares = 0;
      let steps = 0;
      let previous = bins[column * stride];
      for (let at = column * stride; at < column * stride + count; at++) {
        const bin = bins[at];
        total += bin;
        squares += bin * bin;
        steps += (bin - previous) * (bin - previous);
        previous = bin;
      }
      this.spreads[column] += squares - (total * total) / count;
      this.steps[column] += steps;
    }
  }

  /** Rows worth one independent row: (1 + r) / (1 - r), with von Neumann's estimate 1 - r = steps / (2 spread). */
  inflation(column: number): number {
    return Math.max(1, (4 * this.spreads[column]) / Math.max(1, this.steps[column]) - 1);
  }

  save(): State {
    return { spreads: Float64Array.from(this.spreads), steps: Float64Array.from(this.steps) };
  }

  restore(saved: Saved, columns: number): void {
    this.spreads = [...saved.at("spreads").array(Float64Array, columns, COUNT)];
    this.steps = [...saved.at("steps").array(Float64Array, columns, COUNT)];
  }
}
