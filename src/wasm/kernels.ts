/** An address in the WASM heap. Blocks hand them out. */
export type Pointer = number;

/** Bins in a histogram, the missing values' bin included. */
export const BINS = 16;
/** A probability tree's leaves are numbered in a byte. */
export const MAX_LEAVES = 256;
/** Bytes in one naive Bayes table: one class, one column. */
export const TABLE_BYTES = 32;

/** The exports of assembly/index.ts, where each is described. */
// biome-ignore format: a signature a line or two reads as a table
export type Kernels = {
  memory: WebAssembly.Memory;
  allocate(bytes: number): Pointer;
  release(pointer: Pointer): void;

  hashText(text: Pointer, length: number, salt: number): number;
  findTokens(text: Pointer, length: number, bounds: Pointer): number;
  hashTokens(text: Pointer, spellings: Pointer, bounds: Pointer, tokenCount: number, salt: number, asFormat1: boolean,
    disguises: number, mostPieces: number, workspace: Pointer, keys: Pointer): number;
  dropRepeats(keys: Pointer, count: number, table: Pointer, mask: number): number;

  sameWords(first: Pointer, second: Pointer, count: number): number;
  copyWords(target: Pointer, source: Pointer, count: number): void;
  fillFloats(target: Pointer, count: number, value: number): void;
  scatterColumn(source: Pointer, count: number, column: Pointer, width: number): number;
  gatherDense(dense: Pointer, width: number, labels: Pointer, weights: Pointer, rows: Pointer, rowCount: number,
    outDense: Pointer, outWidth: number, outLabels: Pointer, outWeights: Pointer): void;
  gatherSparse(offsets: Pointer, keys: Pointer, values: Pointer, rows: Pointer, rowCount: number, withPieces: boolean,
    outOffsets: Pointer, outKeys: Pointer, outValues: Pointer): void;
  sampleRows(weights: Pointer, times: Pointer, count: number, now: number, even: number, horizon: number,
    wanted: number, seed: number, discount: boolean, chosen: Pointer, out: Pointer): number;

  findSlots(table: Pointer, mask: number, keys: Pointer, count: number, withPieces: boolean, slots: Pointer): void;
  admitKeys(table: Pointer, mask: number, size: number, keysBySlot: Pointer, keys: Pointer, count: number,
    withPieces: boolean, slots: Pointer): number;
  rateKeys(offsets: Pointer, slots: Pointer, labels: Pointer, order: Pointer, rowCount: number, classRows: Pointer,
    slotCount: number, leastRows: number, tallies: Pointer, ratings: Pointer): void;

  columnRanges(dense: Pointer, rowCount: number, width: number, ranges: Pointer): void;
  sortDoubles(values: Pointer, count: number): void;
  binDense(dense: Pointer, rowCount: number, width: number, columns: Pointer, columnCount: number, centres: Pointer,
    edges: Pointer, edgeStride: number, edgeCounts: Pointer, bins: Pointer, binStride: number): void;
  binSparse(offsets: Pointer, slots: Pointer, values: Pointer, rowCount: number, columnCount: number,
    edges: Pointer, edgeStride: number, edgeCounts: Pointer, bins: Pointer, binStride: number): void;
  countBins(bins: Pointer, binStride: number, columnCount: number, edgeCounts: Pointer, labels: Pointer,
    rowCount: number, classCount: number, workspace: Pointer, histograms: Pointer, weights: Pointer): void;
  hellinger(first: Pointer, second: Pointer, count: number, distances: Pointer, noise: Pointer): void;
  projectRows(dense: Pointer, width: number, step: number, rowCount: number, plan: Pointer, numberCount: number,
    offsets: Pointer, slots: Pointer, values: Pointer, out: Pointer, outWidth: number): void;

  fitNaiveBayes(histograms: Pointer, columnCount: number, classCount: number, m: number, tables: Pointer): void;
  scoreNaiveBayes(tables: Pointer, columnCount: number, classCount: number, logPriors: Pointer, subspace: Pointer,
    subspaceSize: number, bins: Pointer, stride: number, rowCount: number, scores: Pointer): void;

  treeWorkspaceBytes(rowCount: number, columnCount: number, classCount: number): number;
  growTree(bins: Pointer, binStride: number, labels: Pointer, classCount: number, rows: Pointer, rowCount: number,
    subspace: Pointer, columnCount: number, tries: number, maxDepth: number, minLeaf: number, smoothing: number,
    seed: number, workspace: Pointer, splits: Pointer, leaves: Pointer, weights: Pointer): number;
  scoreTree(splits: Pointer, splitCount: number, leaves: Pointer, classCount: number, weight: number,
    bins: Pointer, stride: number, rowCount: number, scores: Pointer): void;

  embedPoints(dense: Pointer, rowCount: number, width: number, denseCount: number, centres: Pointer, scales: Pointer,
    offsets: Pointer, slots: Pointer, values: Pointer, weights: Pointer, unitFrom: number, pivot: number,
    pointOffsets: Pointer, entries: Pointer): void;
  meanCentres(pointOffsets: Pointer, entries: Pointer, rows: Pointer, assignment: Pointer, rowCount: number,
    featureCount: number, k: number, cosine: boolean, centres: Pointer, weights: Pointer): void;
  assignNearest(pointOffsets: Pointer, entries: Pointer, rows: Pointer, rowCount: number, centres: Pointer,
    featureCount: number, k: number, assignment: Pointer): number;
  descendClusterTree(pointOffsets: Pointer, entries: Pointer, rowCount: number, nodes: Pointer, centres: Pointer,
    featureCount: number, shares: Pointer, classCount: number, scores: Pointer, stride: number): void;

  scoreLinear(pointOffsets: Pointer, entries: Pointer, rowCount: number, weights: Pointer, lanes: number,
    classCount: number, scores: Pointer, stride: number): void;
  trainLinear(pointOffsets: Pointer, entries: Pointer, labels: Pointer, rowWeights: Pointer, perWeight: number,
    rowCount: number, weights: Pointer, evidence: Pointer, streaks: Pointer, streakKeep: number, streakLimit: number,
    lanes: number, classCount: number, unitFrom: number, plainRate: number, unitRate: number,
    keep: number, floor: number, tolerance: number, workspace: Pointer): void;

  addGradient(pointOffsets: Pointer, entries: Pointer, rowCount: number, labels: Pointer, rowWeights: Pointer,
    probabilities: Pointer, stride: number, classCount: number, lanes: number, gradient: Pointer,
    workspace: Pointer): void;
  addCurvature(pointOffsets: Pointer, entries: Pointer, rowCount: number, rowWeights: Pointer, probabilities: Pointer,
    stride: number, classCount: number, diagonal: Pointer, matrix: Pointer, size: number, workspace: Pointer): void;
  invert(matrix: Pointer, size: number): void;
  addProduct(matrix: Pointer, size: number, table: Pointer, lanes: number, out: Pointer): void;

  classGradients(probabilities: Pointer, labels: Pointer, weights: Pointer, label: number, rowCount: number,
    gradients: Pointer): void;
  obliviousWorkspaceBytes(rowCount: number, columnCount: number, depth: number): number;
  growOblivious(bins: Pointer, stride: number, rowCount: number, edgeCounts: Pointer, columns: Pointer,
    columnCount: number, gradients: Pointer, depth: number, l2: number, workspace: Pointer, splits: Pointer,
    leafIds: Pointer): void;
  fitLeaves(leafIds: Pointer, gradients: Pointer, rowCount: number, leafCount: number, l2: number, limit: number,
    rate: number, fade: number, leaves: Pointer, margins: Pointer): void;
  scoreOblivious(splits: Pointer, leaves: Pointer, treeCount: number, depth: number, outputs: number,
    bins: Pointer, stride: number, rowCount: number, margins: Pointer): void;

  errorProducts(inputs: Pointer, count: number, labels: Pointer, rowWeights: Pointer, classWeights: Pointer,
    classCount: number, stride: number, rowCount: number, out: Pointer): void;
  stackingSlopes(inputs: Pointer, count: number, probabilities: Pointer, labels: Pointer, rowWeights: Pointer,
    classCount: number, stride: number, rowCount: number, gradient: Pointer, curvature: Pointer): void;

  logarithms(target: Pointer, source: Pointer, stride: number, classCount: number, rowCount: number,
    floor: number): void;
  scale(values: Pointer, count: number, factor: number): void;
  softmax(scores: Pointer, stride: number, classCount: number, rowCount: number): void;
  writeShares(scores: Pointer, stride: number, classCount: number, rowCount: number, out: Pointer): void;
  addScaled(target: Pointer, source: Pointer, stride: number, classCount: number, rowCount: number,
    weight: number): void;
};
