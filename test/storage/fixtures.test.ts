import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { ALL_LEARNERS } from "../../src/learners/baselines/registry.js";
import { expectSound } from "../contract/expectations.js";
import { loadAny } from "../contract/learners.js";

const directory = new URL("fixtures/", import.meta.url);
const files = readdirSync(directory);
const read = (name) => readFileSync(new URL(name, directory));

test.each(ALL_LEARNERS)("$name has fixtures in the current format", (learner) => {
  const stem = `${learner.name}.v${Buffer.from(new Classifier({ learner }).save()).readUInt32LE(8)}`;
  const wanted = [`${stem}.json`, `${stem}.full.skew`, `${stem}.predict-only.skew`];
  expect(files, "run: npx tsx scripts/write-fixtures.ts").toEqual(expect.arrayContaining(wanted));
});

// Listed from the files, so that removing or renaming a learner fails too.
describe.each(files.filter((name) => name.endsWith(".json")).map((name) => name.slice(0, -5)))("%s", (stem) => {
  const { learner, learned, rows, labels, predictions } = JSON.parse(read(`${stem}.json`).toString());
  const open = (form) => {
    const model = loadAny(read(`${stem}.${form}.skew`));
    onTestFinished(() => model.dispose());
    return model;
  };

  test.each(["full", "predict-only"])(
    "the %s save predicts as it did when it was written, and so does a save of it",
    (form) => {
      const model = open(form);
      expect(model.status()).toMatchObject({ learner, learned, predictOnly: form !== "full" });
      // A faster kernel may add in another order.
      const near = (probabilities) =>
        Object.fromEntries(Object.entries(probabilities).map(([name, share]) => [name, expect.closeTo(share, 5)]));
      const expected = predictions.map(({ label, probabilities }) => ({ label, probabilities: near(probabilities) }));
      expect(model.predictMany(rows)).toEqual(expected);
      const savedAgain = loadAny(model.save());
      onTestFinished(() => savedAgain.dispose());
      expect(savedAgain.predictMany(rows)).toEqual(expected);
    },
  );

  test("the full save goes on learning", () => {
    const model = open("full");
    model.learnMany(rows, labels);
    model.flush();
    expect(model.status()).toMatchObject({ learned: learned + rows.length, pending: 0 });
    expectSound(model, rows);
  });
});

// These two were written by release 2289606, from text in many scripts, with links and disguises.
test.each(["linear-text.v1", "auto-text.v1"])("%s learns new words with its own tokeniser", (stem) => {
  const model = loadAny(read(`${stem}.full.skew`));
  onTestFinished(() => model.dispose());
  // Today's tokeniser gives these two the same features.
  const rows = Array.from({ length: 120 }, (_, row) => `${row % 2 === 0 ? "lo\u200bnely" : "lone\u200bly"} n${row}`);
  model.learnMany(
    rows,
    rows.map((_, row) => (row % 2 === 0 ? "ham" : "spam")),
  );
  expect(model.predictMany(["lo nely", "lone ly"]).map(({ label }) => label)).toEqual(["ham", "spam"]);
});
