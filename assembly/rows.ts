import { arePieces, KIND_BITS, PIECE } from "./keys";

/** Copies the listed rows' f64 numbers, labels and weights. Columns that the source lacks are missing. */
export function gatherDense(
  dense: usize,
  width: i32,
  labels: usize,
  weights: usize,
  rows: usize,
  rowCount: i32,
  outDense: usize,
  outWidth: i32,
  outLabels: usize,
  outWeights: usize,
): void {
  const sharedBytes = min(width, outWidth) << 3;
  for (let index = 0; index < rowCount; index++) {
    const row = load<i32>(rows + (index << 2));
    const from = dense + ((row * width) << 3),
      to = outDense + ((index * outWidth) << 3);
    for (let at = 0; at < sharedBytes; at += 16) v128.store(to + at, v128.load(from + at));
    for (let at = sharedBytes; at < outWidth << 3; at += 8) store<f64>(to + at, NaN);
    store<i32>(outLabels + (index << 2), load<i32>(labels + (row << 2)));
    store<f32>(outWeights + (index << 2), load<f32>(weights + (row << 2)));
  }
}

/** Copies the listed rows' sparse entries, from entry `outOffsets[0]` on, and writes where each row ends. */
export function gatherSparse(
  offsets: usize,
  keys: usize,
  values: usize,
  rows: usize,
  rowCount: i32,
  withPieces: bool,
  outOffsets: usize,
  outKeys: usize,
  outValues: usize,
): void {
  let out = load<i32>(outOffsets) << 2;
  for (let index = 0; index < rowCount; index++) {
    const range = offsets + (load<i32>(rows + (index << 2)) << 2);
    const first = load<i32>(range) << 2,
      end = load<i32>(range, 4) << 2;
    if (withPieces) {
      for (let at = first; at < end; at += 16) {
        v128.store(outKeys + out + at - first, v128.load(keys + at));
        v128.store(outValues + out + at - first, v128.load(values + at));
      }
      out += end - first;
    } else {
      for (let at = first; at < end; at += 4) {
        while (at + 16 < end && arePieces(keys + at)) at += 16;
        const key = load<u32>(keys + at);
        store<u32>(outKeys + out, key);
        store<f32>(outValues + out, load<f32>(values + at));
        out += i32((key & KIND_BITS) != PIECE) << 2;
      }
    }
    store<i32>(outOffsets + (index << 2), out >> 2, 4);
  }
}

/** `count` is in 4-byte words. */
export function sameWords(first: usize, second: usize, count: i32): bool {
  let at = 0,
    differences = i32x4.splat(0);
  for (; at + 16 <= count << 2; at += 16)
    differences = v128.or(differences, v128.xor(v128.load(first + at), v128.load(second + at)));
  for (; at < count << 2; at += 4) if (load<u32>(first + at) != load<u32>(second + at)) return false;
  return !v128.any_true(differences);
}

/** Both are quicker than a typed array's own methods on the few words that a small batch has. */
export function copyWords(target: usize, source: usize, count: i32): void {
  if (count > 64 || (target > source && target < source + (count << 2))) {
    memory.copy(target, source, count << 2);
    return;
  }
  let at = 0;
  for (; at + 16 <= count << 2; at += 16) v128.store(target + at, v128.load(source + at));
  for (; at < count << 2; at += 4) store<u32>(target + at, load<u32>(source + at));
}

export function fillFloats(target: usize, count: i32, value: f32): void {
  let at = 0;
  for (; at + 16 <= count << 2; at += 16) v128.store(target + at, f32x4.splat(value));
  for (; at < count << 2; at += 4) store<f32>(target + at, value);
}

/** Copies f64 numbers into one column of row-major rows. Returns a bit for any that is missing, and one for infinity. */
export function scatterColumn(source: usize, count: i32, column: usize, width: i32): i32 {
  let found = 0;
  for (let at = source; at < source + (count << 3); at += 8, column += width << 3) {
    const value = load<f64>(at);
    store<f64>(column, value);
    if (!(abs(value) < Infinity)) found |= isNaN(value) ? 1 : 2;
  }
  return found;
}
