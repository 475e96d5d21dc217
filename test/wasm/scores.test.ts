import fc from "fast-check";
import { expect, test } from "vitest";
import { strideFor } from "./inputs.js";
import { between, expectClose, forAll, unpadded } from "./property.js";
import * as twin from "./twins/scores.js";

const shape = { rowCount: between(1, 70), classCount: between(1, 7) };

test("softmax matches its twin, with huge gaps and impossible classes", () => {
  forAll(
    { ...shape, spread: fc.constantFrom(1, 20, 5000) },
    ({ rowCount, classCount, spread }, { inputs, stage, wasm }) => {
      const stride = strideFor(rowCount);
      const expected = inputs
        .floats(classCount * stride, -spread, 0)
        .map((score, at) => (at >= stride && inputs.unit() < 0.1 ? -Infinity : score));
      const scores = stage.copy(expected);
      wasm.softmax(scores.pointer, stride, classCount, rowCount);
      twin.softmax(expected, stride, classCount, rowCount);
      expectClose(unpadded(scores.view, stride, rowCount), unpadded(expected, stride, rowCount), 1e-5);
    },
  );
});

test("addScaled matches its twin", () => {
  forAll(shape, ({ rowCount, classCount }, { inputs, stage, wasm }) => {
    const stride = strideFor(rowCount);
    const source = inputs.floats(classCount * stride);
    const expected = inputs.floats(classCount * stride);
    const weight = inputs.quarter();
    const target = stage.copy(expected);
    wasm.addScaled(target.pointer, stage.put(source), stride, classCount, rowCount, weight);
    twin.addScaled(expected, source, stride, rowCount, weight);
    expectClose(unpadded(target.view, stride, rowCount), unpadded(expected, stride, rowCount), 1e-6);
  });
});

test("logarithms matches its twin, from zero to one, in place or not", () => {
  const sizes = {
    ...shape,
    classCount: between(2, 9),
    floor: fc.constantFrom(1e-12, 1e-4, 0.5),
    inPlace: fc.boolean(),
  };
  forAll(sizes, ({ rowCount, classCount, floor, inPlace }, { inputs, stage, wasm }) => {
    const stride = strideFor(rowCount);
    const given = inputs.scores(rowCount, classCount).map((p) => [0, p, p, p ** 20, Math.ceil(p)][inputs.below(5)]);
    const source = stage.copy(given);
    const target = inPlace ? source : stage.output(Float32Array, given.length);
    wasm.logarithms(target.pointer, source.pointer, stride, classCount, rowCount, floor);
    const expected = twin.logarithms(given, floor);
    expectClose(unpadded(target.view, stride, rowCount), unpadded(expected, stride, rowCount), 1e-5);
  });
});

test("scale matches its twin, and stops at the end of its last vector", () => {
  forAll({ count: between(0, 70) }, ({ count }, { inputs, stage, wasm }) => {
    const given = inputs.floats(count + 8, -9, 9);
    const factor = Math.fround(inputs.unit());
    const values = stage.copy(given);
    wasm.scale(values.pointer, count, factor);
    expect(values.view.slice(0, count)).toEqual(twin.scale(given.slice(0, count), factor));
    const end = Math.ceil(count / 4) * 4;
    expect(values.view.slice(end)).toEqual(given.slice(end));
  });
});

test("writeShares gives each row's scores over their sum, row after row", () => {
  forAll(
    { rowCount: between(1, 9), classCount: between(1, 5) },
    ({ rowCount, classCount }, { inputs, stage, wasm }) => {
      const scores = Float32Array.from(inputs.ints(32 * classCount, 100), (score) => score + 1);
      const out = stage.output(Float64Array, (rowCount + 1) * classCount);
      wasm.writeShares(stage.put(scores), 32, classCount, rowCount, out.pointer);
      const expected = Array.from({ length: rowCount }, (_, row) => {
        const own = Array.from({ length: classCount }, (_, label) => scores[label * 32 + row]);
        return own.map((score) => score / own.reduce((total, each) => total + each));
      });
      expect([...out.read(rowCount * classCount)]).toEqual(expected.flat());
    },
  );
});
