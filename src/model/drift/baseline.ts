import { Histograms } from "../../learners/estimators/histograms.js";
import type { Grid } from "../../learners/preprocessing/grid.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import type { Arena } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { BINS } from "../../wasm/kernels.js";
import { USED_BINS } from "./watchlist.js";

/** Rows are tested together until there are this many, which lets small windows build up their evidence. */
const RECENT_ROWS = 400;
/** Past this many rows the counts are halved. More would add little, and f32 counts must not saturate. */
const REFERENCE_ROWS = 8_000;

/** The histograms of the rows since the last change: the `recent` ones, and the `reference` that came before them. */
export class Baseline {
  readonly reference: Histograms;
  readonly recent: Histograms;

  constructor(arena: Arena) {
    this.reference = new Histograms(arena);
    this.recent = new Histograms(arena);
  }

  reset(columns: number): void {
    for (const histograms of [this.reference, this.recent]) {
      histograms.classCount = 1;
      histograms.columnCount = columns;
      histograms.block.fill(columns * BINS, 0);
    }
  }

  add(window: Histograms): void {
    addCounts(this.recent, window);
  }

  /** Moves the recent rows into the reference, if there are enough of them. */
  settle(): void {
    const { reference, recent } = this;
    const held = rowsIn(reference);
    if (rowsIn(recent) < Math.min(held, RECENT_ROWS)) return;
    const cells = recent.columnCount * BINS;
    if (held > REFERENCE_ROWS) kernels().scale(reference.block.pointer, cells, 0.5);
    addCounts(reference, recent);
    recent.block.fill(cells, 0);
  }

  save(): State {
    return { reference: this.reference.save(), recent: this.recent.save() };
  }

  restore(saved: Saved, grid: Grid): void {
    this.reference.restore(saved.at("reference"), grid, 1);
    this.recent.restore(saved.at("recent"), grid, 1);
  }
}

function addCounts(target: Histograms, added: Histograms): void {
  kernels().addScaled(target.block.pointer, added.block.pointer, 0, 1, added.columnCount * BINS, 1);
}

export function rowsIn({ block }: Histograms): number {
  const counts = block.view;
  let rows = 0;
  for (let bin = 0; bin < USED_BINS; bin++) rows += counts[bin];
  return rows;
}
