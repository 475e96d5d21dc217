import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { DISGUISES, type Disguise, disguise } from "../../bench/disguises/rewrites.js";
import { FALSE_ALARMS } from "../../bench/disguises/trial.js";
import { Classifier } from "../../src/index.js";
import { type Messages, messages } from "./messages.js";

const textsOf = ({ rows, labels }: Messages, label: string): string[] => rows.filter((_, row) => labels[row] === label);
const spamScores = (model: Classifier, rows: string[]): number[] =>
  model.predictMany(rows).map(({ probabilities }) => probabilities.spam);

function recall(model: Classifier, probe: Messages, name: Disguise, falseAlarms = FALSE_ALARMS): number {
  const ham = textsOf(probe, "ham");
  const threshold = spamScores(model, ham).sort((a, b) => b - a)[Math.floor(falseAlarms * ham.length)];
  const scores = spamScores(model, disguise(name, textsOf(probe, "spam"), ham));
  return scores.filter((score) => score > threshold).length / scores.length;
}

const learned = messages(4_000, 1);
const probe = messages(750, 2);
const ham = textsOf(probe, "ham");
const PADDINGS = DISGUISES.filter((name) => name.startsWith("ham words"));
/** These leave little of a word but its consonants. Whole words alone catch none of them. */
const LOSSY: Disguise[] = ["swapped letters", "dropped vowels"];

describe.each(["auto", "linear"] as const)("%s, having learned plain messages", (learner) => {
  const model = new Classifier({ learner });
  afterAll(() => model.dispose());
  model.learnMany(learned.rows, learned.labels);

  test.each(DISGUISES.filter((name) => ![...PADDINGS, ...LOSSY].includes(name)))("catches spam: %s", (name) => {
    expect(recall(model, probe, name)).toBeGreaterThan(0.9);
  });

  test.each(LOSSY)("catches most spam at one false alarm in twenty: %s", (name) => {
    expect(recall(model, probe, name, 0.05)).toBeGreaterThan(0.8);
  });

  // Harder than real padding: half of these words never occur in spam. Format 1 caught a sixth of it.
  test("catches most spam that is padded with ham", () => {
    const own = new Classifier({ learner });
    onTestFinished(() => own.dispose());
    const { rows, labels } = messages(4_000, 1, 0);
    own.learnMany(rows, labels);
    for (const name of PADDINGS) expect(recall(own, messages(750, 2, 0), name), name).toBeGreaterThan(0.8);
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
