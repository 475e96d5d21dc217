import { expect } from "vitest";
import { EventClassifier } from "../../../src/events/index.js";
import { Classifier } from "../../../src/index.js";
import type { Running } from "../running.js";

export const OPTIONS = { learner: "linear", chunkSize: 100, positive: "fraud" };
export const FRAUD = { amount: 950, country: "XX" };
export const HONEST = { amount: 20, country: "DE" };

/** One in five is a fraud, and easy to tell. */
export function payments(count: number) {
  const labels = Array.from({ length: count }, (_, at) => (at % 5 === 4 ? "fraud" : "ok"));
  const rows = labels.map((label, at) => {
    const { amount, country } = label === "fraud" ? FRAUD : HONEST;
    return { amount: amount + ((at * 7) % 13), country };
  });
  return { rows, labels };
}

export function trainedLocally(count: number, options = {}) {
  const model = new Classifier({ ...OPTIONS, ...options });
  const { rows, labels } = payments(count);
  model.learnMany(rows, labels);
  return model;
}

let models = 0;

/** The path of a new model that knows 200 payments. It is installed, since predictions may lag behind `learn`. */
export async function trainedModel({ request }: Running, feedback = {}, headers = {}) {
  const path = `/v1/models/payments-${models++}`;
  expect((await request("PUT", path, { ...OPTIONS, feedback }, headers)).status).toBe(201);
  expect((await request("PUT", `${path}/snapshot`, trainedLocally(200).save(), headers)).status).toBe(200);
  return path;
}

export const EVENT_OPTIONS = { ...OPTIONS, time: "at", entities: ["card"] };

/** A payment a minute, from minute `first` on. Only the card tells a fraud. */
export function cardEvents(count: number, first = 0) {
  const minutes = Array.from({ length: count }, (_, at) => first + at);
  const rows = minutes.map((minute) => ({
    at: new Date(Date.UTC(2026, 0, 1, 0, minute)).toISOString(),
    card: `c${minute % 5}`,
    amount: minute % 7,
  }));
  return { rows, labels: minutes.map((minute) => (minute % 5 === 4 ? "fraud" : "ok")), ids: minutes };
}

/** The path of a new model with `time` and `entities` that knows 200 events, and its twin in the library. */
export async function trainedEventModel({ request }: Running, headers = {}) {
  const path = `/v1/models/events-${models++}`;
  const twin = new EventClassifier(EVENT_OPTIONS);
  const { rows, labels, ids } = cardEvents(200);
  expect((await request("PUT", path, EVENT_OPTIONS, headers)).status).toBe(201);
  await request("POST", `${path}/predict`, { rows, ids }, headers);
  await request("POST", `${path}/feedback`, { ids, labels }, headers);
  twin.scoreMany(rows, { ids });
  twin.labelMany(ids, labels);
  // A status brings the copy that predicts up to date.
  expect((await request("GET", path, undefined, headers)).body.learned).toBe(200);
  return { path, twin };
}

export function eventually<Value>(read: () => Value) {
  return expect.poll(read, { timeout: 30_000, interval: 20 });
}
