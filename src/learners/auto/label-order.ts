import type { Batch } from "../../features/batch.js";
import { scramble } from "../../math/scramble.js";
import { ANY_INTEGER, type Saved } from "../../storage/saved.js";

/** Rare rows come in runs shorter than this in most streams, and such runs hardly move what is tracked. */
const LONG_RUN = 16;
const MOST_RUNS = 2_048;
/** A run's fingerprint is taken from this many of its rows, evenly spaced. */
const PRINTED_ROWS = 4;

const number = new Float64Array(1);
const numberBits = new Int32Array(number.buffer);

/**
 * Tells labels that come sorted by class from a stream that has long bursts of one class. The labels look the same in
 * both, but only a real burst was observed in that order.
 */
export class LabelOrder {
  /** Of the latest observed runs, oldest first. */
  private fingerprints = new Set<number>();

  constructor(private readonly runLength: number) {}

  observe(run: Batch): void {
    const { fingerprints } = this;
    fingerprints.add(this.fingerprint(run, 0));
    if (fingerprints.size > MOST_RUNS) this.fingerprints = new Set([...fingerprints].slice(MOST_RUNS / 4));
  }

  /** Whether a chunk has common rows alone, or the others in long runs, and was not observed so. */
  seemsSorted(chunk: Batch, commonest: number): boolean {
    const labels = chunk.labels.view;
    let [rareRows, rareRuns] = [0, 0];
    for (let row = 0; row < chunk.count; row++) {
      if (labels[row] === commonest) continue;
      rareRows++;
      if (row === 0 || labels[row - 1] === commonest) rareRuns++;
    }
    return rareRows >= LONG_RUN * rareRuns && !this.wasObserved(chunk);
  }

  save(): Int32Array {
    return Int32Array.from(this.fingerprints);
  }

  restore(saved: Saved): void {
    this.fingerprints = new Set(saved.array(Int32Array, [0, MOST_RUNS], ANY_INTEGER));
  }

  /** Observed runs must cover it, but for a part of a run at each end. */
  private wasObserved(chunk: Batch): boolean {
    const { runLength, fingerprints } = this;
    const allowed = Math.min(2 * (runLength - 1), chunk.count / 2);
    let uncovered = 0;
    for (let row = 0; row < chunk.count && uncovered <= allowed; ) {
      const isKnown = row + runLength <= chunk.count && fingerprints.has(this.fingerprint(chunk, row));
      row += isKnown ? runLength : 1;
      uncovered += Number(!isKnown);
    }
    return uncovered <= allowed;
  }

  private fingerprint(rows: Batch, first: number): number {
    const [dense, offsets, keys] = [rows.dense.view, rows.offsets.view, rows.keys.view];
    let hash = 0;
    for (let step = 0; step < PRINTED_ROWS; step++) {
      const row = first + Math.floor((step * (this.runLength - 1)) / (PRINTED_ROWS - 1));
      number[0] = 0;
      for (let at = row * rows.width; at < (row + 1) * rows.width; at++) number[0] += dense[at] || 0;
      hash = scramble(hash ^ numberBits[0]) ^ numberBits[1];
      // A sum, since the order of a row's fields must not matter.
      for (let at = offsets[row]; at < offsets[row + 1]; at++) hash = (hash + keys[at]) | 0;
    }
    return hash;
  }
}
