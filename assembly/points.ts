// Points are sparse vectors: `pointOffsets` gives each one's range of (feature i32, value f32) entries.

/** Grows like its argument near zero and never passes 8, so one wild value cannot swamp the rest. */
@inline
function squash(value: f64): f32 {
  const held = <f32>select<f64>(value, copysign<f64>(1e6, value), abs<f64>(value) < 1e6);
  return held / (1 + abs<f32>(held) * 0.125);
}


@inline
function weightOf(weights: usize, feature: i32): f32 {
  return weights ? load<f32>(weights + (feature << 2)) : 1;
}

/**
 * Turns rows into points. Dense column c is feature c, at squash((x - centre) * scale); sparse slot s is feature
 * denseCount + s, at squash(x). Each is multiplied by its feature's weight. Missing values and zeros are left out.
 * The features from `unitFrom` on (0, denseCount, or past the last) are then scaled, together, to unit length. With
 * `weights` 0 every weight is 1, and they are divided by the root of their number instead, those with no slot
 * included. For words that is the same, and sparse numbers keep their size. A `pivot` is added to that number,
 * so that a word is worth about as much in a padded message as in a short one.
 */
export function embedPoints(
  dense: usize,
  rowCount: i32,
  width: i32,
  denseCount: i32,
  centres: usize,
  scales: usize,
  offsets: usize,
  slots: usize,
  values: usize,
  weights: usize,
  unitFrom: i32,
  pivot: f32,
  pointOffsets: usize,
  entries: usize,
): void {
  let out = entries;
  store<i32>(pointOffsets, 0);
  for (let row = 0; row < rowCount; row++) {
    let first = out;
    const numbers = dense + ((row * width) << 3);
    for (let column = 0; column < denseCount; column++) {
      const offset = load<f64>(numbers + (column << 3)) - load<f64>(centres + (column << 3));
      const scaled = offset * load<f64>(scales + (column << 3));
      if (!(abs<f64>(scaled) > 1e-9)) continue;
      store<i32>(out, column);
      store<f32>(out, squash(scaled) * weightOf(weights, column), 4);
      out += 8;
    }
    const start = load<i32>(offsets + (row << 2)),
      end = load<i32>(offsets + (row << 2), 4);
    const denseEnd = out;
    while (first < denseEnd && load<i32>(first) < unitFrom) first += 8;
    // Without weights the length is known beforehand, which spares a long text a second pass.
    const count = f32(end - start + (i32(denseEnd - first) >> 3));
    let shrink: f32 = weights || unitFrom > denseCount ? 1 : 1 / sqrt<f32>(1e-12 + (pivot + count));
    const token = squash(1) * shrink;
    for (let entry = start << 2; entry < end << 2; entry += 4) {
      const slot = load<i32>(slots + entry);
      const value = load<f32>(values + entry);
      store<i32>(out, denseCount + slot);
      // Nearly every sparse value is a token's 1, which needs no division.
      const scaled = value == 1 ? token : squash(value) * shrink;
      store<f32>(out, weights ? scaled * weightOf(weights, max(0, denseCount + slot)) : scaled, 4);
      out += i32(slot >= 0) << 3;
    }
    if (weights && unitFrom <= denseCount) {
      let square: f32 = 1e-12;
      for (let at = first; at < out; at += 8) square += load<f32>(at, 4) * load<f32>(at, 4);
      shrink = 1 / sqrt<f32>(square);
    }
    for (let at = first, last = weights ? out : denseEnd; at < last; at += 8)
      store<f32>(at, load<f32>(at, 4) * shrink, 4);
    store<i32>(pointOffsets + (row << 2), <i32>((out - entries) >> 3), 4);
  }
}
