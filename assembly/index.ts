// Kernels take pointers and lengths, work on a whole batch and hold no policy. Every block has 64 spare bytes
// after its end, so a kernel may run one vector past a length. src/wasm/kernels.ts gives the signatures.
export { binDense, binSparse, columnRanges } from "./binning";
export { assignNearest, descendClusterTree, meanCentres } from "./centres";
export { hellinger } from "./hellinger";
export { countBins } from "./histogram";
export { scoreLinear, trainLinear } from "./linear";
export { fitNaiveBayes, scoreNaiveBayes } from "./naive-bayes";
export { addCurvature, addGradient, addProduct, invert } from "./newton";
export { classGradients, fitLeaves, growOblivious, obliviousWorkspaceBytes } from "./oblivious-growth";
export { scoreOblivious } from "./oblivious-scoring";
export { embedPoints } from "./points";
export { sortDoubles } from "./sorting";
export { copyWords, fillFloats, gatherDense, gatherSparse, sameWords, scatterColumn } from "./rows";
export { sampleRows } from "./sampling";
export { addScaled, logarithms, scale, softmax, writeShares } from "./scores";
export { errorProducts, stackingSlopes } from "./stacking";
export { dropRepeats, hashText } from "./keys";
export { findTokens } from "./text/bounds";
export { hashTokens } from "./text/tokens";
export { growTree, treeWorkspaceBytes } from "./tree-growth";
export { scoreTree } from "./tree-scoring";
export { admitKeys, findSlots, rateKeys } from "./vocabulary";
export { projectRows } from "./watching";

export function allocate(bytes: usize): usize {
  return heap.alloc(bytes);
}

export function release(pointer: usize): void {
  heap.free(pointer);
}
