// Points are sparse vectors: `pointOffsets` gives each one's range of (feature i32, value f32) entries.

/** Grows like its argument near zero and never passes 8, so one wild value cannot swamp the rest. */
@inline
function squash(value: f64): f32 {
  const held = <f32>select<f64>(value, copysign<f64>(1e6, value), abs<f64>(value) < 1e6);
  return held / (1 + abs<f32>(held) * 0.125);
}

/** Two columns, centred and scaled, as the low f32 lanes. */
@inline
function scaleTwo(numbers: usize, centres: usize, scales: usize, at: i32): v128 {
  const offsets = f64x2.sub(v128.load(numbers + at), v128.load(centres + at));
  return f32x4.demote_f64x2_zero(f64x2.mul(offsets, v128.load(scales + at)));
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
    for (let column = 0; column < denseCount; column += 4) {
      const at = column << 3;
      const scaled = v128.shuffle<f64>(
        scaleTwo(numbers, centres, scales, at),
        scaleTwo(numbers, centres, scales, at + 16),
        0,
        2,
      );
      const held = f32x4.pmin(f32x4.splat(1e6), f32x4.pmax(f32x4.splat(-1e6), scaled));
      let four = f32x4.div(held, f32x4.add(f32x4.splat(1), f32x4.mul(f32x4.abs(held), f32x4.splat(0.125))));
      if (weights) four = f32x4.mul(four, v128.load(weights + (column << 2)));
      const features = i32x4.add(i32x4.splat(column), i32x4(0, 1, 2, 3));
      const isKept = v128.and(
        f32x4.gt(f32x4.abs(scaled), f32x4.splat(1e-9)),
        i32x4.lt_s(features, i32x4.splat(denseCount)),
      );
      const kept = i32x4.bitmask(isKept);
      const low = v128.shuffle<f32>(features, four, 0, 4, 1, 5),
        high = v128.shuffle<f32>(features, four, 2, 6, 3, 7);
      // Each entry is written, and is overwritten by the next if it is not kept.
      v128.store64_lane(out, low, 0);
      v128.store64_lane((out += (kept & 1) << 3), low, 1);
      v128.store64_lane((out += (kept & 2) << 2), high, 0);
      v128.store64_lane((out += (kept & 4) << 1), high, 1);
      out += kept & 8;
    }
    const start = load<i32>(offsets + (row << 2)),
      end = load<i32>(offsets + (row << 2), 4);
    const denseEnd = out;
    if (unitFrom >= denseCount) first = denseEnd;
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
