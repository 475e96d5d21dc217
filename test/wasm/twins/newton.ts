import type { Points } from "./layouts.js";
import { entriesOf } from "./linear.js";

/** Weighted points and their probabilities, class after class, `stride` rows apart. */
export interface Sample {
  points: Points;
  rowWeights: Float32Array;
  probabilities: Float32Array;
  stride: number;
  classCount: number;
}

function probabilitiesOf({ probabilities, stride, classCount }: Sample, row: number): number[] {
  return Array.from({ length: classCount }, (_, label) => probabilities[label * stride + row]);
}

/** A row that is all but certain of its label is left out. */
export function addGradient(sample: Sample, labels: Int32Array, lanes: number, gradient: Float32Array): void {
  sample.rowWeights.forEach((weight, row) => {
    const probabilities = probabilitiesOf(sample, row);
    if (probabilities[labels[row]] > Math.fround(0.9999)) return;
    for (const [feature, value] of entriesOf(sample.points, row)) {
      for (const [label, p] of probabilities.entries())
        gradient[(feature + 1) * lanes + label] += weight * value * (+(label === labels[row]) - p);
    }
  });
}

/** A row that is all but certain of any class is left out. Only the matrix's lower triangle is written. */
export function addCurvature(sample: Sample, diagonal: Float32Array, matrix: Float32Array, size: number): void {
  sample.rowWeights.forEach((weight, row) => {
    const spread = probabilitiesOf(sample, row).reduce((rest, p) => rest - p * p, 1);
    if (spread < 1e-3) return;
    const curvature = (weight * spread) / (sample.classCount - 1);
    const entries = entriesOf(sample.points, row).map(([feature, value]) => [feature + 1, value]);
    for (const [own, value] of entries) {
      if (own >= size) diagonal[own] += curvature * value * value;
      else for (const [other, by] of entries) if (other <= own) matrix[own * size + other] += curvature * value * by;
    }
  });
}

/** By Cholesky's factors, so that it shares no step with the kernel's elimination. Reads only the lower triangle. */
export function invert(matrix: Float32Array, size: number): Float32Array {
  const lower = new Float64Array(size * size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      let rest = matrix[row * size + column];
      for (let at = 0; at < column; at++) rest -= lower[row * size + at] * lower[column * size + at];
      lower[row * size + column] = row === column ? Math.sqrt(rest) : rest / lower[column * size + column];
    }
  }
  const inverse = new Float32Array(size * size);
  for (let column = 0; column < size; column++) {
    const solution = Float64Array.from({ length: size }, (_, row) => +(row === column));
    for (let row = 0; row < size; row++) {
      for (let at = 0; at < row; at++) solution[row] -= lower[row * size + at] * solution[at];
      solution[row] /= lower[row * size + row];
    }
    for (let row = size - 1; row >= 0; row--) {
      for (let at = row + 1; at < size; at++) solution[row] -= lower[at * size + row] * solution[at];
      solution[row] /= lower[row * size + row];
    }
    inverse.set(solution, column * size);
  }
  return inverse;
}

export function addProduct(
  matrix: Float32Array,
  size: number,
  table: Float32Array,
  lanes: number,
  out: Float32Array,
): void {
  for (let row = 0; row < size; row++) {
    for (let lane = 0; lane < lanes; lane++) {
      for (let at = 0; at < size; at++) out[row * lanes + lane] += matrix[row * size + at] * table[at * lanes + lane];
    }
  }
}
