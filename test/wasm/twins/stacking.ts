/** Each input is a block of scores, class after class, `stride` rows apart. */
export interface Stack {
  blocks: Float32Array[];
  labels: Int32Array;
  rowWeights: Float32Array;
  classCount: number;
  stride: number;
}

function addProducts(matrix: Float64Array, vector: number[], weight: number): void {
  for (let i = 0; i < vector.length; i++) {
    for (let j = 0; j < vector.length; j++) matrix[i * vector.length + j] += weight * vector[i] * vector[j];
  }
}

export function errorProducts(
  { blocks, labels, rowWeights, classCount, stride }: Stack,
  classWeights: Float32Array,
): Float64Array {
  const products = new Float64Array(blocks.length ** 2);
  labels.forEach((truth, row) => {
    for (let label = 0; label < classCount; label++) {
      const errors = blocks.map((block) => block[label * stride + row] - +(label === truth));
      addProducts(products, errors, rowWeights[row] * classWeights[label]);
    }
  });
  return products;
}

/** The curvature is the mean of the squared gradients and the Fisher information, which omits unlikely classes. */
export function stackingSlopes(
  { blocks, labels, rowWeights, classCount, stride }: Stack,
  probabilities: Float32Array,
): { gradient: Float64Array; curvature: Float64Array } {
  const gradient = new Float64Array(blocks.length);
  const curvature = new Float64Array(blocks.length ** 2);
  labels.forEach((truth, row) => {
    const cells = Array.from({ length: classCount }, (_, label) => label * stride + row);
    const means = blocks.map((block) => cells.reduce((sum, at) => sum + probabilities[at] * block[at], 0));
    const centred = (at: number) => blocks.map((block, input) => block[at] - means[input]);
    const weight = rowWeights[row];
    const slopes = centred(cells[truth]);
    for (const [input, slope] of slopes.entries()) gradient[input] += weight * slope;
    addProducts(curvature, slopes, weight / 2);
    for (const at of cells)
      if (probabilities[at] > 1e-3) addProducts(curvature, centred(at), (weight * probabilities[at]) / 2);
  });
  return { gradient, curvature };
}
