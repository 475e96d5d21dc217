import { kernels } from "../../src/wasm/instance.js";
import { Inputs, indices, interleave, strideFor } from "../../test/wasm/inputs.js";
import type { Stage } from "../../test/wasm/stage.js";
import { binDense, binSparse, columnRanges } from "../../test/wasm/twins/binning.js";
import { assignNearest, descendClusterTree, embedPoints, meanCentres } from "../../test/wasm/twins/clustering.js";
import { countBins, hellinger } from "../../test/wasm/twins/histograms.js";
import { fitNaiveBayes, scoreNaiveBayes } from "../../test/wasm/twins/naive-bayes.js";
import { addScaled, softmax } from "../../test/wasm/twins/scores.js";
import { scoreTree } from "../../test/wasm/twins/trees.js";

// No Node APIs here: the cases also run in a browser.
// Tree growth, token hashing and the vocabulary have no case: their twins are written for clarity, so a ratio would
// flatter the kernels.

export interface KernelCase {
  name: string;
  /** "40 of 500" is a row's mean number of entries. */
  size: string;
  kernel(): void;
  twin(): void;
}

const ROWS = 1000;
const STRIDE = strideFor(ROWS);
const COLUMNS = 30;
const WORDS = 500;
const FEATURES = 2000;

/** Inputs and outputs are allocated once, so each side is timed on its arithmetic alone. */
export function kernelCases(stage: Stage): KernelCase[] {
  return [binningCases, histogramCases, scoringCases, clusteringCases].flatMap((cases) => cases(new Inputs(1), stage));
}

function timed<Values extends unknown[]>(kernel: (...values: Values) => unknown, ...values: Values): () => void {
  return () => void kernel(...values);
}

// biome-ignore format: kernel arguments
function binningCases(inputs: Inputs, stage: Stage): KernelCase[] {
  const wasm = kernels();
  const rows = inputs.dense(ROWS, COLUMNS, [NaN]);
  const columns = indices(COLUMNS);
  const edges = inputs.edges(new Int32Array(COLUMNS).fill(15));
  const sparse = inputs.sparse(ROWS, WORDS, 80);
  const wordEdges = inputs.edges(new Int32Array(WORDS).fill(2));
  const dense = stage.put(rows.dense);
  const bins = stage.output(Uint8Array, WORDS * STRIDE).pointer;
  return [
    {
      name: "binDense", size: `${ROWS} rows, ${COLUMNS} columns, 16 bins`,
      kernel: timed(wasm.binDense, dense, ROWS, COLUMNS, stage.put(columns), COLUMNS, stage.put(edges.centres),
        stage.put(edges.edges), 16, stage.put(edges.edgeCounts), bins, STRIDE),
      twin: timed(binDense, rows, columns, edges, inputs.binned(ROWS, COLUMNS)),
    },
    {
      name: "binSparse", size: `${ROWS} rows, 40 of ${WORDS} columns`,
      kernel: timed(wasm.binSparse, stage.put(sparse.offsets), stage.put(sparse.slots), stage.put(sparse.values), ROWS,
        WORDS, stage.put(wordEdges.edges), 16, stage.put(wordEdges.edgeCounts), bins, STRIDE),
      twin: timed(binSparse, sparse, wordEdges, inputs.binned(ROWS, WORDS)),
    },
    {
      name: "columnRanges", size: `${ROWS} rows, ${COLUMNS} columns`,
      kernel: timed(wasm.columnRanges, dense, ROWS, COLUMNS, stage.output(Float64Array, 4 * COLUMNS).pointer),
      twin: timed(columnRanges, rows, new Float64Array(4 * COLUMNS)),
    },
  ];
}

// biome-ignore format: kernel arguments
function histogramCases(inputs: Inputs, stage: Stage): KernelCase[] {
  const wasm = kernels();
  const labels = inputs.ints(ROWS, 2);
  const out = () => stage.output(Float32Array, 2 * WORDS * 16).pointer;
  const [first, second, both] = [WORDS, WORDS, 2 * WORDS].map((count) => inputs.histograms(count, 100, 0.1));
  const counting = [16, 3].map((binCount) => {
    const binned = inputs.binned(ROWS, COLUMNS, binCount);
    return {
      name: "countBins", size: `${ROWS} rows, ${COLUMNS} columns, ${binCount} bins`,
      kernel: timed(wasm.countBins, stage.put(binned.bins), STRIDE, COLUMNS,
        stage.put(new Int32Array(COLUMNS).fill(binCount - 1)), stage.put(labels), ROWS, 2, out(), out(), 0),
      twin: timed(countBins, binned, labels, new Float32Array(2 * COLUMNS * 16)),
    };
  });
  return [
    ...counting,
    {
      name: "hellinger", size: `${WORDS} pairs`,
      kernel: timed(wasm.hellinger, stage.put(first), stage.put(second), WORDS, out(), out()),
      twin: timed(hellinger, first, second, new Float32Array(WORDS), new Float32Array(WORDS)),
    },
    {
      name: "fitNaiveBayes", size: `${WORDS} columns`,
      kernel: timed(wasm.fitNaiveBayes, stage.put(both), WORDS, 2, 1, out()),
      twin: timed(fitNaiveBayes, both, 2, 1, new Float32Array(both.length)),
    },
  ];
}

// biome-ignore format: kernel arguments
function scoringCases(inputs: Inputs, stage: Stage): KernelCase[] {
  const wasm = kernels();
  const binned = inputs.binned(ROWS, COLUMNS);
  const bins = stage.put(binned.bins);
  const histograms = inputs.histograms(2 * COLUMNS, 100, 0.1);
  const tables = stage.output(Uint8Array, 2 * histograms.length).pointer;
  const logTables = new Float32Array(histograms.length);
  wasm.fitNaiveBayes(stage.put(histograms), COLUMNS, 2, 1, tables);
  fitNaiveBayes(histograms, 2, 1, logTables);
  const logPriors = inputs.floats(2, -3, 0);
  const subspace = inputs.distinct(15, COLUMNS);
  const tree = inputs.tree(63, COLUMNS, 2);
  const scores = () => inputs.floats(2 * STRIDE);
  return [
    {
      name: "scoreNaiveBayes", size: `${ROWS} rows, 15 columns`,
      kernel: timed(wasm.scoreNaiveBayes, tables, COLUMNS, 2, stage.put(logPriors), stage.put(subspace), 15, bins,
        STRIDE, ROWS, stage.put(scores())),
      twin: timed(scoreNaiveBayes, logTables, logPriors, subspace, binned, scores()),
    },
    {
      name: "scoreTree", size: `${ROWS} rows, 64 leaves`,
      kernel: timed(wasm.scoreTree, stage.put(tree.splits), 63, stage.put(tree.leaves), 2, 0.5, bins, STRIDE, ROWS,
        stage.put(scores())),
      twin: timed(scoreTree, tree, 0.5, binned, scores()),
    },
    {
      name: "softmax", size: `${ROWS} rows`,
      kernel: timed(wasm.softmax, stage.put(scores()), STRIDE, 2, ROWS),
      twin: timed(softmax, scores(), STRIDE, 2, ROWS),
    },
    {
      name: "addScaled", size: `${ROWS} rows`,
      kernel: timed(wasm.addScaled, stage.put(scores()), stage.put(scores()), STRIDE, 2, ROWS, 0.5),
      twin: timed(addScaled, scores(), scores(), STRIDE, ROWS, 0.5),
    },
  ];
}

// biome-ignore format: kernel arguments
function clusteringCases(inputs: Inputs, stage: Stage): KernelCase[] {
  const wasm = kernels();
  const size = `${ROWS} rows, 40 of ${FEATURES} features`;
  const points = inputs.points(ROWS, FEATURES, 80);
  const offsets = stage.put(points.offsets);
  const entries = stage.put(interleave(points));
  const rows = indices(ROWS);
  const halves = inputs.ints(ROWS, 2);
  const tree = inputs.clusterTree(new Array<number>(31).fill(2), FEATURES, 2);
  const sparse = { offsets: points.offsets, slots: points.features, values: points.values, rowCount: ROWS };
  const weights = inputs.floats(FEATURES, 1, 5);
  const none = new Float64Array(0);
  const out = () => stage.output(Float32Array, 2 * points.values.length).pointer;
  const distances = [2, 16].map((k) => {
    const centres = inputs.centres(FEATURES, k);
    return {
      name: "assignNearest", size: `${size}, ${k} centres`,
      kernel: timed(wasm.assignNearest, offsets, entries, stage.put(rows), ROWS, stage.put(centres), FEATURES, k, out()),
      twin: timed(assignNearest, points, rows, centres, k, new Int32Array(ROWS)),
    };
  });
  return [
    ...distances,
    {
      name: "descendClusterTree", size: `${size}, 5 levels of 2`,
      kernel: timed(wasm.descendClusterTree, offsets, entries, ROWS, stage.put(tree.nodes), stage.put(tree.centres),
        FEATURES, stage.put(tree.shares), 2, out(), STRIDE),
      twin: timed(descendClusterTree, points, tree, new Float32Array(2 * STRIDE), STRIDE),
    },
    {
      name: "meanCentres", size: `${size}, 2 centres`,
      kernel: timed(wasm.meanCentres, offsets, entries, stage.put(rows), stage.put(halves), ROWS, FEATURES, 2, true,
        out(), 0),
      twin: timed(meanCentres, points, rows, halves, 2, true, new Float32Array(2 * (FEATURES + 2))),
    },
    {
      name: "embedPoints", size,
      kernel: timed(wasm.embedPoints, 0, ROWS, 0, 0, 0, 0, offsets, stage.put(sparse.slots), stage.put(sparse.values),
        stage.put(weights), 0, 0, out(), out()),
      twin: timed(embedPoints, inputs.dense(ROWS, 0), sparse,
        { centres: none, scales: none, weights, unitFrom: 0, pivot: 0 }, structuredClone(points)),
    },
  ];
}
