/** Turns f64s into i64s that have the same order, or back. */
function flipNegatives(target: usize, source: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 8) {
    const bits = load<i64>(source + at);
    store<i64>(target + at, bits ^ ((bits >> 63) >>> 1));
  }
}

/**
 * Sorts f64s, none of them NaN, with -0 before 0. There must be room for as many again after them. The merge takes no
 * branch on the values, and so is quicker than a typed array's own sort on a short sample.
 */
export function sortDoubles(values: usize, count: i32): void {
  const bytes: usize = count << 3;
  let from = values,
    to = values + bytes;
  flipNegatives(values, values, bytes);
  for (let run: usize = 8; run < bytes; run <<= 1) {
    for (let out = to, left = from; out < to + bytes; left += run) {
      const middle = min(left + run, from + bytes),
        end = min(middle + run, from + bytes);
      for (let right = middle, last = out + end - left; out < last; out += 8) {
        const a = load<i64>(left),
          b = load<i64>(right);
        const takesLeft = usize(left < middle) & (usize(right == end) | usize(a <= b));
        store<i64>(out, select(a, b, takesLeft));
        left += takesLeft << 3;
        right += (takesLeft ^ 1) << 3;
      }
    }
    const merged = to;
    to = from;
    from = merged;
  }
  flipNegatives(values, from, bytes);
}
