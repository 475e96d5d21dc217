import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { sum } from "../../src/math/arithmetic.js";
import { kernels } from "../../src/wasm/instance.js";
import { Inputs, indices } from "./inputs.js";
import { between, expectClose, forAll } from "./property.js";
import { Stage } from "./stage.js";
import * as twin from "./twins/sampling.js";

const NOW = 2 ** 40;
const shape = {
  count: between(0, 200),
  wanted: between(1, 60),
  horizon: fc.constantFrom(20, 1_000, 400_000),
  discount: fc.boolean(),
};

/** Rows come in chunks that share a time, and a few are far heavier than the rest. */
function drawRows(inputs: Inputs, count: number) {
  const weights = inputs.floats(count, 0.5, 2).map((weight) => (inputs.unit() < 0.05 ? 50 * weight : weight));
  const times = Float64Array.from(inputs.ints(count, 20), (chunks) => NOW - 50 * chunks).sort();
  return { weights, times };
}

function sample({ stage, wasm }, { weights, times }, { now, even, horizon }, wanted, seed, discount) {
  const count = weights.length;
  const [chosen, out] = [stage.output(Int32Array, count), stage.output(Float32Array, count)];
  // biome-ignore format: kernel arguments
  const picked = wasm.sampleRows(
    stage.put(weights), stage.put(times), count, now, even, horizon, wanted, seed, discount, chosen.pointer, out.pointer,
  );
  return { chosen: [...chosen.read(picked)], weights: [...out.read(picked)] };
}

test("sampleRows matches its twin, with heavy rows, and rows far past the horizon", () => {
  forAll(shape, ({ count, wanted, horizon, discount }, trial) => {
    const rows = drawRows(trial.inputs, count);
    const ageing = { now: NOW, even: 100, horizon };
    const seed = trial.inputs.below(2 ** 32);
    const picks = sample(trial, rows, ageing, wanted, seed, discount);
    const expected = twin.sampleRows(rows.weights, rows.times, ageing, wanted, seed, discount);
    expect(picks.chosen).toEqual(expected.chosen);
    expectClose(picks.weights, expected.weights, 1e-5);
  });
});

test("sampleRows picks no more than are wanted, or all if they fit, and they stand for the whole importance", () => {
  forAll(shape, ({ count, wanted, horizon }, trial) => {
    const rows = drawRows(trial.inputs, count);
    const ageing = { now: NOW, even: 100, horizon };
    const { chosen, weights } = sample(trial, rows, ageing, wanted, trial.inputs.below(2 ** 32), true);
    if (count <= wanted) expect(chosen).toEqual([...indices(count)]);
    else expect(chosen.length).toBeLessThanOrEqual(wanted);
    const [picked, whole] = [weights, twin.importancesOf(rows.weights, rows.times, ageing)].map(sum);
    // Three passes may not settle the step, and then the last one is cut short: its pick may fall or not.
    expect(Math.abs(picked - whole)).toBeLessThanOrEqual(1e-5 * whole + (count > wanted ? whole / wanted : 0));
  });
});

test("over many seeds, each row gets its own weight back, however old it is", () => {
  const stage = new Stage();
  onTestFinished(() => stage.arena.free());
  const inputs = new Inputs(1);
  const rows = drawRows(inputs, 24);
  const rounds = 4_000;
  const ratios = new Float64Array(24);
  for (let round = 0; round < rounds; round++) {
    const ageing = { now: NOW, even: 300, horizon: 1_000 };
    const { chosen, weights } = sample({ stage, wasm: kernels() }, rows, ageing, 12, inputs.below(2 ** 32), false);
    for (const [place, row] of chosen.entries()) ratios[row] += weights[place] / rows.weights[row] / rounds;
  }
  expectClose(ratios, new Float64Array(24).fill(1), 0.12);
});
