import { exp, ln } from "./lanes";

// Scores are f32, class after class, `stride` rows apart.

/** The likelier class has odds of exactly 1, which saves one of two exponentials. */
@inline
function softmaxOfTwo(first: usize, second: usize): void {
  const gap = f32x4.sub(v128.load(second), v128.load(first));
  const one = f32x4.splat(1),
    odds = exp(f32x4.neg(f32x4.abs(gap)));
  const sum = f32x4.add(one, odds),
    isSecond = f32x4.gt(gap, f32x4.splat(0));
  v128.store(first, f32x4.div(v128.bitselect(odds, one, isSecond), sum));
  v128.store(second, f32x4.div(v128.bitselect(one, odds, isSecond), sum));
}

/** Turns each row's log scores into probabilities, in place. */
export function softmax(scores: usize, stride: i32, classCount: i32, rowCount: i32): void {
  const classBytes = stride << 2;
  for (let row = 0; row < rowCount; row += 4) {
    const first = scores + (row << 2);
    if (classCount == 2) {
      softmaxOfTwo(first, first + classBytes);
      continue;
    }
    const end = first + classCount * classBytes;
    let top = v128.load(first);
    for (let at = first + classBytes; at < end; at += classBytes) top = f32x4.pmax(top, v128.load(at));
    let sum = f32x4.splat(0);
    for (let at = first; at < end; at += classBytes) {
      const odds = exp(f32x4.sub(v128.load(at), top));
      sum = f32x4.add(sum, odds);
      v128.store(at, odds);
    }
    for (let at = first; at < end; at += classBytes) v128.store(at, f32x4.div(v128.load(at), sum));
  }
}

/** target += weight * source. */
export function addScaled(
  target: usize,
  source: usize,
  stride: i32,
  classCount: i32,
  rowCount: i32,
  weight: f32,
): void {
  const weights = f32x4.splat(weight);
  for (let label = 0; label < classCount; label++) {
    for (let row = 0; row < rowCount; row += 4) {
      const at = (label * stride + row) << 2;
      v128.store(target + at, f32x4.add(v128.load(target + at), f32x4.mul(v128.load(source + at), weights)));
    }
  }
}

/** target = ln(source + floor). */
export function logarithms(
  target: usize,
  source: usize,
  stride: i32,
  classCount: i32,
  rowCount: i32,
  floor: f32,
): void {
  for (let label = 0; label < classCount; label++) {
    for (let row = 0; row < rowCount; row += 4) {
      const at = (label * stride + row) << 2;
      v128.store(target + at, ln(f32x4.add(v128.load(source + at), f32x4.splat(floor))));
    }
  }
}

export function scale(values: usize, count: i32, factor: f32): void {
  for (let at = values; at < values + (count << 2); at += 16)
    v128.store(at, f32x4.mul(v128.load(at), f32x4.splat(factor)));
}

/** Writes each row's scores, row after row, as f64 shares: a share near 1 then keeps its distance from it. */
export function writeShares(scores: usize, stride: i32, classCount: i32, rowCount: i32, out: usize): void {
  const classBytes = stride << 2,
    rowBytes = classCount << 3;
  for (let row = 0; row < rowCount; row += 2, out += rowBytes) {
    const first = scores + (row << 2);
    const end = first + classCount * classBytes;
    let total = f64x2.splat(0);
    for (let at = first; at < end; at += classBytes) total = f64x2.add(total, twoScores(at));
    for (let at = first; at < end; at += classBytes, out += 8) {
      const shares = f64x2.div(twoScores(at), total);
      v128.store64_lane(out, shares, 0);
      v128.store64_lane(out + rowBytes, shares, 1);
    }
  }
}


@inline
function twoScores(at: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(at));
}
