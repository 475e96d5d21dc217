import { expect } from "vitest";
import { EventClassifier } from "../../../src/events/index.js";
import { batch } from "./batches.js";
import { LINEAR, type Model } from "./models.js";

export const CARDS = { ...LINEAR, chunkSize: 100, positive: "fraud", time: "at", entities: ["card"] };
export const EVENTS = 60;
const START = Date.UTC(2026, 0, 1);

/** A batch whose rows are a minute apart, and follow those of the batch before. Fraud keeps to a few cards. */
export function events(number: number) {
  const { rows, labels, ids } = batch(number, EVENTS);
  const dated = rows.map((row, place) => ({
    ...row,
    at: new Date(START + 60_000 * (number * EVENTS + place)).toISOString(),
    card: `card${row.hour % (labels[place] === "fraud" ? 3 : 12)}`,
  }));
  return { rows: dated, labels, ids };
}

/** The status brings the history of the server's copy up to date, so that the events are the library's. */
export async function scoreOnBoth(model: Model, library: EventClassifier, number: number) {
  const { rows, ids } = events(number);
  await model.status();
  const [first] = library.scoreMany(rows, { ids });
  // The library may learn partway through a batch, which a copy cannot.
  expect((await model.predict({ rows, ids })).body.predictions[0]).toEqual({ id: ids[0], ...first });
}

export async function labelOnBoth(model: Model, library: EventClassifier, number: number) {
  const { ids, labels } = events(number);
  library.labelMany(ids, labels);
  expect((await model.feedback(ids, labels)).body).toEqual({ accepted: EVENTS, duplicates: [], unknown: [] });
}

/** Both what it has learned and what it serves. */
export async function expectSameEvents(model: Model, library: EventClassifier) {
  const { rows } = events(10);
  const expected = rows.map((row) => library.predict(row));
  const { learned, counts, entities, time } = library.status();
  expect(await model.status()).toMatchObject({ learned, counts, entities, time });
  const saved = EventClassifier.load(await model.snapshot());
  expect(rows.map((row) => saved.predict(row))).toEqual(expected);
  expect((await model.predict({ rows, dryRun: true })).body.predictions).toEqual(expected);
}
