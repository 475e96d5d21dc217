import fc from "fast-check";
import { expect, test } from "vitest";
import { interleave, strideFor } from "./inputs.js";
import { between, expectClose, forAll, unpadded } from "./property.js";
import * as twin from "./twins/clustering.js";

const shape = { rowCount: between(1, 40), featureCount: between(1, 30) };

test.each(["with", "without"])("embedPoints matches its twin %s weights, on missing and wild values", (mode) => {
  const sizes = { ...shape, denseCount: between(0, 5), spare: between(0, 2), scaled: between(0, 2) };
  forAll(sizes, ({ rowCount, featureCount, denseCount, spare, scaled }, { inputs, stage, wasm }) => {
    const rows = inputs.dense(rowCount, denseCount + spare);
    const sparse = inputs.sparse(rowCount, featureCount, 9);
    const centres = Float64Array.from({ length: denseCount }, () => inputs.quarter());
    const scales = centres.map(() => inputs.below(4));
    const weights = mode === "with" ? inputs.floats(denseCount + featureCount, 0.1, 3) : undefined;
    const unitFrom = [0, denseCount, denseCount + featureCount][scaled];
    const pivot = 12.5 * inputs.below(3);
    const most = rowCount * denseCount + sparse.slots.length;
    const offsets = stage.output(Int32Array, rowCount + 1);
    const entries = stage.output(Int32Array, 2 * most);
    wasm.embedPoints(
      stage.put(rows.dense),
      rowCount,
      rows.width,
      denseCount,
      stage.put(centres),
      stage.put(scales),
      stage.put(sparse.offsets),
      stage.put(sparse.slots),
      stage.put(sparse.values),
      weights ? stage.put(weights) : 0,
      unitFrom,
      pivot,
      offsets.pointer,
      entries.pointer,
    );
    const expected = {
      offsets: new Int32Array(rowCount + 1),
      features: new Int32Array(most),
      values: new Float32Array(most),
    };
    twin.embedPoints(rows, sparse, { centres, scales, weights, unitFrom, pivot }, expected);
    expect(offsets.view).toEqual(expected.offsets);
    const count = expected.offsets[rowCount];
    const pairs = entries.read(2 * count);
    expect(pairs.filter((_, at) => at % 2 === 0)).toEqual(expected.features.slice(0, count));
    expectClose(
      new Float32Array(pairs.buffer).filter((_, at) => at % 2 === 1),
      expected.values.slice(0, count),
      1e-5,
    );
  });
});

test("meanCentres matches its twin, with empty centres, repeated rows and weights", () => {
  forAll(
    { ...shape, k: between(1, 19), cosine: fc.boolean(), weighted: fc.boolean() },
    ({ rowCount, featureCount, k, cosine, weighted }, { inputs, stage, wasm }) => {
      const points = inputs.points(rowCount, featureCount, 9);
      const rows = inputs.ints(rowCount, rowCount);
      const assignment = inputs.ints(rowCount, k);
      const weights = weighted ? inputs.floats(rowCount, 0.01, 3) : undefined;
      const expected = new Float32Array((featureCount + 2) * k);
      const centres = stage.output(Float32Array, expected.length);
      wasm.meanCentres(
        stage.put(points.offsets),
        stage.put(interleave(points)),
        stage.put(rows),
        stage.put(assignment),
        rowCount,
        featureCount,
        k,
        cosine,
        centres.pointer,
        weights ? stage.put(weights) : 0,
      );
      twin.meanCentres(points, rows, assignment, k, cosine, expected, weights);
      expectClose(centres.view, expected, 1e-5);
    },
  );
});

test("assignNearest matches its twin, ties included", () => {
  forAll(
    { ...shape, k: fc.oneof(between(1, 4), between(5, 37)) },
    ({ rowCount, featureCount, k }, { inputs, stage, wasm }) => {
      const points = inputs.points(rowCount, featureCount, 19);
      const rows = inputs.ints(rowCount, rowCount);
      const centres = inputs.centres(featureCount, k);
      const expected = inputs.ints(rowCount, k);
      const assignment = stage.copy(expected);
      const moved = wasm.assignNearest(
        stage.put(points.offsets),
        stage.put(interleave(points)),
        stage.put(rows),
        rowCount,
        stage.put(centres),
        featureCount,
        k,
        assignment.pointer,
      );
      expect(moved).toBe(twin.assignNearest(points, rows, centres, k, expected));
      expect(assignment.view).toEqual(expected);
    },
  );
});

test("descendClusterTree matches its twin, from a lone leaf to uneven trees", () => {
  const sizes = { ...shape, classCount: between(1, 4), childCounts: fc.array(between(2, 18), { maxLength: 6 }) };
  forAll(sizes, ({ rowCount, featureCount, classCount, childCounts }, { inputs, stage, wasm }) => {
    const points = inputs.points(rowCount, featureCount, 9);
    const tree = inputs.clusterTree(childCounts, featureCount, classCount);
    const stride = strideFor(rowCount);
    const expected = new Float32Array(classCount * stride);
    const scores = stage.output(Float32Array, expected.length);
    wasm.descendClusterTree(
      stage.put(points.offsets),
      stage.put(interleave(points)),
      rowCount,
      stage.put(tree.nodes),
      stage.put(tree.centres),
      featureCount,
      stage.put(tree.shares),
      classCount,
      scores.pointer,
      stride,
    );
    twin.descendClusterTree(points, tree, expected, stride);
    expect(unpadded(scores.view, stride, rowCount)).toEqual(unpadded(expected, stride, rowCount));
  });
});
