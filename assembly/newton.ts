// The steps of a preconditioned fit of softmax regression. Tables have assembly/linear.ts's layout: row 0 is the bias,
// and row f + 1 is feature f. A matrix covers the first `size` of those rows, and `size` is a multiple of 4.

@inline
function addScaledRun(target: usize, source: usize, bytes: i32, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let at = 0; at < bytes; at += 16)
    v128.store(target + at, f32x4.add(v128.load(target + at), f32x4.mul(v128.load(source + at), factors)));
}

/** gradient += each point times its weighted errors. `workspace` takes `lanes` floats. */
export function addGradient(
  pointOffsets: usize,
  entries: usize,
  rowCount: i32,
  labels: usize,
  rowWeights: usize,
  probabilities: usize,
  stride: i32,
  classCount: i32,
  lanes: i32,
  gradient: usize,
  workspace: usize,
): void {
  const rowBytes = lanes << 2;
  memory.fill(workspace, 0, rowBytes);
  for (let row = 0; row < rowCount; row++) {
    const label = load<i32>(labels + (row << 2));
    if (load<f32>(probabilities + ((label * stride + row) << 2)) > 0.9999) continue;
    for (let own = 0; own < classCount; own++) {
      const error = f32(own == label) - load<f32>(probabilities + ((own * stride + row) << 2));
      store<f32>(workspace + (own << 2), abs<f32>(error) > 1e-9 ? error * load<f32>(rowWeights + (row << 2)) : 0);
    }
    addScaledRun(gradient, workspace, rowBytes, 1);
    const end = entries + (load<i32>(pointOffsets + (row << 2), 4) << 3);
    for (let at = entries + (load<i32>(pointOffsets + (row << 2)) << 3); at < end; at += 8)
      addScaledRun(gradient + (load<i32>(at) + 1) * rowBytes, workspace, rowBytes, load<f32>(at, 4));
  }
}

/**
 * Adds each point's products, times its weight and the classes' mean curvature, to the lower triangle of `matrix`. Table
 * rows past the matrix add only their squares, to `diagonal`. `workspace` takes `size` floats.
 */
export function addCurvature(
  pointOffsets: usize,
  entries: usize,
  rowCount: i32,
  rowWeights: usize,
  probabilities: usize,
  stride: i32,
  classCount: i32,
  diagonal: usize,
  matrix: usize,
  size: i32,
  workspace: usize,
): void {
  for (let row = 0; row < rowCount; row++) {
    let spread: f32 = 1;
    for (let own = 0; own < classCount; own++) {
      const p = load<f32>(probabilities + ((own * stride + row) << 2));
      spread -= p * p;
    }
    if (spread < 1e-3) continue;
    const curvature = (spread * load<f32>(rowWeights + (row << 2))) / f32(classCount - 1);
    const first = entries + (load<i32>(pointOffsets + (row << 2)) << 3);
    const end = entries + (load<i32>(pointOffsets + (row << 2), 4) << 3);
    for (let at = 0; at < size << 2; at += 16) v128.store(workspace + at, f32x4.splat(0));
    store<f32>(workspace, 1);
    store<f32>(matrix, load<f32>(matrix) + curvature);
    for (let at = first; at < end; at += 8) {
      const own = load<i32>(at) + 1,
        value = load<f32>(at, 4);
      if (own < size) store<f32>(workspace + (own << 2), value);
      else store<f32>(diagonal + (own << 2), load<f32>(diagonal + (own << 2)) + curvature * value * value);
    }
    for (let at = first; at < end; at += 8) {
      const own = load<i32>(at) + 1;
      if (own < size)
        addScaledRun(matrix + ((own * size) << 2), workspace, (own + 1) << 2, curvature * load<f32>(at, 4));
    }
  }
}

/** Inverts in place a positive definite matrix, of which the lower triangle is given, by Gauss-Jordan elimination. */
export function invert(matrix: usize, size: i32): void {
  const rowBytes = size << 2;
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < row; column++)
      store<f32>(matrix + column * rowBytes + (row << 2), load<f32>(matrix + row * rowBytes + (column << 2)));
  }
  for (let column = 0; column < rowBytes; column += 4) {
    const pivot = matrix + column * size;
    const scale: f32 = 1 / load<f32>(pivot + column);
    store<f32>(pivot + column, 1);
    for (let at = pivot; at < pivot + rowBytes; at += 16) v128.store(at, f32x4.mul(v128.load(at), f32x4.splat(scale)));
    for (let row = matrix; row < matrix + size * rowBytes; row += rowBytes) {
      const factor = load<f32>(row + column);
      if (row == pivot || factor == 0) continue;
      store<f32>(row + column, 0);
      addScaledRun(row, pivot, rowBytes, -factor);
    }
  }
}

/** out += matrix * table, over the rows that the matrix covers. */
export function addProduct(matrix: usize, size: i32, table: usize, lanes: i32, out: usize): void {
  for (let row = 0; row < size; row++) {
    for (let other = 0; other < size; other++) {
      const factor = load<f32>(matrix + ((row * size + other) << 2));
      addScaledRun(out + ((row * lanes) << 2), table + ((other * lanes) << 2), lanes << 2, factor);
    }
  }
}
