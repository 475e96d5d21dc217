import fc from "fast-check";
import { expect, test } from "vitest";
import { between, forAll } from "./property.js";
import * as twin from "./twins/rows.js";

const shape = { sourceCount: between(1, 20), rowCount: between(0, 30) };

test("gatherDense matches its twin, into narrower and wider rows", () => {
  const sizes = { ...shape, width: between(0, 7), outWidth: between(0, 7) };
  forAll(sizes, ({ sourceCount, rowCount, width, outWidth }, { inputs, stage, wasm }) => {
    const source = inputs.dense(sourceCount, width);
    const labels = inputs.ints(sourceCount, 9);
    const weights = inputs.floats(sourceCount);
    const rows = inputs.ints(rowCount, sourceCount);
    const dense = stage.output(Float64Array, rowCount * outWidth);
    const outLabels = stage.output(Int32Array, rowCount);
    const outWeights = stage.output(Float32Array, rowCount);
    wasm.gatherDense(
      stage.put(source.dense),
      width,
      stage.put(labels),
      stage.put(weights),
      stage.put(rows),
      rowCount,
      dense.pointer,
      outWidth,
      outLabels.pointer,
      outWeights.pointer,
    );
    expect([...dense.read(rowCount * outWidth)]).toEqual(twin.gatherDense(source, rows, outWidth));
    expect(outLabels.read(rowCount)).toEqual(rows.map((row) => labels[row]));
    expect(outWeights.read(rowCount)).toEqual(Float32Array.from(rows, (row) => weights[row]));
  });
});

test("gatherSparse matches its twin, with pieces or without, after the entries already there", () => {
  const sizes = { ...shape, held: between(0, 5), withPieces: fc.boolean() };
  forAll(sizes, ({ sourceCount, rowCount, held, withPieces }, { inputs, stage, wasm }) => {
    const { offsets, slots, values } = inputs.sparse(sourceCount, 1000, 11, 0);
    const keys = slots.map((slot) => slot | 0x80000000);
    const rows = inputs.ints(rowCount, sourceCount);
    const expected = { offsets: [held], keys: [...inputs.ints(held, 1000)], values: [...inputs.floats(held)] };
    const outOffsets = stage.output(Int32Array, rowCount + 1);
    const outKeys = stage.output(Int32Array, held + 11 * rowCount);
    const outValues = stage.output(Float32Array, held + 11 * rowCount);
    outOffsets.view.set(expected.offsets);
    outKeys.view.set(expected.keys);
    outValues.view.set(expected.values);
    wasm.gatherSparse(
      stage.put(offsets),
      stage.put(keys),
      stage.put(values),
      stage.put(rows),
      rowCount,
      withPieces,
      outOffsets.pointer,
      outKeys.pointer,
      outValues.pointer,
    );
    twin.gatherSparse({ offsets: [...offsets], keys: [...keys], values: [...values] }, rows, withPieces, expected);
    const count = expected.keys.length;
    expect({
      offsets: [...outOffsets.view],
      keys: [...outKeys.read(count)],
      values: [...outValues.read(count)],
    }).toEqual(expected);
  });
});

test("copyWords, fillFloats and sameWords match a typed array's own methods, overlaps included", () => {
  const sizes = { count: between(0, 90), from: between(0, 9), to: between(0, 9) };
  forAll(sizes, ({ count, from, to }, { stage, wasm }) => {
    const expected = Float32Array.from({ length: 100 }, (_, index) => index);
    const block = stage.output(Float32Array, 100).assign(expected);
    expect(Boolean(wasm.sameWords(block.at(from), block.at(to), count))).toBe(count === 0 || from === to);
    wasm.copyWords(block.at(to), block.at(from), count);
    expect(block.read(100)).toEqual(expected.copyWithin(to, from, from + count));
    wasm.fillFloats(block.at(from), count, 0.5);
    expect(block.read(100)).toEqual(expected.fill(0.5, from, from + count));
    block.view[from + count - 1] = 7;
    const same = wasm.sameWords(block.at(from), stage.put(expected.subarray(from)), count);
    expect(Boolean(same)).toBe(count === 0);
  });
});
