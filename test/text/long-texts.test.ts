import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { LIMITS } from "../../src/features/limits.js";
import { Classifier } from "../../src/index.js";
import { expectSound } from "../contract/expectations.js";
import { messages } from "./messages.js";

// Nothing is timed: work that grew with the square of these lengths would take minutes.
const MARKS = `a${"\u0301\u0316".repeat(400_000)}`;
const PHRASES = "\ufdfa".repeat(LIMITS.textLength);

function newModel(): Classifier {
  const model = new Classifier({ learner: "linear", chunkSize: 50 });
  onTestFinished(() => model.dispose());
  const { rows, labels } = messages(100, 1);
  model.learnMany(rows, labels);
  return model;
}

test.each([
  ["combining marks of mixed classes", MARKS],
  ["a character that normalises to a phrase", PHRASES],
  ["hyphens before a dot", `${"ab-".repeat(300_000)}ab.cd`],
  ["spaced letters", "a.b ".repeat(250_000)],
  ["flags", "🇸🇪".repeat(100_000)],
])("a long run of %s is read", (_name, text) => expectSound(newModel(), [text]));

test("a model of format 1 reads a long run of marks, and refuses text that normalises past the limit", () => {
  const model = Classifier.load(readFileSync(new URL("../storage/fixtures/linear-text.v1.full.skew", import.meta.url)));
  onTestFinished(() => model.dispose());
  expectSound(model, [MARKS]);
  expect(() => model.predict(PHRASES.slice(0, 500_000))).toThrow("once normalised; the limit is 8000000");
});
