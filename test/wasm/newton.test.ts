import fc from "fast-check";
import { test } from "vitest";
import { type Inputs, interleave, strideFor } from "./inputs.js";
import { between, expectClose, forAll } from "./property.js";
import * as twin from "./twins/newton.js";
import { softmax } from "./twins/scores.js";

const size = between(1, 9).map((vectors) => 4 * vectors);
const shape = {
  rowCount: between(1, 40),
  featureCount: between(1, 30),
  classCount: between(2, 9),
  spread: fc.constantFrom(1, 10, 200),
};

function drawSample(inputs: Inputs, { rowCount, featureCount, classCount, spread }): twin.Sample {
  const stride = strideFor(rowCount);
  const probabilities = inputs.scores(rowCount, classCount, -spread, 0);
  softmax(probabilities, stride, classCount, rowCount);
  const points = inputs.points(rowCount, featureCount, 9);
  return { points, rowWeights: inputs.floats(rowCount, 0, 3), probabilities, stride, classCount };
}

function lowerTriangle(matrix: Float32Array, size: number): Float32Array {
  return matrix.filter((_, at) => at % size <= at / size);
}

test("addGradient matches its twin, on doubtful rows and certain ones, and leaves the spare lanes alone", () => {
  forAll(shape, (drawn, { inputs, stage, wasm }) => {
    const { rowCount, featureCount, classCount } = drawn;
    const sample = drawSample(inputs, drawn);
    const labels = inputs.ints(rowCount, classCount);
    const lanes = Math.ceil(classCount / 4) * 4;
    const expected = inputs.floats((featureCount + 1) * lanes, -1, 1);
    const gradient = stage.copy(expected);
    wasm.addGradient(
      stage.put(sample.points.offsets),
      stage.put(interleave(sample.points)),
      rowCount,
      stage.put(labels),
      stage.put(sample.rowWeights),
      stage.put(sample.probabilities),
      sample.stride,
      classCount,
      lanes,
      gradient.pointer,
      stage.output(Float32Array, lanes).pointer,
    );
    twin.addGradient(sample, labels, lanes, expected);
    expectClose(gradient.view, expected, 1e-5);
  });
});

test("addCurvature matches its twin, with features in any order, inside the matrix and past it", () => {
  forAll({ ...shape, size }, (drawn, { inputs, stage, wasm }) => {
    const { rowCount, featureCount, classCount, size } = drawn;
    const sample = drawSample(inputs, drawn);
    const [expectedDiagonal, expectedMatrix] = [inputs.floats(featureCount + 1), inputs.floats(size * size)];
    const [diagonal, matrix] = [stage.copy(expectedDiagonal), stage.copy(expectedMatrix)];
    wasm.addCurvature(
      stage.put(sample.points.offsets),
      stage.put(interleave(sample.points)),
      rowCount,
      stage.put(sample.rowWeights),
      stage.put(sample.probabilities),
      sample.stride,
      classCount,
      diagonal.pointer,
      matrix.pointer,
      size,
      stage.output(Float32Array, size).pointer,
    );
    twin.addCurvature(sample, expectedDiagonal, expectedMatrix, size);
    expectClose(diagonal.view, expectedDiagonal, 2e-5);
    expectClose(lowerTriangle(matrix.view, size), lowerTriangle(expectedMatrix, size), 2e-5);
  });
});

test("invert matches its twin, on full and sparse matrices, whatever lies above the diagonal", () => {
  forAll({ size, density: fc.constantFrom(0, 0.1, 1) }, ({ size, density }, { inputs, stage, wasm }) => {
    // Products of vectors with themselves, plus a ridge, are positive definite.
    const vectors = Array.from({ length: size }, () =>
      inputs.floats(size, -1, 1).map((value) => (inputs.unit() < density ? value : 0)),
    );
    const given = Float32Array.from({ length: size * size }, (_, at) => {
      const [row, column] = [Math.floor(at / size), at % size];
      if (column > row) return inputs.junk();
      return vectors.reduce((sum, vector) => sum + vector[row] * vector[column], row === column ? 0.5 : 0);
    });
    const matrix = stage.copy(given);
    wasm.invert(matrix.pointer, size);
    expectClose(matrix.view, twin.invert(given, size), 2e-5);
  });
});

test("addProduct matches its twin, and leaves the rows past the matrix alone", () => {
  forAll({ size, lanes: fc.constantFrom(4, 8, 12) }, ({ size, lanes }, { inputs, stage, wasm }) => {
    const matrix = inputs.floats(size * size, -1, 1);
    const [table, expected] = [0, 1].map(() => inputs.floats((size + 3) * lanes, -1, 1));
    const out = stage.copy(expected);
    wasm.addProduct(stage.put(matrix), size, stage.put(table), lanes, out.pointer);
    twin.addProduct(matrix, size, table, lanes, expected);
    expectClose(out.view, expected, 1e-5);
  });
});
