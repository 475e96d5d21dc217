import { expect, test } from "vitest";
import { Calibrator } from "../../../src/learners/auto/calibrator.js";

const FAIR_CHUNK = { chunks: 1, hasRareRows: true, fairRareRows: 100, perWeight: 1 };

function learn(calibrator, slopes, coverage = FAIR_CHUNK) {
  calibrator.evidence.add(slopes, coverage);
  calibrator.update();
}

function calibratorAfter(gradient, curvature) {
  const calibrator = new Calibrator([
    { mean: 1, precision: 10 },
    { mean: 0, precision: 10 },
  ]);
  learn(calibrator, [...gradient, ...curvature]);
  return calibrator;
}

function near(...values) {
  return values.map((value) => expect.closeTo(value, 6));
}

test("a chunk takes one Newton step, with firmness added to the curvature", () => {
  // [[40, 10], [10, 20]] times [0.2, -0.1] is [7, 0].
  expect(calibratorAfter([7, 0], [30, 10, 10, 10]).coefficients).toEqual(near(1.2, -0.1));
});

test("a long step is shortened, and keeps its direction", () => {
  expect(calibratorAfter([60, -30], [0, 0, 0, 0]).coefficients).toEqual(near(1.6, -0.3));
});

test("without new evidence, coefficients return to their prior means", () => {
  const calibrator = calibratorAfter([7, 0], [30, 10, 10, 10]);
  for (let chunk = 0; chunk < 1_000; chunk++) learn(calibrator, new Float32Array(6));
  expect(calibrator.coefficients).toEqual(near(1, 0));
});

test("a new prior mean moves a coefficient less, the more evidence it has", () => {
  const calibrator = calibratorAfter([0, 0], [30, 0, 0, 0]);
  calibrator.setPriorMean(0, 2);
  calibrator.setPriorMean(1, 1);
  // The way is longer than one step may be.
  calibrator.update();
  calibrator.update();
  expect(calibrator.coefficients).toEqual(near(1.25, 1));
});

test("the same evidence is not acted on twice", () => {
  const calibrator = calibratorAfter([7, 0], [30, 10, 10, 10]);
  calibrator.update();
  expect(calibrator.coefficients).toEqual(near(1.2, -0.1));
});

test("evidence that waits for rare rows moves nothing, and later counts from where the coefficients are then", () => {
  const calibrator = calibratorAfter([0, 0], [0, 0, 0, 0]);
  learn(calibrator, [0, 0, 30, 0, 0, 0], { ...FAIR_CHUNK, hasRareRows: false });
  calibrator.setPriorMean(0, 1.4);
  calibrator.update();
  expect(calibrator.coefficients).toEqual(near(1.4, 0));
  // It says 1 with a curvature of 30, against the prior's 10.
  learn(calibrator, new Float32Array(6));
  expect(calibrator.coefficients).toEqual(near(1.1, 0));
});

test("folding hands what the later inputs learned to the first", () => {
  const calibrator = calibratorAfter([7, 0], [30, 10, 10, 10]);
  calibrator.fold(1);
  expect(calibrator.coefficients).toEqual(near(1.1, 0));
});
