import fc from "fast-check";
import { test } from "vitest";
import { strideFor } from "./inputs.js";
import { between, expectClose, forAll } from "./property.js";
import { softmax } from "./twins/scores.js";
import * as twin from "./twins/stacking.js";

const shape = { rowCount: between(1, 70), classCount: between(2, 9), count: between(1, 16) };

test("errorProducts matches its twin, whatever follows the last row", () => {
  forAll(shape, ({ rowCount, classCount, count }, { inputs, stage, wasm }) => {
    const stride = strideFor(rowCount);
    const blocks = Array.from({ length: count }, () => inputs.scores(rowCount, classCount));
    const labels = inputs.ints(rowCount, classCount);
    const rowWeights = inputs.scores(rowCount, 1, 0, 2);
    const classWeights = inputs.floats(classCount, 0, 3);
    const addresses = Int32Array.from(blocks, (block) => stage.put(block));
    const products = stage.output(Float32Array, count * count);
    wasm.errorProducts(
      stage.put(addresses),
      count,
      stage.put(labels),
      stage.put(rowWeights),
      stage.put(classWeights),
      classCount,
      stride,
      rowCount,
      products.pointer,
    );
    expectClose(
      products.view,
      twin.errorProducts({ blocks, labels, rowWeights, classCount, stride }, classWeights),
      1e-5,
    );
  });
});

test("stackingSlopes matches its twin, on confident mistakes, whatever follows the last row", () => {
  const sizes = { ...shape, spread: fc.constantFrom(1, 10, 200) };
  forAll(sizes, ({ rowCount, classCount, count, spread }, { inputs, stage, wasm }) => {
    const stride = strideFor(rowCount);
    const blocks = Array.from({ length: count }, () => inputs.scores(rowCount, classCount, -3, 0));
    const labels = inputs.ints(rowCount, classCount);
    const rowWeights = inputs.scores(rowCount, 1, 0, 2);
    const probabilities = inputs.scores(rowCount, classCount, -spread, 0);
    softmax(probabilities, stride, classCount, rowCount);
    const addresses = Int32Array.from(blocks, (block) => stage.put(block));
    const gradient = stage.output(Float32Array, count);
    const curvature = stage.output(Float32Array, count * count);
    wasm.stackingSlopes(
      stage.put(addresses),
      count,
      stage.put(probabilities),
      stage.put(labels),
      stage.put(rowWeights),
      classCount,
      stride,
      rowCount,
      gradient.pointer,
      curvature.pointer,
    );
    const expected = twin.stackingSlopes({ blocks, labels, rowWeights, classCount, stride }, probabilities);
    expectClose(gradient.view, expected.gradient, 2e-5);
    expectClose(curvature.view, expected.curvature, 2e-5);
  });
});
