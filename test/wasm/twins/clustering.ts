import type { DenseRows, Points, SparseRows } from "./layouts.js";

export interface Embedding {
  centres: Float64Array;
  scales: Float64Array;
  weights?: Float32Array;
  unitFrom: number;
  pivot: number;
}

export interface ClusterTree {
  nodes: Int32Array;
  centres: Float32Array;
  shares: Float32Array;
  featureCount: number;
  classCount: number;
}

function squash(value: number): number {
  const held = Math.abs(value) < 1e6 ? value : Math.sign(value) * 1e6;
  return held / (1 + Math.abs(held) / 8);
}

export function embedPoints(rows: DenseRows, sparse: SparseRows, embedding: Embedding, out: Points): void {
  const { dense, width, rowCount } = rows;
  const { centres, scales, weights, unitFrom, pivot } = embedding;
  const { offsets, features, values } = out;
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    for (let column = 0; column < centres.length; column++) {
      const scaled = (dense[row * width + column] - centres[column]) * scales[column];
      if (!(Math.abs(scaled) > 1e-9)) continue;
      features[count] = column;
      values[count++] = squash(scaled) * (weights ? weights[column] : 1);
    }
    const denseEnd = count;
    for (let entry = sparse.offsets[row], end = sparse.offsets[row + 1]; entry < end; entry++) {
      if (sparse.slots[entry] < 0) continue;
      const feature = centres.length + sparse.slots[entry];
      features[count] = feature;
      values[count++] = squash(sparse.values[entry]) * (weights ? weights[feature] : 1);
    }
    offsets[row + 1] = count;
    let first = offsets[row];
    while (first < count && features[first] < unitFrom) first++;
    let square = 1e-12;
    if (weights) for (let at = first; at < count; at++) square += values[at] * values[at];
    else square += pivot + Math.max(0, denseEnd - first) + sparse.offsets[row + 1] - sparse.offsets[row];
    const shrink = 1 / Math.sqrt(square);
    for (let at = first; at < count; at++) values[at] *= shrink;
  }
}

export function meanCentres(
  { offsets, features, values }: Points,
  rows: Int32Array,
  assignment: Int32Array,
  k: number,
  cosine: boolean,
  centres: Float32Array,
  weights?: Float32Array,
): void {
  const scales = centres.length - 2 * k;
  centres.fill(0);
  for (let index = 0; index < rows.length; index++) {
    const centre = assignment[index];
    const weight = weights ? weights[rows[index]] : 1;
    centres[scales + centre] += weight;
    for (let at = offsets[rows[index]], end = offsets[rows[index] + 1]; at < end; at++) {
      centres[features[at] * k + centre] += weight * values[at];
    }
  }
  for (let centre = 0; centre < k; centre++) {
    let square = 0;
    for (let at = centre; at < scales; at += k) square += centres[at] * centres[at];
    const size = centres[scales + centre];
    const scale = 1 / (cosine ? Math.sqrt(square + 1e-12) : size || 1);
    centres[scales + centre] = scale;
    centres[scales + k + centre] = size === 0 ? -1e30 : cosine ? 0 : -0.5 * square * scale * scale;
  }
}

/** Four centres a pass, then two, so that an entry is read once for several sums held in registers. */
function nearestCentre(points: Points, row: number, centres: Float32Array, base: number, scales: number, k: number) {
  const { offsets, features, values } = points;
  const first = offsets[row];
  const end = offsets[row + 1];
  let best = -Infinity;
  let nearest = 0;
  for (let centre = 0; centre < k; ) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    const group = k - centre >= 4 ? 4 : Math.min(2, k - centre);
    if (group === 4) {
      for (let at = first; at < end; at++) {
        const sums = base + features[at] * k + centre;
        const value = values[at];
        a += value * centres[sums];
        b += value * centres[sums + 1];
        c += value * centres[sums + 2];
        d += value * centres[sums + 3];
      }
    } else {
      for (let at = first; at < end; at++) {
        const sums = base + features[at] * k + centre;
        const value = values[at];
        a += value * centres[sums];
        b += value * centres[sums + 1];
      }
    }
    for (let lane = 0; lane < group; lane++, centre++) {
      const dot = lane === 0 ? a : lane === 1 ? b : lane === 2 ? c : d;
      const closeness = dot * centres[scales + centre] + centres[scales + k + centre];
      if (closeness > best) {
        best = closeness;
        nearest = centre;
      }
    }
  }
  return nearest;
}

export function assignNearest(
  points: Points,
  rows: Int32Array,
  centres: Float32Array,
  k: number,
  assignment: Int32Array,
): number {
  let moved = 0;
  for (let index = 0; index < rows.length; index++) {
    const nearest = nearestCentre(points, rows[index], centres, 0, centres.length - 2 * k, k);
    moved += +(nearest !== assignment[index]);
    assignment[index] = nearest;
  }
  return moved;
}

export function descendClusterTree(points: Points, tree: ClusterTree, scores: Float32Array, stride: number): void {
  const { nodes, centres, shares, featureCount, classCount } = tree;
  for (let row = 0; row < points.offsets.length - 1; row++) {
    let node = 0;
    for (let k = nodes[1]; k > 0; k = nodes[2 * node + 1]) {
      const child = nodes[2 * node];
      const base = (child - 1) * (featureCount + 2);
      node = child + nearestCentre(points, row, centres, base, base + featureCount * k, k);
    }
    for (let label = 0; label < classCount; label++) scores[label * stride + row] = shares[node * classCount + label];
  }
}
