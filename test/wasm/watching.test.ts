import { expect, test } from "vitest";
import { between, forAll } from "./property.js";

test("projectRows copies the listed numbers of spread rows, and places and pools their keys", () => {
  const sizes = { count: between(1, 20), skipped: between(0, 30), width: between(0, 6), keys: between(0, 5) };
  forAll(sizes, ({ count, skipped, width, keys }, { inputs, stage, wasm }) => {
    const { dense } = inputs.dense(count + skipped, width);
    const step = (count + skipped) / count;
    // Some columns lie past the rows' width, and some keys have no slot or no pool.
    const numbers = [...inputs.ints(3, width + 2)];
    const pools = Array.from(inputs.ints(keys, 3), (pool) => (pool === 2 ? -1 : 3 + keys + pool));
    const slots = inputs.ints(2 * count, keys + 1).map((slot) => slot - 1);
    const values = inputs.floats(2 * count);
    const outWidth = keys === 0 ? 3 : 5 + keys;
    const expected = Array.from({ length: count }, (_, row) => {
      const cells = numbers.map((column) => (column < width ? dense[Math.floor(row * step) * width + column] : NaN));
      while (cells.length < outWidth) cells.push(0);
      for (const entry of [2 * row, 2 * row + 1].filter((at) => slots[at] >= 0)) {
        cells[3 + slots[entry]] = values[entry];
        if (pools[slots[entry]] >= 0) cells[pools[slots[entry]]]++;
      }
      return cells;
    });
    const out = stage.output(Float64Array, count * outWidth).fill(count * outWidth, 0);
    const plan = stage.put(Int32Array.from([...numbers, ...pools]));
    const offsets = stage.put(Int32Array.from({ length: count + 1 }, (_, row) => 2 * row));
    // biome-ignore format: kernel arguments
    wasm.projectRows(
      stage.put(dense), width, step, count, plan, 3, offsets, keys === 0 ? 0 : stage.put(slots), stage.put(values),
      out.pointer, outWidth,
    );
    expect([...out.read(count * outWidth)]).toEqual(expected.flat());
  });
});
