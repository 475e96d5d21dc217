import { packBytes } from "./lanes";

// A value's bin is the number of its column's edges that it reaches. The first edge is -Infinity, so only a missing
// value gets bin 0. Edges are f32 offsets from an f64 centre, which tells large, close values apart. Unused edges
// are NaN, and `edgeStride` is a multiple of 4. Bins are bytes, column after column, `binStride` apart.

@inline
function binOne(offset: f32, edges: usize, edgeCount: i32): i32 {
  const value = f32x4.splat(offset);
  let bin = 0;
  for (let edge = 0; edge < edgeCount; edge += 4) {
    bin += popcnt(i32x4.bitmask(f32x4.ge(value, v128.load(edges + (edge << 2)))));
  }
  return bin;
}


@inline
function fourOffsets(first: usize, rowBytes: i32, centre: v128): v128 {
  const third = first + 2 * rowBytes;
  const low = v128.load64_lane(first + rowBytes, v128.load64_zero(first), 1);
  const high = v128.load64_lane(third + rowBytes, v128.load64_zero(third), 1);
  return v128.shuffle<f64>(
    f32x4.demote_f64x2_zero(f64x2.sub(low, centre)),
    f32x4.demote_f64x2_zero(f64x2.sub(high, centre)),
    0,
    2,
  );
}

/** Bins the listed columns of row-major f64 rows. */
export function binDense(
  dense: usize,
  rowCount: i32,
  width: i32,
  columns: usize,
  columnCount: i32,
  centres: usize,
  edges: usize,
  edgeStride: i32,
  edgeCounts: usize,
  bins: usize,
  binStride: i32,
): void {
  const rowBytes = width << 3;
  for (let start = 0; start < rowCount; start += 16) {
    // A last, short block overlaps the one before it.
    const row = max(0, min(start, rowCount - 16));
    for (let column = 0; column < columnCount; column++) {
      const first = dense + row * rowBytes + (load<i32>(columns + (column << 2)) << 3);
      const ownEdges = edges + ((column * edgeStride) << 2);
      const edgeCount = load<i32>(edgeCounts + (column << 2));
      const centre = load<f64>(centres + (column << 3));
      const out = bins + column * binStride + row;
      if (rowCount < 16) {
        for (let i = 0; i < rowCount; i++) {
          store<u8>(out + i, binOne(<f32>(load<f64>(first + i * rowBytes) - centre), ownEdges, edgeCount));
        }
      } else {
        v128.store(out, binSixteen(first, rowBytes, f64x2.splat(centre), ownEdges, edgeCount));
      }
    }
  }
}


@inline
function binSixteen(first: usize, rowBytes: i32, centre: v128, edges: usize, edgeCount: i32): v128 {
  const a = fourOffsets(first, rowBytes, centre);
  const b = fourOffsets(first + 4 * rowBytes, rowBytes, centre);
  const c = fourOffsets(first + 8 * rowBytes, rowBytes, centre);
  const d = fourOffsets(first + 12 * rowBytes, rowBytes, centre);
  if (edgeCount > 8 && edgeCount < 16) return searchSixteen(a, b, c, d, edges, edgeCount);
  if (edgeCount > 28) return searchThirtyTwo(a, b, c, d, edges);
  let binsA = i32x4.splat(0),
    binsB = binsA,
    binsC = binsA,
    binsD = binsA;
  for (let at = edges, end = edges + (edgeCount << 2); at < end; at += 4) {
    const edge = v128.load32_splat(at);
    binsA = i32x4.sub(binsA, f32x4.le(edge, a));
    binsB = i32x4.sub(binsB, f32x4.le(edge, b));
    binsC = i32x4.sub(binsC, f32x4.le(edge, c));
    binsD = i32x4.sub(binsD, f32x4.le(edge, d));
  }
  return packBytes(binsA, binsB, binsC, binsD);
}

/** Six comparisons instead of fifteen: three find a value's group of four edges, and three its place in the group. */
@inline
function searchSixteen(a: v128, b: v128, c: v128, d: v128, edges: usize, edgeCount: i32): v128 {
  const p = v128.load(edges),
    q = v128.load(edges, 16),
    r = v128.load(edges, 32);
  const s = edgeCount > 12 ? v128.load(edges, 48) : f32x4.splat(NaN);
  // Transposed, so that lane g holds an edge of group g.
  const pq = v128.shuffle<f32>(p, q, 0, 4, 1, 5),
    rs = v128.shuffle<f32>(r, s, 0, 4, 1, 5);
  const firsts = v128.shuffle<f64>(pq, rs, 0, 2),
    seconds = v128.shuffle<f64>(pq, rs, 1, 3);
  const thirds = v128.shuffle<f64>(v128.shuffle<f32>(p, q, 2, 6, 3, 7), v128.shuffle<f32>(r, s, 2, 6, 3, 7), 0, 2);
  return packBytes(
    searchFour(a, edges, firsts, seconds, thirds),
    searchFour(b, edges, firsts, seconds, thirds),
    searchFour(c, edges, firsts, seconds, thirds),
    searchFour(d, edges, firsts, seconds, thirds),
  );
}


@inline
function searchFour(values: v128, edges: usize, firsts: v128, seconds: v128, thirds: v128): v128 {
  const minusGroup = minusReached(
    values,
    v128.load32_splat(edges, 12),
    v128.load32_splat(edges, 28),
    v128.load32_splat(edges, 44),
  );
  // Four times the group is both its first bin and the first byte of its lane.
  const base = i32x4.shl(i32x4.neg(minusGroup), 2);
  const lane = v128.or(
    i8x16.shuffle(base, base, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12),
    i32x4.splat(0x03020100),
  );
  return i32x4.sub(
    base,
    minusReached(values, i8x16.swizzle(firsts, lane), i8x16.swizzle(seconds, lane), i8x16.swizzle(thirds, lane)),
  );
}

/** Ten comparisons instead of thirty-one: three find a value's group of eight edges, and seven its place in the group. */
@inline
function searchThirtyTwo(a: v128, b: v128, c: v128, d: v128, edges: usize): v128 {
  const first = v128.load32_splat(edges, 28),
    second = v128.load32_splat(edges, 60),
    third = v128.load32_splat(edges, 92);
  const groups = i8x16.neg(
    packBytes(
      minusReached(a, first, second, third),
      minusReached(b, first, second, third),
      minusReached(c, first, second, third),
      minusReached(d, first, second, third),
    ),
  );
  const bases = i16x8.shl(groups, 2);
  const bytes = i32x4.splat(0x03020100);
  const laneA = v128.or(i8x16.shuffle(bases, bases, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3), bytes),
    laneB = v128.or(i8x16.shuffle(bases, bases, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7), bytes),
    laneC = v128.or(i8x16.shuffle(bases, bases, 8, 8, 8, 8, 9, 9, 9, 9, 10, 10, 10, 10, 11, 11, 11, 11), bytes),
    laneD = v128.or(i8x16.shuffle(bases, bases, 12, 12, 12, 12, 13, 13, 13, 13, 14, 14, 14, 14, 15, 15, 15, 15), bytes);
  let minusA = i32x4.splat(0),
    minusB = minusA,
    minusC = minusA,
    minusD = minusA;
  for (let at = edges; at < edges + 28; at += 4) {
    // Lane g holds an edge of group g.
    const own = v128.load32_lane(
      at + 96,
      v128.load32_lane(at + 64, v128.load32_lane(at + 32, v128.load32_zero(at), 1), 2),
      3,
    );
    minusA = i32x4.add(minusA, f32x4.le(i8x16.swizzle(own, laneA), a));
    minusB = i32x4.add(minusB, f32x4.le(i8x16.swizzle(own, laneB), b));
    minusC = i32x4.add(minusC, f32x4.le(i8x16.swizzle(own, laneC), c));
    minusD = i32x4.add(minusD, f32x4.le(i8x16.swizzle(own, laneD), d));
  }
  return i8x16.sub(i8x16.add(bases, bases), packBytes(minusA, minusB, minusC, minusD));
}

/** Minus the number of the three edges that each value reaches, since a true comparison is -1. */
@inline
function minusReached(values: v128, first: v128, second: v128, third: v128): v128 {
  return i32x4.add(i32x4.add(f32x4.le(first, values), f32x4.le(second, values)), f32x4.le(third, values));
}

/**
 * Bins sparse rows whose entries have a column (slot) or -1. Absent entries are zero; there is no centre.
 * `binStride` is a multiple of 32.
 */
export function binSparse(
  offsets: usize,
  slots: usize,
  values: usize,
  rowCount: i32,
  columnCount: i32,
  edges: usize,
  edgeStride: i32,
  edgeCounts: usize,
  bins: usize,
  binStride: i32,
): void {
  for (let column = 0; column < columnCount; column++) {
    const zeroBin = binOne(0, edges + ((column * edgeStride) << 2), load<i32>(edgeCounts + (column << 2)));
    const zeros = i8x16.splat(<i8>zeroBin);
    for (let at = bins + column * binStride, end = at + rowCount; at < end; at += 32) {
      v128.store(at, zeros);
      v128.store(at, zeros, 16);
    }
  }
  const edgeBytes = edgeStride << 2;
  for (let row = 0; row < rowCount; row++) {
    const out = bins + row;
    const end = load<i32>(offsets + (row << 2), 4) << 2;
    for (let entry = load<i32>(offsets + (row << 2)) << 2; entry < end; entry += 4) {
      const column = load<i32>(slots + entry);
      if (column < 0) continue;
      const ownEdges = edges + column * edgeBytes;
      let bin = popcnt(i32x4.bitmask(f32x4.le(v128.load(ownEdges), v128.load32_splat(values + entry))));
      // Most sparse columns have under four edges, and then there is no need to look up how many.
      if (!isNaN(load<f32>(ownEdges, 12)))
        bin = binOne(load<f32>(values + entry), ownEdges, load<i32>(edgeCounts + (column << 2)));
      store<u8>(out + column * binStride, bin);
    }
  }
}

/**
 * Four runs of `width` f64s: each column's least and greatest value, its missing values, and its values other than
 * 0 and 1. The runs are `width` rounded up to even apart.
 */
export function columnRanges(dense: usize, rowCount: i32, width: i32, ranges: usize): void {
  const runBytes: usize = ((width + 1) & ~1) << 3;
  const zero = f64x2.splat(0),
    one = f64x2.splat(1);
  for (let column = 0; column < width; column += 2) {
    const out = ranges + (column << 3);
    v128.store(out, f64x2.splat(Infinity));
    v128.store(out + runBytes, f64x2.splat(-Infinity));
    v128.store(out + 2 * runBytes, zero);
    v128.store(out + 3 * runBytes, zero);
  }
  // A few rows at a time stay in cache while their columns are walked.
  for (let start = 0; start < rowCount; start += 8) {
    const blockBytes = (min(8, rowCount - start) * width) << 3;
    for (let column = 0; column < width; column += 2) {
      const out = ranges + (column << 3);
      let least = v128.load(out),
        greatest = v128.load(out + runBytes);
      let missing = v128.load(out + 2 * runBytes),
        graded = v128.load(out + 3 * runBytes);
      for (let at = dense + ((start * width + column) << 3), end = at + blockBytes; at < end; at += width << 3) {
        const value = v128.load(at);
        const present = f64x2.eq(value, value);
        least = f64x2.pmin(least, value);
        greatest = f64x2.pmax(greatest, value);
        missing = f64x2.add(missing, v128.andnot(one, present));
        const binary = v128.or(f64x2.eq(value, zero), f64x2.eq(value, one));
        graded = f64x2.add(graded, v128.and(one, v128.andnot(present, binary)));
      }
      v128.store(out, least);
      v128.store(out + runBytes, greatest);
      v128.store(out + 2 * runBytes, missing);
      v128.store(out + 3 * runBytes, graded);
    }
  }
}
