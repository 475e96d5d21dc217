import { HISTOGRAM_BYTES, sumEach } from "./lanes";


@inline
function total(histogram: usize): v128 {
  return f32x4.add(
    f32x4.add(v128.load(histogram), v128.load(histogram, 16)),
    f32x4.add(v128.load(histogram, 32), v128.load(histogram, 48)),
  );
}


@inline
function rootProduct(p: usize, q: usize, at: usize): v128 {
  return f32x4.sqrt(f32x4.mul(v128.load(p + at), v128.load(q + at)));
}


@inline
function overlap(p: usize, q: usize): v128 {
  return f32x4.add(
    f32x4.add(rootProduct(p, q, 0), rootProduct(p, q, 16)),
    f32x4.add(rootProduct(p, q, 32), rootProduct(p, q, 48)),
  );
}

/** Counts are never negative, so their bits compare as integers. */
@inline
function inUse(p: usize, q: usize, at: usize, one: v128): v128 {
  return i32x4.min_s(v128.or(v128.load(p + at), v128.load(q + at)), one);
}


@inline
function occupancy(p: usize, q: usize, one: v128): v128 {
  return f32x4.add(
    f32x4.add(inUse(p, q, 0, one), inUse(p, q, 16, one)),
    f32x4.add(inUse(p, q, 32, one), inUse(p, q, 48, one)),
  );
}

/**
 * For each pair of histograms: the Hellinger distance, sqrt(2 - 2 sum sqrt(p q)), and the square
 * that sampling alone would give it, (occupied bins - 1) / 4 * (1/n1 + 1/n2). Both are 0 if either is empty.
 * A bin that holds less than one row's weight in both may count as only partly occupied.
 */
export function hellinger(first: usize, second: usize, count: i32, distances: usize, noise: usize): void {
  const zero = f32x4.splat(0),
    one = f32x4.splat(1),
    two = f32x4.splat(2);
  const last: usize = (count - 1) * HISTOGRAM_BYTES;
  for (let pair = 0; pair < count; pair += 4) {
    const a: usize = pair * HISTOGRAM_BYTES;
    const b = min(a + HISTOGRAM_BYTES, last),
      c = min(b + HISTOGRAM_BYTES, last),
      d = min(c + HISTOGRAM_BYTES, last);
    const n1 = sumEach(total(first + a), total(first + b), total(first + c), total(first + d));
    const n2 = sumEach(total(second + a), total(second + b), total(second + c), total(second + d));
    const shared = sumEach(
      overlap(first + a, second + a),
      overlap(first + b, second + b),
      overlap(first + c, second + c),
      overlap(first + d, second + d),
    );
    const occupied = sumEach(
      occupancy(first + a, second + a, one),
      occupancy(first + b, second + b, one),
      occupancy(first + c, second + c, one),
      occupancy(first + d, second + d, one),
    );
    const product = f32x4.mul(n1, n2);
    const filled = f32x4.gt(product, zero);
    const square = f32x4.mul(two, f32x4.sub(one, f32x4.div(shared, f32x4.sqrt(product))));
    v128.store(distances + (pair << 2), v128.and(filled, f32x4.sqrt(f32x4.pmax(zero, square))));
    const freedom = f32x4.mul(f32x4.sub(occupied, one), f32x4.splat(0.25));
    v128.store(noise + (pair << 2), v128.and(filled, f32x4.mul(freedom, f32x4.div(f32x4.add(n1, n2), product))));
  }
}
