import { expect, test } from "vitest";
import { LoggedModel } from "../../../src/server/engine/logged-model.js";
import { batch } from "../local/batches.js";

const MINUTE = 60_000;

test("a version is kept before labels once the last is an hour old, and only the latest 8 stay", () => {
  const model = new LoggedModel("m", () => Buffer.alloc(0));
  model.apply({ type: "create", options: { learner: "linear", weights: 1024 } }, 1, 0);
  const learnAt = (number: number) =>
    model.apply({ type: "learn", ...batch(number, 10) }, number + 2, 30 * MINUTE * number);
  for (let number = 0; number < 4; number++) learnAt(number);
  expect(model.versions.list).toEqual([
    { version: 1, time: 0, learned: 0 },
    { version: 3, time: 60 * MINUTE, learned: 20 },
  ]);
  for (let number = 4; number < 20; number++) learnAt(number);
  expect(model.versions.list.map(({ learned }) => learned)).toEqual([40, 60, 80, 100, 120, 140, 160, 180]);
  expect([...model.versions.unsaved.keys()]).toEqual(model.versions.list.map(({ version }) => version));
  model.dispose();
});
