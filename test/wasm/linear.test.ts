import fc from "fast-check";
import { test } from "vitest";
import { type Inputs, interleave, strideFor } from "./inputs.js";
import { between, expectClose, forAll, unpadded } from "./property.js";
import * as twin from "./twins/linear.js";

const shape = { rowCount: between(1, 40), featureCount: between(1, 30), classCount: between(2, 9) };

function drawModel(inputs: Inputs, featureCount: number, classCount: number, spread: number): twin.Linear {
  const lanes = Math.ceil(classCount / 4) * 4;
  const weights = inputs
    .floats((featureCount + 1) * lanes, -spread, spread)
    .map((weight, at) => (at % lanes < classCount ? weight : inputs.junk()));
  return { weights, lanes, classCount };
}

test("scoreLinear matches its twin, with empty points and junk in the spare lanes", () => {
  forAll(shape, ({ rowCount, featureCount, classCount }, { inputs, stage, wasm }) => {
    const points = inputs.points(rowCount, featureCount, 9);
    const model = drawModel(inputs, featureCount, classCount, 1);
    const stride = strideFor(rowCount);
    const expected = new Float32Array(classCount * stride);
    const scores = stage.output(Float32Array, expected.length);
    wasm.scoreLinear(
      stage.put(points.offsets),
      stage.put(interleave(points)),
      rowCount,
      stage.put(model.weights),
      model.lanes,
      classCount,
      scores.pointer,
      stride,
    );
    twin.scoreLinear(points, model, expected, stride);
    expectClose(unpadded(scores.view, stride, rowCount), unpadded(expected, stride, rowCount), 1e-5);
  });
});

test("trainLinear matches its twin, from blank weights to confident ones, in and out of streaks", () => {
  const sizes = {
    ...shape,
    spread: fc.constantFrom(0, 0.5, 20),
    keep: fc.constantFrom(1, 0.9),
    tolerance: fc.constantFrom(0.003, 0.07, 0.3),
    perWeight: fc.constantFrom(1, 0.2),
    streakLimit: fc.constantFrom(0.8, 0.2, Infinity),
  };
  forAll(sizes, (drawn, { inputs, stage, wasm }) => {
    const { rowCount, featureCount, classCount, spread, keep, tolerance, perWeight, streakLimit } = drawn;
    const points = inputs.points(rowCount, featureCount, 9);
    const labels = inputs.ints(rowCount, classCount);
    const model = drawModel(inputs, featureCount, classCount, spread);
    const { lanes } = model;
    const expectedEvidence = inputs.floats(model.weights.length, 0, spread);
    const expectedStreaks = inputs.floats(lanes, -1, 1);
    const rowWeights = inputs.floats(rowCount, 0, 2);
    // Heavier than any row may count.
    rowWeights[rowCount - 1] *= 1_000;
    const schedule = {
      unitFrom: inputs.below(featureCount + 1),
      plainRate: 0.05,
      unitRate: 0.2,
      keep,
      floor: 0.1,
      tolerance,
      perWeight,
      streakKeep: 0.95,
      streakLimit,
    };
    const weights = stage.copy(model.weights);
    const evidence = stage.copy(expectedEvidence);
    const streaks = stage.copy(expectedStreaks);
    wasm.trainLinear(
      stage.put(points.offsets),
      stage.put(interleave(points)),
      stage.put(labels),
      stage.put(rowWeights),
      perWeight,
      rowCount,
      weights.pointer,
      evidence.pointer,
      streaks.pointer,
      schedule.streakKeep,
      streakLimit,
      lanes,
      classCount,
      schedule.unitFrom,
      schedule.plainRate,
      schedule.unitRate,
      keep,
      schedule.floor,
      tolerance,
      stage.output(Float32Array, lanes).pointer,
    );
    twin.trainLinear(points, labels, rowWeights, model, expectedEvidence, expectedStreaks, schedule);
    // Each step's rounding feeds the next, so the tolerance is wider than for scoring.
    expectClose(unpadded(weights.view, lanes, classCount), unpadded(model.weights, lanes, classCount), 1e-4);
    expectClose(unpadded(evidence.view, lanes, classCount), unpadded(expectedEvidence, lanes, classCount), 1e-4);
    expectClose(unpadded(streaks.view, lanes, classCount), unpadded(expectedStreaks, lanes, classCount), 1e-4);
  });
});
