import { HISTOGRAM_BYTES, spreadMax } from "./lanes";

// A tree is a list of splits, parents first, each four u16: (column, threshold, low, high). Rows whose bin is above
// the threshold go to `high`. A link below MAX_LEAVES is a leaf; any other is MAX_LEAVES + a split's index.
// Leaves are f32 class shares, laid out [leaf][class].
export const MAX_LEAVES = 256;
export const SPLIT_BYTES = 8;

const MAX_NODES = 2 * MAX_LEAVES;
/** A queued node is four i32: (first entry, end entry, depth, address of its link). */
const NODE_BYTES = 16;
/** An entry is a row and its label in one integer, which saves a load in the histogram loop. */
const LABEL_BITS = 10;
const LABEL_MASK = (1 << LABEL_BITS) - 1;
/** In smoothing, a node's rows count for at least this much each, so that a pure leaf of a light class keeps its say. */
const LEAST_ROW_WEIGHT: f32 = 0.2;

export function treeWorkspaceBytes(rowCount: i32, columnCount: i32, classCount: i32): i32 {
  const classBytes = (classCount + 1) * (4 * HISTOGRAM_BYTES + 8);
  return MAX_NODES * (NODE_BYTES + 4 * classCount) + classBytes + 8 * rowCount + 4 * columnCount;
}

// What the steps of one growTree call share.
let binsStart: usize = 0,
  binsStride = 0;
let classWeights: usize = 0,
  presentClasses: usize = 0,
  presentCount = 0;
let histograms: usize = 0;
/** With weights, a class's histograms hold its weight, and those of one more class, listed last, hold the rows. */
let rowWeights: usize = 0,
  rowHistograms = 0,
  listedCount = 0;
let nodeWeight: f32 = 0;
let randomState: u32 = 0;
let bestImpurity: f32 = 0,
  bestColumn = 0,
  bestThreshold = 0;

/**
 * Grows a probability tree, level by level, on the listed rows and columns, and returns its number of splits. A
 * split minimises the sum over sides and classes of sqrt(n_c (n - n_c)); with two classes that is the split of the
 * greatest Hellinger distance. Each node tries about `tries` random columns. Its shares are smoothed by `smoothing`
 * rows of its parent's. `weights` is 0, or has a positive i32 for each row, with a sum below 2^24. Splits and shares
 * then follow the weights, `smoothing` is in rows of the mean weight, and `minLeaf` still counts rows.
 */
export function growTree(
  bins: usize,
  binStride: i32,
  labels: usize,
  classCount: i32,
  rows: usize,
  rowCount: i32,
  subspace: usize,
  columnCount: i32,
  tries: i32,
  maxDepth: i32,
  minLeaf: i32,
  smoothing: f32,
  seed: u32,
  workspace: usize,
  splits: usize,
  leaves: usize,
  weights: usize,
): i32 {
  const queue = workspace;
  const shareBytes = classCount << 2;
  const shares = queue + MAX_NODES * NODE_BYTES;
  histograms = shares + MAX_NODES * shareBytes;
  rowHistograms = 4 * classCount * HISTOGRAM_BYTES;
  classWeights = histograms + rowHistograms + 4 * HISTOGRAM_BYTES;
  presentClasses = classWeights + shareBytes;
  const entries = presentClasses + shareBytes + 4;
  const spare = entries + (rowCount << 2);
  const columns = spare + (rowCount << 2);
  binsStart = bins;
  binsStride = binStride;
  rowWeights = weights;
  randomState = seed | 1;

  memory.copy(columns, subspace, columnCount << 2);
  for (let index = 0; index < rowCount; index++) {
    const row = load<i32>(rows + (index << 2));
    store<i32>(entries + (index << 2), (row << LABEL_BITS) | load<i32>(labels + (row << 2)));
  }
  enqueue(queue, 0, rowCount, 0, 0);
  let nodeCount = 1,
    splitCount = 0,
    leafCount = 0;
  let perWeight: f32 = 0;
  for (let node = 0; node < nodeCount; node++) {
    const record = queue + node * NODE_BYTES;
    const from = load<i32>(record),
      to = load<i32>(record, 4),
      depth = load<i32>(record, 8);
    const link = load<usize>(record, 12);
    const first = entries + (from << 2),
      end = entries + (to << 2);
    const size = to - from;
    countClasses(first, end, classCount);

    // Nodes 2s + 1 and 2s + 2 are the sides of split s, which left its shares in both.
    const ownShares = shares + node * shareBytes;
    const borrowed: f32 = node == 0 ? 0 : smoothing;
    if (node == 0) perWeight = <f32>size / nodeWeight;
    const toRows = max<f32>(perWeight, (LEAST_ROW_WEIGHT * <f32>size) / nodeWeight);
    const perRow: f32 = 1 / (nodeWeight * toRows + borrowed);
    for (let at = 0; at < shareBytes; at += 4) {
      const inherited: f32 = node == 0 ? 0 : borrowed * load<f32>(ownShares + at);
      store<f32>(ownShares + at, min<f32>(1, (<f32>load<i32>(classWeights + at) * toRows + inherited) * perRow));
    }

    const mayGrow = presentCount > 1 && depth < maxDepth && size >= 2 * minLeaf && splitCount < MAX_LEAVES - 1;
    if (mayGrow && findSplit(first, end, columns, columnCount, tries, minLeaf)) {
      const split = splits + splitCount * SPLIT_BYTES;
      store<u16>(split, bestColumn);
      store<u16>(split, bestThreshold, 2);
      if (link) store<u16>(link, MAX_LEAVES + splitCount);
      splitCount++;
      const middle = from + partition(first, end, spare);
      copyShares(shares + nodeCount * shareBytes, ownShares, shareBytes);
      enqueue(queue + nodeCount++ * NODE_BYTES, from, middle, depth + 1, split + 4);
      copyShares(shares + nodeCount * shareBytes, ownShares, shareBytes);
      enqueue(queue + nodeCount++ * NODE_BYTES, middle, to, depth + 1, split + 6);
    } else {
      if (link) store<u16>(link, leafCount);
      copyShares(leaves + leafCount++ * shareBytes, ownShares, shareBytes);
    }
  }
  return splitCount;
}


@inline
function enqueue(record: usize, from: i32, to: i32, depth: i32, link: usize): void {
  store<i32>(record, from);
  store<i32>(record, to, 4);
  store<i32>(record, depth, 8);
  store<usize>(record, link, 12);
}

/** memory.copy leaves WASM, which costs more than these few floats do. */
@inline
function copyShares(target: usize, source: usize, bytes: i32): void {
  for (let at = 0; at < bytes; at += 4) store<f32>(target + at, load<f32>(source + at));
}

function countClasses(first: usize, end: usize, classCount: i32): void {
  if (classCount == 2 && !rowWeights) {
    let ones = 0;
    for (let at = first; at < end; at += 4) ones += load<i32>(at) & 1;
    store<i32>(classWeights, <i32>((end - first) >> 2) - ones);
    store<i32>(classWeights, ones, 4);
  } else {
    for (let label = 0; label < classCount; label++) store<i32>(classWeights + (label << 2), 0);
    for (let at = first; at < end; at += 4) {
      const entry = load<u32>(at);
      add(classWeights + ((entry & LABEL_MASK) << 2), rowWeights ? weightOf(entry) : 1);
    }
  }
  presentCount = 0;
  let total = 0;
  for (let label = 0; label < classCount; label++) {
    store<i32>(presentClasses + (presentCount << 2), label);
    presentCount += <i32>(load<i32>(classWeights + (label << 2)) > 0);
    total += load<i32>(classWeights + (label << 2));
  }
  nodeWeight = <f32>total;
  store<i32>(presentClasses + (presentCount << 2), classCount);
  listedCount = presentCount + <i32>(rowWeights != 0);
}


@inline
function weightOf(entry: u32): i32 {
  return load<i32>(rowWeights + ((entry >> LABEL_BITS) << 2));
}


@inline
function add(cell: usize, amount: i32): void {
  store<i32>(cell, load<i32>(cell) + amount);
}

/** Adds a row to the histograms of four columns, whose bins start at `a` to `d`. */
@inline
function addToFour(cells: usize, row: u32, a: usize, b: usize, c: usize, d: usize, amount: i32): void {
  add(cells + ((<i32>load<u8>(a + row)) << 2), amount);
  add(cells + ((<i32>load<u8>(b + row)) << 2) + HISTOGRAM_BYTES, amount);
  add(cells + ((<i32>load<u8>(c + row)) << 2) + 2 * HISTOGRAM_BYTES, amount);
  add(cells + ((<i32>load<u8>(d + row)) << 2) + 3 * HISTOGRAM_BYTES, amount);
}

/** One step of a Fisher-Yates shuffle. Past the last column it repeats that one. */
@inline
function drawColumn(columns: usize, columnCount: i32, drawn: i32): i32 {
  const position = min(drawn, columnCount - 1);
  randomState ^= randomState << 13;
  randomState ^= randomState >> 17;
  randomState ^= randomState << 5;
  const other = columns + ((position + <i32>((<u64>randomState * <u64>(columnCount - position)) >> 32)) << 2);
  const column = load<i32>(other);
  store<i32>(other, load<i32>(columns + (position << 2)));
  store<i32>(columns + (position << 2), column);
  return column;
}

/** Tries four columns a pass. Most words are absent from a small node, so it looks further until one splits. */
function findSplit(first: usize, end: usize, columns: usize, columnCount: i32, tries: i32, minLeaf: i32): bool {
  const size = <f32>((end - first) >> 2);
  const classBytes = 4 * HISTOGRAM_BYTES;
  const cells = histograms;
  let unsplit: f32 = 0;
  for (let index = 0; index < ratedClasses(); index++) {
    const weight = <f32>load<i32>(classWeights + (load<i32>(presentClasses + (index << 2)) << 2));
    unsplit += sqrt<f32>(weight * (nodeWeight - weight));
  }
  bestImpurity = unsplit * 0.9999;
  bestColumn = -1;
  for (let drawn = 0; drawn < columnCount && drawn < (bestColumn < 0 ? 4 * tries : tries); drawn += 4) {
    for (let index = 0; index < listedCount; index++) {
      const own = cells + load<i32>(presentClasses + (index << 2)) * classBytes;
      for (let at = 0; at < classBytes; at += 16) v128.store(own + at, i32x4.splat(0));
    }
    const a = binsStart + drawColumn(columns, columnCount, drawn) * binsStride;
    const b = binsStart + drawColumn(columns, columnCount, drawn + 1) * binsStride;
    const c = binsStart + drawColumn(columns, columnCount, drawn + 2) * binsStride;
    const d = binsStart + drawColumn(columns, columnCount, drawn + 3) * binsStride;
    if (rowWeights) {
      for (let at = first; at < end; at += 4) {
        const entry = load<u32>(at);
        addToFour(cells + (entry & LABEL_MASK) * classBytes, entry >> LABEL_BITS, a, b, c, d, weightOf(entry));
        addToFour(cells + rowHistograms, entry >> LABEL_BITS, a, b, c, d, 1);
      }
    } else {
      for (let at = first; at < end; at += 4) {
        const entry = load<u32>(at);
        addToFour(cells + (entry & LABEL_MASK) * classBytes, entry >> LABEL_BITS, a, b, c, d, 1);
      }
    }
    for (let lane = 0; lane < 4 && drawn + lane < columnCount; lane++) {
      rateThresholds(cells + lane * HISTOGRAM_BYTES, load<i32>(columns + ((drawn + lane) << 2)), size, <f32>minLeaf);
    }
  }
  return bestColumn >= 0;
}

/** With two classes, both have the same term. */
@inline
function ratedClasses(): i32 {
  return presentCount == 2 ? 1 : presentCount;
}

/** Running totals of four bins, going on from the last lane of `before`. */
@inline
function runningTotals(counts: v128, before: v128): v128 {
  const pairs = i32x4.add(counts, i64x2.shl(counts, 32));
  const carried = v128.and(v128.shuffle<i32>(pairs, pairs, 1, 1, 1, 1), i32x4(0, 0, -1, -1));
  return i32x4.add(i32x4.add(pairs, carried), v128.shuffle<i32>(before, before, 3, 3, 3, 3));
}

/** Rates all 16 thresholds of one column, four at a time. */
function rateThresholds(cells: usize, column: i32, size: f32, minLeaf: f32): void {
  const classBytes = 4 * HISTOGRAM_BYTES;
  for (let index = 0; index < listedCount; index++) {
    const own = cells + load<i32>(presentClasses + (index << 2)) * classBytes;
    let totals = i32x4.splat(0);
    for (let at = 0; at < HISTOGRAM_BYTES; at += 16) {
      totals = runningTotals(v128.load(own + at), totals);
      v128.store(own + at, f32x4.convert_i32x4_s(totals));
    }
  }
  const least = f32x4.splat(minLeaf);
  for (let at = 0; at < HISTOGRAM_BYTES; at += 16) {
    let low = f32x4.splat(0);
    for (let index = 0; index < presentCount; index++) {
      low = f32x4.add(low, v128.load(cells + load<i32>(presentClasses + (index << 2)) * classBytes + at));
    }
    const lowRows = rowWeights ? v128.load(cells + rowHistograms + at) : low;
    const highRows = f32x4.sub(f32x4.splat(size), lowRows);
    const allowed = f32x4.ge(f32x4.pmin(lowRows, highRows), least);
    if (v128.any_true(allowed)) {
      const high = f32x4.sub(f32x4.splat(nodeWeight), low);
      let impurity = f32x4.splat(0);
      for (let index = 0; index < ratedClasses(); index++) {
        const own = cells + load<i32>(presentClasses + (index << 2)) * classBytes;
        const ownLow = v128.load(own + at);
        const ownHigh = f32x4.sub(v128.load32_splat(own, HISTOGRAM_BYTES - 4), ownLow);
        impurity = f32x4.add(impurity, f32x4.sqrt(f32x4.mul(ownLow, f32x4.sub(low, ownLow))));
        impurity = f32x4.add(impurity, f32x4.sqrt(f32x4.mul(ownHigh, f32x4.sub(high, ownHigh))));
      }
      const merit = v128.bitselect(f32x4.neg(impurity), f32x4.splat(-Infinity), allowed);
      const top = spreadMax(merit);
      if (-f32x4.extract_lane(top, 0) < bestImpurity) {
        bestImpurity = -f32x4.extract_lane(top, 0);
        bestColumn = column;
        bestThreshold = (at >> 2) + ctz(i32x4.bitmask(f32x4.eq(merit, top)));
      }
    }
    if (f32x4.extract_lane(highRows, 3) < minLeaf) return;
  }
}

/** Moves the best split's low rows to the front, without a branch, and returns their number. */
function partition(first: usize, end: usize, spare: usize): i32 {
  const bins = binsStart + bestColumn * binsStride;
  const threshold = bestThreshold;
  let low = first,
    high = spare;
  for (let at = first; at < end; at += 4) {
    const entry = load<u32>(at);
    const step = (<usize>(<i32>load<u8>(bins + (entry >> LABEL_BITS)) > threshold)) << 2;
    store<u32>(low, entry);
    store<u32>(high, entry);
    low += 4 - step;
    high += step;
  }
  for (let from = spare, to = low; from < high; from += 4, to += 4) store<u32>(to, load<u32>(from));
  return <i32>((low - first) >> 2);
}
