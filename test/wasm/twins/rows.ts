import type { DenseRows } from "./layouts.js";

const PIECE = 3;

export interface KeyedRows {
  offsets: number[];
  keys: number[];
  values: number[];
}

export function gatherDense({ dense, width }: DenseRows, rows: Int32Array, outWidth: number): number[] {
  return [...rows].flatMap((row) =>
    Array.from({ length: outWidth }, (_, column) => (column < width ? dense[row * width + column] : NaN)),
  );
}

/** Appends to `out`. */
export function gatherSparse(source: KeyedRows, rows: Int32Array, withPieces: boolean, out: KeyedRows): void {
  for (const row of rows) {
    for (let entry = source.offsets[row]; entry < source.offsets[row + 1]; entry++) {
      if (!withPieces && (source.keys[entry] & 3) === PIECE) continue;
      out.keys.push(source.keys[entry]);
      out.values.push(source.values[entry]);
    }
    out.offsets.push(out.keys.length);
  }
}
