import { spreadMax } from "./lanes";

// A node's k centres are one f32 matrix, feature-major, so that a point's entry meets four centres in one load.
// It has featureCount rows of sums, a row of scales and a row of biases. A point's closeness to a centre is
// (point . sums) * scale + bias: the cosine, or -(squared distance) / 2 up to a constant.

/**
 * Sets each centre from the listed points assigned to it. An empty centre attracts nothing. `weights` is 0, or has an
 * f32 for each point to count as.
 */
export function meanCentres(
  pointOffsets: usize,
  entries: usize,
  rows: usize,
  assignment: usize,
  rowCount: i32,
  featureCount: i32,
  k: i32,
  cosine: bool,
  centres: usize,
  weights: usize,
): void {
  const rowBytes = k << 2;
  const scales = centres + featureCount * rowBytes;
  const biases = scales + rowBytes;
  memory.fill(centres, 0, (featureCount + 2) * rowBytes);
  for (let index = 0; index < rowCount; index++) {
    const row = load<i32>(rows + (index << 2));
    const centre = load<i32>(assignment + (index << 2)) << 2;
    const weight: f32 = weights ? load<f32>(weights + (row << 2)) : 1;
    store<f32>(scales + centre, load<f32>(scales + centre) + weight);
    const end = entries + (load<i32>(pointOffsets + (row << 2), 4) << 3);
    for (let at = entries + (load<i32>(pointOffsets + (row << 2)) << 3); at < end; at += 8) {
      const sum = centres + load<i32>(at) * rowBytes + centre;
      store<f32>(sum, load<f32>(sum) + weight * load<f32>(at, 4));
    }
  }
  for (let group = 0; group < rowBytes; group += 16) {
    let squares = f32x4.splat(0);
    for (let at = centres + group; at < scales; at += rowBytes) {
      squares = f32x4.add(squares, f32x4.mul(v128.load(at), v128.load(at)));
    }
    for (let centre = group; centre < min(group + 16, rowBytes); centre += 4) {
      const square = f32x4.extract_lane(squares, 0);
      const size = load<f32>(scales + centre);
      const scale: f32 = 1 / (cosine ? sqrt<f32>(square + 1e-12) : size > 0 ? size : 1);
      store<f32>(scales + centre, scale);
      store<f32>(biases + centre, size == 0 ? -1e30 : cosine ? 0 : -0.5 * square * scale * scale);
      squares = v128.shuffle<f32>(squares, squares, 1, 2, 3, 0);
    }
  }
}


@inline
function addEntry(sum: v128, entry: usize, group: usize, rowBytes: i32): v128 {
  return f32x4.add(sum, f32x4.mul(v128.load32_splat(entry, 4), v128.load(group + load<i32>(entry) * rowBytes)));
}

/** One point's products with four centres. Two running sums, because an addition takes longer than a load. */
@inline
function dotFour(first: usize, end: usize, group: usize, rowBytes: i32): v128 {
  let even = f32x4.splat(0),
    odd = even;
  let at = first;
  for (; at + 8 < end; at += 16) {
    even = addEntry(even, at, group, rowBytes);
    odd = addEntry(odd, at + 8, group, rowBytes);
  }
  return f32x4.add(at < end ? addEntry(even, at, group, rowBytes) : even, odd);
}


@inline
function closeness(dots: v128, scales: usize, rowBytes: i32): v128 {
  return f32x4.add(f32x4.mul(dots, v128.load(scales)), v128.load(scales + rowBytes));
}


@inline
function laneOf(top: v128, lanes: v128): i32 {
  return i32x4.bitmask(f32x4.eq(top, lanes));
}


@inline
function nearestCentre(first: usize, end: usize, centres: usize, featureCount: i32, k: i32): i32 {
  const rowBytes = k << 2;
  const scales = centres + featureCount * rowBytes;
  let best: f32 = -Infinity,
    nearest = 0,
    centre = 0;
  for (; centre + 16 <= k; centre += 16) {
    let a = f32x4.splat(0),
      b = a,
      c = a,
      d = a;
    for (let at = first; at < end; at += 8) {
      const value = v128.load32_splat(at, 4);
      const sums = centres + load<i32>(at) * rowBytes + (centre << 2);
      a = f32x4.add(a, f32x4.mul(value, v128.load(sums)));
      b = f32x4.add(b, f32x4.mul(value, v128.load(sums, 16)));
      c = f32x4.add(c, f32x4.mul(value, v128.load(sums, 32)));
      d = f32x4.add(d, f32x4.mul(value, v128.load(sums, 48)));
    }
    a = closeness(a, scales + (centre << 2), rowBytes);
    b = closeness(b, scales + (centre << 2) + 16, rowBytes);
    c = closeness(c, scales + (centre << 2) + 32, rowBytes);
    d = closeness(d, scales + (centre << 2) + 48, rowBytes);
    const top = spreadMax(f32x4.pmax(f32x4.pmax(a, b), f32x4.pmax(c, d)));
    if (f32x4.extract_lane(top, 0) > best) {
      best = f32x4.extract_lane(top, 0);
      nearest = centre + ctz(laneOf(top, a) | (laneOf(top, b) << 4) | (laneOf(top, c) << 8) | (laneOf(top, d) << 12));
    }
  }
  for (; centre < k; centre += 4) {
    const lanes = closeness(dotFour(first, end, centres + (centre << 2), rowBytes), scales + (centre << 2), rowBytes);
    const real = v128.bitselect(lanes, f32x4.splat(-Infinity), i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(k - centre)));
    const top = spreadMax(real);
    if (f32x4.extract_lane(top, 0) > best) {
      best = f32x4.extract_lane(top, 0);
      nearest = centre + ctz(laneOf(top, real));
    }
  }
  // A loaded model's sums can overflow to NaN, which matches no lane.
  return min(nearest, k - 1);
}

/** Assigns each listed point to its nearest centre, the first of equals, and returns how many moved. */
export function assignNearest(
  pointOffsets: usize,
  entries: usize,
  rows: usize,
  rowCount: i32,
  centres: usize,
  featureCount: i32,
  k: i32,
  assignment: usize,
): i32 {
  let moved = 0;
  for (let index = 0; index < rowCount; index++) {
    const range = pointOffsets + (load<i32>(rows + (index << 2)) << 2);
    const nearest = nearestCentre(
      entries + (load<i32>(range) << 3),
      entries + (load<i32>(range, 4) << 3),
      centres,
      featureCount,
      k,
    );
    moved += <i32>(nearest != load<i32>(assignment + (index << 2)));
    store<i32>(assignment + (index << 2), nearest);
  }
  return moved;
}

const BLOCK_ROWS = 64;
/** For a block of points: the node that each has reached, and the byte offsets of those not yet in a leaf. */
const reached = memory.data(BLOCK_ROWS * 4, 4);
const descending = memory.data(BLOCK_ROWS * 4, 4);

/**
 * scores[class][row] = the class's share in the leaf that the point descends to. A node is two i32: (first child,
 * children), with no children in a leaf. Node 0 is the root; every other node owns one centre, in node order.
 * Shares are laid out [node][class].
 */
export function descendClusterTree(
  pointOffsets: usize,
  entries: usize,
  rowCount: i32,
  nodes: usize,
  centres: usize,
  featureCount: i32,
  shares: usize,
  classCount: i32,
  scores: usize,
  stride: i32,
): void {
  for (let start = 0; start < rowCount; start += BLOCK_ROWS) {
    const blockBytes = min(BLOCK_ROWS, rowCount - start) << 2;
    for (let at = 0; at < blockBytes; at += 4) {
      store<i32>(reached + at, 0);
      store<i32>(descending + at, at);
    }
    // Level by level, since each step of one point waits for the last, but the steps of different points overlap.
    for (let left = load<i32>(nodes, 4) > 0 ? blockBytes : 0; left > 0;) {
      let kept = 0;
      for (let index = 0; index < left; index += 4) {
        const at = load<i32>(descending + index);
        const range = pointOffsets + (start << 2) + at;
        const parent = nodes + (load<i32>(reached + at) << 3);
        const child = load<i32>(parent);
        const own = centres + (((child - 1) * (featureCount + 2)) << 2);
        const first = entries + (load<i32>(range) << 3),
          end = entries + (load<i32>(range, 4) << 3);
        const node = child + nearestCentre(first, end, own, featureCount, load<i32>(parent, 4));
        store<i32>(reached + at, node);
        store<i32>(descending + kept, at);
        kept += i32(load<i32>(nodes + (node << 3), 4) > 0) << 2;
      }
      left = kept;
    }
    for (let at = 0; at < blockBytes; at += 4) {
      const leaf = shares + ((load<i32>(reached + at) * classCount) << 2);
      for (let label = 0; label < classCount; label++) {
        store<f32>(scores + ((label * stride + start) << 2) + at, load<f32>(leaf + (label << 2)));
      }
    }
  }
}
