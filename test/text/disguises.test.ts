import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { DISGUISES, type Disguise, disguise } from "../../bench/disguises/rewrites.js";
import { recallsOf } from "../../bench/disguises/trial.js";
import { Classifier } from "../../src/index.js";
import { messages } from "./messages.js";

const learned = messages(2_000, 1);
const probe = messages(750, 2);
const [ham, spam] = ["ham", "spam"].map((label) => probe.rows.filter((_, row) => probe.labels[row] === label));
const spamScores = (model: Classifier, rows: string[]): number[] =>
  model.predictMany(rows).map(({ probabilities }) => probabilities.spam);

/** A disguise that is taken off costs almost nothing. One that loses letters, or adds words, may cost more. */
function leastRecall(name: Disguise): number {
  if (name.startsWith("ham words")) return 0.8;
  return /swapped|dropped|removed|split|junk|leet/.test(name) ? 0.7 : 0.9;
}

describe.each(["auto", "linear"] as const)("%s, having learned plain messages", (learner) => {
  const model = new Classifier({ learner });
  afterAll(() => model.dispose());
  model.learnMany(learned.rows, learned.labels);
  const scored = [...ham, ...DISGUISES.flatMap((name) => disguise(name, spam, ham))];
  const counts = { hamCount: ham.length, spamCount: spam.length };
  const recalls = recallsOf(counts, Float64Array.from(spamScores(model, scored)));

  test.each(DISGUISES)("catches spam at 0.5%% false alarms: %s", (name) => {
    expect(recalls[DISGUISES.indexOf(name)]).toBeGreaterThan(leastRecall(name));
  });

  test("goes on from a save exactly as it does itself", () => {
    const loaded = Classifier.load(model.save());
    onTestFinished(() => loaded.dispose());
    const more = messages(1_100, 3);
    for (const each of [model, loaded]) each.learnMany(disguise("added accents", more.rows, []), more.labels);
    expect(Buffer.from(loaded.save()).equals(model.save())).toBe(true);
  });
});

test.each<[taught: Disguise, tried: Disguise]>([
  ["zero-width spaces", "soft hyphens"],
  ["Cyrillic look-alikes", "Greek look-alikes"],
  ["small capitals", "mathematical bold"],
  ["stacked marks", "stacked marks"],
  ["spaces between letters", "dots between letters"],
  ["zero-width spaces", "dashes between letters"],
])("the fact of a disguise is evidence: %s warn of %s", (taught, tried) => {
  const model = new Classifier({ learner: "linear", chunkSize: 100 });
  onTestFinished(() => model.dispose());
  // Both classes have the same words, and the probe has none that was learned.
  const labels = ham.map((_, row) => (row % 3 === 0 ? "spam" : "ham"));
  const disguised = disguise(taught, ham, []);
  model.learnMany(
    ham.map((text, row) => (labels[row] === "spam" ? disguised[row] : text)),
    labels,
  );
  const plain = ["excuse my quixotic essay"];
  const [before, after] = spamScores(model, [...plain, ...disguise(tried, plain, [])]);
  expect(after / (1 - after)).toBeGreaterThan((1.5 * before) / (1 - before));
});
