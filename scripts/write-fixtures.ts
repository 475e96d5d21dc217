// Writes the compatibility fixtures that are missing. Those that exist stand for users' files, and are never replaced.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { EventClassifier } from "../src/events/index.js";
import { Classifier, type ClassifierOptions, type Row } from "../src/index.js";
import { ALL_LEARNERS } from "../src/learners/baselines/registry.js";
import type { LearnerDefinition } from "../src/learners/learner.js";
import { Random } from "../src/math/random.js";

const directory = new URL("../test/storage/fixtures/", import.meta.url);
const CLASSES = ["ham", "spam", "phish"];
const WORDS = ["lunch", "notes", "prize", "free", "login", "bank"];

/** Overlapping classes, so that probabilities are graded, and every kind of field, so that hashing is pinned too. */
function synthesise(
  count: number,
  seed: number,
): { rows: (Row & { amount: number; subject: string })[]; labels: string[] } {
  const random = new Random(seed);
  const below = (limit: number): number => Math.floor(random.fraction() * limit);
  const indices = Array.from({ length: count }, () => Math.max(0, below(4) - 1));
  const rows = indices.map((index) => ({
    amount: 10 * index + below(250) / 10,
    hour: below(5) === 0 ? null : 4 * index + below(16),
    zip: 1000 + index + below(2),
    subject: `${WORDS[2 * index + below(2)]} ${WORDS[below(WORDS.length)]}`,
    clicks: { indices: [index + below(2)], values: [1 + below(3)] },
  }));
  return { rows, labels: indices.map((index) => CLASSES[index]) };
}

function fixturesOf(definition: LearnerDefinition): Map<URL, Uint8Array | string> {
  const learner = definition.name;
  const options = { learner: definition, chunkSize: 30, fields: { zip: "category", subject: "text" } };
  const model = new Classifier(options as ClassifierOptions);
  // Two chunks, with labelled and observed rows left waiting.
  const training = synthesise(70, 1);
  model.learnMany(training.rows, training.labels);
  model.observe(synthesise(11, 2).rows);
  const probe = synthesise(12, 3);
  const expected = { learner, learned: training.rows.length, ...probe, predictions: model.predictMany(probe.rows) };
  const full = model.save();
  const stem = `${learner}.v${Buffer.from(full).readUInt32LE(8)}`;
  return new Map<URL, Uint8Array | string>([
    [new URL(`${stem}.full.skew`, directory), full],
    [new URL(`${stem}.predict-only.skew`, directory), model.save({ predictOnly: true })],
    [new URL(`${stem}.json`, directory), `${JSON.stringify(expected)}\n`],
  ]);
}

/** They have a folder of their own, since they need another `load`. */
function eventFixtures(): Map<URL, Uint8Array | string> {
  const model = new EventClassifier({
    learner: "linear",
    chunkSize: 30,
    time: "at",
    entities: ["card", "shop.id"],
    positive: "phish",
    feedback: { maxAgeSeconds: 2 * 3_600, defaultLabel: "ham" },
  });
  const { rows, labels } = synthesise(62, 4);
  const events = rows.map(({ amount, subject }, row) => ({
    at: new Date(Date.UTC(2026, 0, 5, 0, 10 * row)).toISOString(),
    card: `c${row % 7}`,
    shop: { id: subject.split(" ")[0] },
    amount,
    subject,
  }));
  const probe = events.splice(50);
  // Rare labels come early and the others by default, which leaves events waiting, held back and correctable.
  events.forEach((event, row) => {
    model.score(event, { id: `o-${row}` });
    if (row >= 3 && labels[row - 3] !== "ham") model.label(`o-${row - 3}`, labels[row - 3]);
  });
  const ids = { waiting: "o-49", labelled: `o-${labels.indexOf("ham")}` };
  model.label(`o-${labels.indexOf("spam")}`, "phish");
  const [full, predictOnly] = [model.save(), model.save({ predictOnly: true })];
  const { time, scored, learned, waiting, correctable, entities } = model.status();
  const status = { time, scored, learned, waiting, correctable, entities };
  const expected = { status, ids, events: probe, predictions: probe.map((event) => model.predict(event)) };
  const stem = `events/payments.v${Buffer.from(full).readUInt32LE(8)}`;
  return new Map<URL, Uint8Array | string>([
    [new URL(`${stem}.full.skew`, directory), full],
    [new URL(`${stem}.predict-only.skew`, directory), predictOnly],
    [new URL(`${stem}.json`, directory), `${JSON.stringify(expected)}\n`],
  ]);
}

function writeMissing(name: string, fixtures: Map<URL, Uint8Array | string>): void {
  const present = [...fixtures.keys()].filter((file) => existsSync(file)).length;
  if (present === fixtures.size) return;
  // Today's learner need not match the one that wrote the rest.
  if (present > 0) throw new Error(`${name} has only some of its fixtures; restore the others from git`);
  for (const [file, content] of fixtures) writeFileSync(file, content, { flag: "wx" });
  console.log(`wrote the fixtures of ${name}`);
}

mkdirSync(new URL("events/", directory), { recursive: true });
for (const definition of ALL_LEARNERS) writeMissing(definition.name, fixturesOf(definition));
writeMissing("EventClassifier", eventFixtures());
