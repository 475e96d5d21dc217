import { sumLanes } from "./lanes";

// An input is a block of scores, [class][row], and `inputs` lists the addresses of up to 16 of them.

const values = memory.data(16 * 16, 16);
const means = memory.data(16 * 16, 16);
const slopes = memory.data(16 * 16, 16);
const slopeSums = memory.data(16 * 16, 16);
const products = memory.data(16 * 16 * 16, 16);


@inline
function inputAt(inputs: usize, input: i32, at: i32): v128 {
  return v128.load(load<usize>(inputs + (input << 2)) + at);
}


@inline
function truthOf(labels: usize, row: i32, label: i32): v128 {
  return v128.and(f32x4.splat(1), i32x4.eq(v128.load(labels + (row << 2)), i32x4.splat(label)));
}


@inline
function realRows(left: i32): v128 {
  return i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(left));
}

/** products[i][j] += weight * vectors[i] * vectors[j], for j <= i. */
@inline
function addProducts(vectors: usize, count: i32, weight: v128): void {
  for (let i = 0; i < count; i++) {
    const scaled = f32x4.mul(v128.load(vectors + (i << 4)), weight);
    for (let j = 0; j <= i; j++) {
      const cell = products + (i << 8) + (j << 4);
      v128.store(cell, f32x4.add(v128.load(cell), f32x4.mul(scaled, v128.load(vectors + (j << 4)))));
    }
  }
}

function writeProducts(count: i32, out: usize): void {
  for (let i = 0; i < count; i++) {
    for (let j = 0; j < count; j++) {
      store<f32>(out + ((i * count + j) << 2), sumLanes(v128.load(products + (max(i, j) << 8) + (min(i, j) << 4))));
    }
  }
}

/** out[i][j] = the weighted sum over rows and classes of input i's error times input j's. A mixture's Brier loss is w' out w. */
export function errorProducts(
  inputs: usize,
  count: i32,
  labels: usize,
  rowWeights: usize,
  classWeights: usize,
  classCount: i32,
  stride: i32,
  rowCount: i32,
  out: usize,
): void {
  memory.fill(products, 0, count << 8);
  for (let label = 0; label < classCount; label++) {
    for (let row = 0; row < rowCount; row += 4) {
      const truth = truthOf(labels, row, label),
        real = realRows(rowCount - row);
      const rowWeight = v128.and(real, v128.load(rowWeights + (row << 2)));
      for (let input = 0; input < count; input++) {
        const error = f32x4.sub(inputAt(inputs, input, (label * stride + row) << 2), truth);
        v128.store(
          values + (input << 4),
          v128.and(error, v128.and(real, f32x4.gt(f32x4.abs(error), f32x4.splat(1e-9)))),
        );
      }
      addProducts(values, count, f32x4.mul(rowWeight, v128.load32_splat(classWeights + (label << 2))));
    }
  }
  writeProducts(count, out);
}

/**
 * For `probabilities` = softmax(the sum of coefficient * input): the gradient of the log likelihood by the
 * coefficients, and its curvature. That is the mean of the Fisher information and the squared gradients, which stay large
 * where a confident mistake leaves no information, and so keep a Newton step short.
 */
export function stackingSlopes(
  inputs: usize,
  count: i32,
  probabilities: usize,
  labels: usize,
  rowWeights: usize,
  classCount: i32,
  stride: i32,
  rowCount: i32,
  gradient: usize,
  curvature: usize,
): void {
  memory.fill(products, 0, count << 8);
  memory.fill(slopeSums, 0, count << 4);
  for (let row = 0; row < rowCount; row += 4) {
    const real = realRows(rowCount - row);
    const rowWeight = v128.and(real, v128.load(rowWeights + (row << 2)));
    const half = f32x4.mul(rowWeight, f32x4.splat(0.5));
    for (let input = 0; input < count; input++) {
      let mean = f32x4.splat(0),
        actual = mean;
      for (let label = 0; label < classCount; label++) {
        const at = (label * stride + row) << 2;
        const value = inputAt(inputs, input, at);
        mean = f32x4.add(mean, f32x4.mul(value, v128.load(probabilities + at)));
        actual = f32x4.add(actual, f32x4.mul(value, truthOf(labels, row, label)));
      }
      const slope = v128.and(real, f32x4.sub(actual, mean));
      v128.store(means + (input << 4), mean);
      v128.store(slopes + (input << 4), v128.and(slope, f32x4.gt(f32x4.abs(slope), f32x4.splat(1e-9))));
      v128.store(slopeSums + (input << 4), f32x4.add(v128.load(slopeSums + (input << 4)), f32x4.mul(slope, rowWeight)));
    }
    addProducts(slopes, count, half);
    for (let label = 0; label < classCount; label++) {
      const at = (label * stride + row) << 2;
      const p = v128.load(probabilities + at);
      const counts = v128.and(real, f32x4.gt(p, f32x4.splat(1e-3)));
      if (!v128.any_true(counts)) continue;
      for (let input = 0; input < count; input++) {
        v128.store(
          values + (input << 4),
          v128.and(counts, f32x4.sub(inputAt(inputs, input, at), v128.load(means + (input << 4)))),
        );
      }
      addProducts(values, count, v128.and(counts, f32x4.mul(p, half)));
    }
  }
  for (let input = 0; input < count; input++)
    store<f32>(gradient + (input << 2), sumLanes(v128.load(slopeSums + (input << 4))));
  writeProducts(count, curvature);
}
