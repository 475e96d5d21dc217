import { expect, test } from "vitest";
import { between, forAll } from "./property.js";

test("sortDoubles matches a typed array's sort, on ties, signed zeros and extremes", () => {
  const oddities = [-0, 0, Infinity, -Infinity, 1e300, -1e300, 5e-324, -5e-324];
  forAll({ count: between(0, 400) }, ({ count }, { inputs, stage, wasm }) => {
    const { dense } = inputs.dense(count, 1, oddities);
    const values = stage.output(Float64Array, 2 * count + 1).assign(dense);
    const guard = values.view[2 * count];
    wasm.sortDoubles(values.pointer, count);
    expect(values.read(count)).toEqual(dense.sort());
    expect(values.view[2 * count]).toBe(guard);
  });
});
