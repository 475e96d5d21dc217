import type { Binned } from "./layouts.js";

export function countBins(binned: Binned, labels: Int32Array, histograms: Float32Array, weights?: Float32Array): void {
  const { bins, stride, rowCount, columnCount } = binned;
  histograms.fill(0);
  for (let column = 0; column < columnCount; column++) {
    for (let row = 0; row < rowCount; row++) {
      histograms[(labels[row] * columnCount + column) * 16 + bins[column * stride + row]] += weights ? weights[row] : 1;
    }
  }
}

export function hellinger(first: Float32Array, second: Float32Array, distances: Float32Array, noise: Float32Array) {
  for (let pair = 0; pair < distances.length; pair++) {
    let n1 = 0;
    let n2 = 0;
    let shared = 0;
    let occupied = 0;
    for (let at = pair * 16, end = at + 16; at < end; at++) {
      const p = first[at];
      const q = second[at];
      n1 += p;
      n2 += q;
      // Rounding on both sides lets the compiler use the quicker, single-precision root.
      shared += Math.fround(Math.sqrt(Math.fround(p * q)));
      occupied += +(p + q > 0);
    }
    const product = n1 * n2;
    distances[pair] = product > 0 ? Math.sqrt(Math.max(0, 2 - (2 * shared) / Math.sqrt(product))) : 0;
    noise[pair] = product > 0 ? ((occupied - 1) * (n1 + n2)) / (4 * product) : 0;
  }
}
