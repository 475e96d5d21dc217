import fc from "fast-check";
import { expect } from "vitest";
import { kernels } from "../../src/wasm/instance.js";
import type { Kernels } from "../../src/wasm/kernels.js";
import { Inputs } from "./inputs.js";
import { Stage } from "./stage.js";

export const between = (min: number, max: number) => fc.integer({ min, max });

export interface Trial {
  inputs: Inputs;
  stage: Stage;
  wasm: Kernels;
}

/** Checks seeded cases of a shape. In the first, memory grows between staging the inputs and calling the kernel. */
export function forAll<Shape>(
  shape: { [Key in keyof Shape]: fc.Arbitrary<Shape[Key]> },
  check: (shape: Shape, trial: Trial) => void,
): void {
  let grown = false;
  const property = fc.property(fc.record<Shape>(shape), fc.nat(), (drawn, seed) => {
    const stage = new Stage();
    const wasm = new Proxy(kernels(), {
      get:
        (target, name: Exclude<keyof Kernels, "memory">) =>
        (...values: unknown[]) => {
          if (!grown) {
            const before = target.memory.buffer.byteLength;
            stage.arena.block(Uint8Array).reserve(before);
            expect(target.memory.buffer.byteLength).toBeGreaterThan(before);
            grown = true;
          }
          return Reflect.apply(target[name], undefined, values);
        },
    });
    try {
      check(drawn as Shape, { inputs: new Inputs(seed), stage, wasm });
    } finally {
      stage.arena.free();
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
}

/** The tolerance is absolute below 1 and relative above. */
export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number): void {
  expect(actual.length).toBe(expected.length);
  const misses = Array.from(expected, (wanted, at) => ({ at, wanted, got: actual[at] })).filter(
    ({ wanted, got }) => !(Math.abs(got - wanted) <= tolerance * Math.max(1, Math.abs(wanted))),
  );
  expect(misses.slice(0, 3)).toEqual([]);
}

/** Drops the padding between strided runs, where kernels may write anything. */
export function unpadded(values: ArrayLike<number>, stride: number, length: number): number[] {
  return Array.from(values).filter((_, at) => at % stride < length);
}
