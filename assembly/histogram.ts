import { HISTOGRAM_BYTES } from "./lanes";

/** Up to this many (class, bin) cells, comparing 16 rows with each cell beats incrementing cells row by row. */
const FEW_CELLS = 8;

/**
 * Counts binned rows into f32 histograms laid out [class][column][bin]. With `labels` 0, all rows are one class.
 * `workspace` takes a byte a row. `weights` is 0, or has an f32 for each row to count as.
 */
export function countBins(
  bins: usize,
  binStride: i32,
  columnCount: i32,
  edgeCounts: usize,
  labels: usize,
  rowCount: i32,
  classCount: i32,
  workspace: usize,
  histograms: usize,
  weights: usize,
): void {
  const classBytes = columnCount * HISTOGRAM_BYTES;
  memory.fill(histograms, 0, classCount * classBytes);
  for (let row = 0; row < rowCount; row++) {
    store<u8>(workspace + row, labels ? load<i32>(labels + (row << 2)) << 4 : 0);
  }
  v128.store(workspace + rowCount, i8x16.splat(-1));

  for (let column = 0; column < columnCount; column++) {
    const ownBins = bins + column * binStride;
    const out = histograms + column * HISTOGRAM_BYTES;
    const binCount = load<i32>(edgeCounts + (column << 2)) + 1;
    if (weights) {
      for (let row = 0; row < rowCount; row++) {
        const label = labels ? load<i32>(labels + (row << 2)) : 0;
        const cell = out + label * classBytes + ((<i32>load<u8>(ownBins + row)) << 2);
        store<f32>(cell, load<f32>(cell) + load<f32>(weights + (row << 2)));
      }
    } else if (binCount * classCount <= FEW_CELLS) {
      for (let label = 0; label < classCount; label++) {
        for (let bin = 0; bin < binCount; bin++) {
          store<i32>(
            out + label * classBytes + (bin << 2),
            countCell(ownBins, workspace, rowCount, (label << 4) | bin),
          );
        }
      }
    } else {
      for (let row = 0; row < rowCount; row++) {
        const label = labels ? load<i32>(labels + (row << 2)) : 0;
        const cell = out + label * classBytes + ((<i32>load<u8>(ownBins + row)) << 2);
        store<i32>(cell, load<i32>(cell) + 1);
      }
    }
  }
  if (weights) return;
  for (let at = histograms, end = histograms + classCount * classBytes; at < end; at += 16) {
    v128.store(at, f32x4.convert_i32x4_s(v128.load(at)));
  }
}


@inline
function countCell(bins: usize, shiftedLabels: usize, rowCount: i32, cell: i32): i32 {
  const wanted = i8x16.splat(<i8>cell);
  let count = 0;
  for (let row = 0; row < rowCount; row += 16) {
    count += popcnt(i8x16.bitmask(i8x16.eq(v128.or(v128.load(bins + row), v128.load(shiftedLabels + row)), wanted)));
  }
  return count;
}
