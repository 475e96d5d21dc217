import fc from "fast-check";
import { test } from "vitest";
import { between, expectClose, forAll } from "./property.js";
import * as twin from "./twins/histograms.js";

test("countBins matches its twin, with few cells or many, without labels, and with weights", () => {
  const shape = {
    rowCount: between(0, 70),
    columnCount: between(1, 5),
    classCount: fc.constantFrom(1, 2, 3, 4, 19),
    binCount: fc.constantFrom(2, 3, 4, 8, 16),
    weighted: fc.boolean(),
  };
  forAll(shape, ({ rowCount, columnCount, classCount, binCount, weighted }, { inputs, stage, wasm }) => {
    const binned = inputs.binned(rowCount, columnCount, binCount);
    const labels = inputs.ints(rowCount, classCount);
    const edgeCounts = new Int32Array(columnCount).fill(binCount - 1);
    const weights = weighted ? inputs.floats(rowCount, 0.01, 20) : undefined;
    const expected = new Float32Array(classCount * columnCount * 16);
    const histograms = stage.output(Float32Array, expected.length);
    wasm.countBins(
      stage.put(binned.bins),
      binned.stride,
      columnCount,
      stage.put(edgeCounts),
      classCount > 1 ? stage.put(labels) : 0,
      rowCount,
      classCount,
      stage.output(Uint8Array, rowCount).pointer,
      histograms.pointer,
      weights ? stage.put(weights) : 0,
    );
    twin.countBins(binned, labels, expected, weights);
    expectClose(histograms.view, expected, 0);
  });
});

test("hellinger matches its twin, on empty, equal and disjoint histograms", () => {
  const shape = {
    count: between(1, 23),
    most: fc.constantFrom(1, 50, 1e6),
    emptyShare: fc.constantFrom(0, 0.5, 0.95),
    equal: fc.boolean(),
  };
  forAll(shape, ({ count, most, emptyShare, equal }, { inputs, stage, wasm }) => {
    const first = inputs.histograms(count, most, emptyShare);
    const second = equal ? first : inputs.histograms(count, most, emptyShare);
    const distances = stage.output(Float32Array, count);
    const noise = stage.output(Float32Array, count);
    wasm.hellinger(stage.put(first), stage.put(second), count, distances.pointer, noise.pointer);
    const expected = { distances: new Float32Array(count), noise: new Float32Array(count) };
    twin.hellinger(first, second, expected.distances, expected.noise);
    // Squares, since the root magnifies rounding near zero.
    const square = (distance: number) => distance * distance;
    expectClose(distances.view.map(square), expected.distances.map(square), 2e-6);
    expectClose(noise.view, expected.noise, 1e-6);
  });
});
