import { test } from "vitest";
import { expectSound } from "../contract/expectations.js";
import { forEachLearner, loadAny } from "../contract/learners.js";
import { eventful, slice } from "../contract/streams.js";
import { expectRefusedOrUsable } from "./mutants.js";

const data = eventful(600);
const probe = data.rows.filter((_, row) => row % 40 === 0);
/** It has fields and a class that the saved models lack. */
const sequel = slice(data, 555, 600);

function expectUsable(model) {
  if (model.status().classes.length > 0) expectSound(model, probe);
  if (model.status().predictOnly) return;
  model.observe(sequel.rows);
  model.learnMany(sequel.rows, sequel.labels);
  model.flush();
  expectSound(model, probe);
}

forEachLearner(({ train }) => {
  test.each([
    ["a full save", 290, false],
    ["a save in the first chunk", 30, false],
    ["a predict-only save", 290, true],
  ])("%s, mutated under a true checksum, is refused or works", (_, count, predictOnly) => {
    const bystander = train(slice(data, 0, count), { chunkSize: 40 });
    bystander.observe(probe);
    const refusal = /^the model is corrupted: |is not in the core/;
    expectRefusedOrUsable({ bystander, predictOnly, load: loadAny, refusal, expectUsable });
  });
});
