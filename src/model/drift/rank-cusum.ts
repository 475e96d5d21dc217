import type { BinnedRows } from "../../learners/preprocessing/grid.js";
import { BINS } from "../../wasm/kernels.js";
import { type Baseline, rowsIn } from "./baseline.js";
import { USED_BINS } from "./watchlist.js";

export const MOST_RATIO = 1e200;
const [counts, rises, falls] = [0, 0, 0].map(() => new Float64Array(USED_BINS));

/**
 * Page's CUSUM on each column's ranks, for a rise and for a fall. It weighs the distribution F of the earlier rows
 * against Lehmann's alternative F⁴, a shift of about one standard deviation, so no shape of F is assumed. `ratios` has
 * two likelihood ratios a column, each since it was last below 1. The baseline must not hold the rows yet.
 */
export function addRanks(ratios: number[], { block, count, stride }: BinnedRows, baseline: Baseline): void {
  const { reference, recent } = baseline;
  const [bins, earlier, later] = [block.view, reference.block.view, recent.block.view];
  const known = rowsIn(reference) + rowsIn(recent);
  for (let column = 0; column < recent.columnCount; column++) {
    for (let bin = 0; bin < USED_BINS; bin++) counts[bin] = earlier[column * BINS + bin] + later[column * BINS + bin];
    let rise = ratios[2 * column] ?? 1;
    let fall = ratios[2 * column + 1] ?? 1;
    for (let row = 0, due = 0; row < count; row++) {
      // F is estimated again as the rows grow by a quarter, or its own error would pile up as evidence.
      if (row >= due) {
        due = row + (known + row) / 4;
        const perRow = 1 / (known + row || 1);
        for (let bin = 0, low = 0; bin < USED_BINS; bin++) {
          const high = low + counts[bin] * perRow;
          rises[bin] = slope(low, high);
          falls[bin] = slope(1 - low, 1 - high);
          low = high;
        }
      }
      const bin = bins[column * stride + row];
      counts[bin]++;
      rise = Math.max(1, rise * rises[bin]);
      fall = Math.max(1, fall * falls[bin]);
    }
    ratios[2 * column] = Math.min(rise, MOST_RATIO);
    ratios[2 * column + 1] = Math.min(fall, MOST_RATIO);
  }
}

/** (b⁴ - a⁴) / (b - a): a bin's share under the alternative, over its share now. */
function slope(a: number, b: number): number {
  return (a + b) * (a * a + b * b);
}
