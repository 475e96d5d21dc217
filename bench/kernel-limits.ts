import { Random } from "../src/math/random.js";
import { type ArrayType, type NumberArray, scratch } from "../src/wasm/heap.js";
import { kernels } from "../src/wasm/instance.js";

// The three kernels that take most of auto's time on a table, at the sizes that boost gives them. Their data fits in
// the L2 cache, so instruction count bounds them, not memory bandwidth. A kernel's limit is an estimate: its loop's
// scarcest instructions for one unit, which are counted beside each case, at three a cycle and the nominal clock rate.
const ROWS = 1_024;
const COLUMNS = 10;
const TREES = 96;
const DEPTH = 5;
const EDGES = 31;

const random = new Random(1);
const wasm = kernels();

function array<T extends NumberArray>(type: ArrayType<T>, length: number, value: (at: number) => number): number {
  return scratch.block(type).assign(Array.from({ length }, (_, at) => value(at))).pointer;
}

/** The best of many short runs, since a limit is compared with what the kernel does when nothing disturbs it. */
function report(kernel: string, unit: string, units: number, run: () => void): void {
  let best = Number.POSITIVE_INFINITY;
  for (let round = 0; round < 3_000; round++) {
    const start = performance.now();
    run();
    best = Math.min(best, performance.now() - start);
  }
  console.log(`| \`${kernel}\` | ${unit} | ${((best * 1e6) / units).toFixed(2)} |`);
}

const dense = array(Float64Array, ROWS * COLUMNS, () => random.fraction());
const columns = array(Int32Array, COLUMNS, (column) => column);
const centres = array(Float64Array, COLUMNS, () => 0);
const edges = array(Float32Array, COLUMNS * 32, (at) => (at % 32 < EDGES ? (at % 32) / EDGES : Number.NaN));
const edgeCounts = array(Int32Array, COLUMNS, () => EDGES);
const bins = array(Uint8Array, ROWS * COLUMNS, () => 0);
const splits = array(Uint16Array, 2 * DEPTH * TREES, (at) =>
  Math.floor(random.fraction() * (at % 2 ? EDGES : COLUMNS)),
);
const leaves = array(Float32Array, TREES << DEPTH, () => random.fraction());
const margins = array(Float32Array, ROWS, () => 0);
const gradients = array(Float32Array, 2 * ROWS, (at) => (at % 2 ? 0.25 : random.fraction() - 0.5));
const workspace = array(Uint8Array, wasm.obliviousWorkspaceBytes(ROWS, COLUMNS, DEPTH), () => 0);
const leafIds = array(Uint8Array, ROWS, () => 0);

console.log("| kernel | unit | ns a unit |\n| --- | --- | ---: |");
// 15.5 vector operations: two for each of 31 edges, on four values.
report("binDense", "a value", ROWS * COLUMNS, () =>
  wasm.binDense(dense, ROWS, COLUMNS, columns, COLUMNS, centres, edges, 32, edgeCounts, bins, ROWS),
);
// 3.25 loads: two for the leaf, and four a level for 16 rows.
report("scoreOblivious", "a row in a tree", ROWS * TREES, () =>
  wasm.scoreOblivious(splits, leaves, TREES, DEPTH, 1, bins, ROWS, ROWS, margins),
);
// 10.5 loads: 3.5 a pass, over all rows once and at most half of them four times. That leaves out clearing the
// histograms and rating every threshold.
report("growOblivious", "a row in a column", ROWS * COLUMNS, () =>
  wasm.growOblivious(bins, ROWS, ROWS, edgeCounts, columns, COLUMNS, gradients, DEPTH, 1.5, workspace, splits, leafIds),
);
