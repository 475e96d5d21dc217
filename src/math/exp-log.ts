// Math.exp, Math.log and fractional powers differ between engines in the last bit, and a model must not.
// These use only exactly rounded operations.

const bits = new DataView(new ArrayBuffer(8));
const LEAST_NORMAL = 2 ** -1022;

/** e^x = 2^k e^r, with r so small that its Taylor series soon ends. */
export function exp(x: number): number {
  if (!Number.isFinite(x)) return Math.exp(x);
  const k = Math.round(x / Math.LN2);
  const r = x - k * Math.LN2;
  let series = 1;
  for (let term = 13; term > 0; term--) series = 1 + (series * r) / term;
  return series * 2 ** k;
}

/** ln(2^k m) = k ln 2 + 2 artanh((m - 1) / (m + 1)), with m near 1. */
export function log(x: number): number {
  if (!(x >= LEAST_NORMAL && x < Infinity)) return Math.log(x);
  bits.setFloat64(0, x);
  const high = bits.getInt32(0);
  // 0x3fe6a09e is the high word of 1/√2.
  const k = (high - 0x3fe6a09e) >> 20;
  bits.setInt32(0, high - (k << 20));
  const m = bits.getFloat64(0);
  const s = (m - 1) / (m + 1);
  let series = 0;
  for (let odd = 21; odd > 0; odd -= 2) series = 1 / odd + series * s * s;
  return k * Math.LN2 + 2 * s * series;
}
