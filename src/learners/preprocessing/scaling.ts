import type { Batch, Shape } from "../../features/batch.js";
import type { State } from "../../storage/container.js";
import { FINITE, type Saved } from "../../storage/saved.js";
import { type Arena, type Doubles, type Floats, type Ints, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { ColumnProfile } from "./column-profile.js";

/** Rows as sparse vectors; assembly/points.ts gives the layout. They hold until any scaling next embeds. */
export interface Points {
  readonly offsets: Ints;
  readonly entries: Ints;
}

/** With more features than this, rows differ mostly in length, as documents do, and only direction is informative. */
export const MANY_FEATURES = 64;
/** Past every feature. */
export const NO_FEATURE = 2 ** 30;
const SAMPLE_ROWS = 64;
const NEW_RANGE = 1e4;

const points: Points = { offsets: scratch.block(Int32Array), entries: scratch.block(Int32Array) };

/** A centre and a scale for each dense column, which no outlier moves. A column that has never varied has scale 0. */
export class Scaling {
  count = 0;
  private readonly centres: Doubles;
  private readonly scales: Doubles;

  constructor(arena: Arena) {
    this.centres = arena.block(Float64Array);
    this.scales = arena.block(Float64Array);
  }

  get inUse(): number {
    return this.scales.read(this.count).filter((scale) => scale > 0).length;
  }

  /** Moves each column by `rate` of the way to what the rows suggest, and a column not yet in use all the way. */
  update(rows: Batch, rate: number): this {
    const profile = new ColumnProfile(rows, SAMPLE_ROWS);
    // The kernel reads whole vectors, and stray denormals past the end would slow it.
    const padded = rows.width + 3;
    this.centres.reserve(padded);
    const scales = this.scales.reserve(padded).view.fill(0, this.count, padded);
    const centres = this.centres.view.fill(0, this.count, padded);
    this.count = rows.width;
    for (let column = 0; column < rows.width; column++) {
      if (!profile.varies(column)) continue;
      const { centre, scale } = scalingOf(profile.sample(column));
      if (scale === 0) continue;
      const ratio = scale / scales[column];
      // No weight fitted to so different a range is worth a slow change.
      const isNewRange = ratio > NEW_RANGE || Math.abs(centre - centres[column]) * scales[column] > NEW_RANGE;
      const step = isNewRange ? 1 : rate;
      centres[column] = (1 - step) * centres[column] + step * centre;
      scales[column] = step === 1 ? scale : scales[column] * (1 + step * (Math.min(ratio, 2) - 1));
    }
    return this;
  }

  /** Rows `from` up to `to` as points. `slots` numbers the batch's sparse entries. */
  embed(
    rows: Batch,
    from: number,
    to: number,
    slots: Ints,
    weights: Floats | undefined,
    unitFrom: number,
    pivot = 0,
  ): Points {
    const count = to - from;
    const offsets = rows.offsets.view;
    points.entries.reserve(2 * (count * this.count + offsets[to] - offsets[from]));
    points.offsets.reserve(count + 1);
    // biome-ignore format: kernel arguments
    kernels().embedPoints(
      rows.dense.at(from * rows.width), count, rows.width, this.count, this.centres.pointer, this.scales.pointer,
      rows.offsets.at(from), slots.pointer, rows.values.pointer, weights?.pointer ?? 0, unitFrom, pivot,
      points.offsets.pointer, points.entries.pointer,
    );
    return points;
  }

  save(): State {
    return { centres: this.centres.read(this.count), scales: this.scales.read(this.count) };
  }

  restore(saved: Saved, { width }: Shape): void {
    const centres = saved.at("centres").array(Float64Array, [0, width], FINITE);
    this.count = centres.length;
    this.centres.assign(centres);
    this.scales.fill(this.count + 3, 0).assign(saved.at("scales").array(Float64Array, this.count, FINITE));
  }
}

/** The median, or zero where that is common, and the typical distance of the other values from it. */
function scalingOf(sorted: Float64Array): { centre: number; scale: number } {
  let zeros = 0;
  for (let index = 0; index < sorted.length; index++) if (sorted[index] === 0) zeros++;
  const centre = zeros >= sorted.length / 4 ? 0 : sorted[sorted.length >> 1];
  let others = 0;
  for (let index = 0; index < sorted.length; index++) if (sorted[index] !== centre) others++;
  // Drop the farthest 30% of them, from whichever end is farther.
  let low = 0;
  let high = sorted.length - 1;
  for (let dropped = 0; dropped < Math.ceil(0.3 * (others - 1)); dropped++) {
    if (centre - sorted[low] > sorted[high] - centre) low++;
    else high--;
  }
  const distance = Math.max(centre - sorted[low], sorted[high] - centre);
  // A field with one value differs only by being missing, which lies at the centre.
  if (distance === 0) return { centre: 0, scale: centre === 0 ? 0 : Math.min(1e300, 1 / Math.abs(centre)) };
  return { centre, scale: Math.min(1e300, 1 / distance) };
}
