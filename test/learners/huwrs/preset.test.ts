import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { Classifier } from "../../../src/index.js";
import { COMMON, RARE, times } from "../chunks.js";
import { classifierAfter } from "../models.js";

const PUBLISHED = { preset: "paper", retrainBelow: 0.9, bagging: false, subspace: [0.3, 0.7] };
const chunk = [...times(16, COMMON, 0), ...times(4, RARE, 1)];

function load(bytes) {
  const model = Classifier.load(bytes);
  onTestFinished(() => model.dispose());
  return model;
}

test.each([
  ["huwrs", { ...PUBLISHED, archiveSize: 2_000 }],
  ["huwrs-ip", { ...PUBLISHED, minRareRows: 0, maxFill: 100_000, archiveSize: 100_000 }],
])("the preset gives %s the paper's settings, and a save keeps them", (learner, settings) => {
  const model = classifierAfter({ learner, preset: "paper" }, chunk);
  expect(model.options).toMatchObject(settings);
  expect(load(model.save()).options).toEqual(model.options);
});

test("an option that is given overrides the preset", () => {
  const { options } = classifierAfter({ learner: "huwrs-ip", preset: "paper", retrainBelow: 0, bagging: true });
  expect(options).toMatchObject({ ...PUBLISHED, retrainBelow: 0, bagging: true });
});

test("a member of auto takes the preset too", () => {
  const { options } = classifierAfter({ memberOptions: { "huwrs-ip": { preset: "paper" } } });
  expect(options.memberOptions["huwrs-ip"]).toMatchObject({ ...PUBLISHED, members: 8 });
});

test("an unknown preset is refused", () => {
  expect(() => new Classifier({ learner: "huwrs", preset: "fast" })).toThrow(/"preset" must be one of "paper"/);
});

test.each([
  ["huwrs", { bagging: false, driftFactor: 2 }],
  ["huwrs-ip", { bagging: false, driftFactor: 2, minRareRows: 0, maxFill: 1 }],
])("%s of format 1 goes on learning by its own rules", (learner, settings) => {
  const saved = readFileSync(new URL(`../../storage/fixtures/${learner}.v1.full.skew`, import.meta.url));
  expect(load(saved).options).toMatchObject({ ...settings, subspace: [0.3, 0.7] });
});
