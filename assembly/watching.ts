/**
 * Writes the watched columns of every `step`th row, as f64 rows of `outWidth`. `plan` has the `numberCount` dense
 * columns to copy, and then for each slot the column of its pool, or -1. The sparse entries are those of the sampled
 * rows alone, and their columns in `out` must be zero. Without any, `slots` is 0.
 */
export function projectRows(
  dense: usize,
  width: i32,
  step: f64,
  rowCount: i32,
  plan: usize,
  numberCount: i32,
  offsets: usize,
  slots: usize,
  values: usize,
  out: usize,
  outWidth: i32,
): void {
  for (let row = 0; row < rowCount; row++, out += outWidth << 3) {
    const from = dense + ((i32(row * step) * width) << 3);
    for (let place = 0; place < numberCount; place++) {
      const column = load<i32>(plan + (place << 2));
      store<f64>(out + (place << 3), column < width ? load<f64>(from + (column << 3)) : NaN);
    }
    if (!slots) continue;
    const end = load<i32>(offsets + (row << 2), 4) << 2;
    for (let entry = load<i32>(offsets + (row << 2)) << 2; entry < end; entry += 4) {
      const place = numberCount + load<i32>(slots + entry);
      if (place < numberCount) continue;
      store<f64>(out + (place << 3), load<f32>(values + entry));
      const pool = load<i32>(plan + (place << 2)) << 3;
      if (pool >= 0) store<f64>(out + pool, load<f64>(out + pool) + 1);
    }
  }
}
