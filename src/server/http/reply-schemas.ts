import type { ModelStatus } from "../service.js";
import { closedObject, feedbackSettings, id, label, type Schema, titled } from "./request-schemas.js";

export const BINARY = "application/octet-stream";

const text: Schema = { type: "string" };
const count: Schema = { type: "integer" };
const number: Schema = { type: "number" };
const labelOrNull: Schema = { type: ["string", "number", "boolean", "null"] };
const listOf = (items: Schema): Schema => ({ type: "array", items });
const recordOf = (values: Schema): Schema => ({ type: "object", additionalProperties: values });
/** Later versions may add keys to a reply. */
const object = (title: string, ...keys: Parameters<typeof closedObject>): Schema =>
  titled(title, { ...closedObject(...keys), additionalProperties: true });

const refusal = object("Refusal", {
  error: object("Fault", { message: text }, { row: { ...count, description: "Its position, from 0." }, field: text }),
});

const REFUSALS = {
  400: "The request is invalid, and has changed nothing.",
  401: "The token is missing or wrong.",
  403: "The token may only predict, or the Host header is not a loopback name.",
  404: "There is no such model or version.",
  409: "The model exists with other options, or the server has its limit of models.",
  413: "The body or the batch is too large.",
  415: "The body has the wrong Content-Type.",
  429: "Learning or the disk has fallen behind. Try again after Retry-After seconds.",
  501: "On Kafka, the topics are what must be backed up.",
  503: "The server cannot do this now. Try again after Retry-After seconds.",
  507: "The directory cannot be written.",
};

export function refusals(...statuses: (keyof typeof REFUSALS)[]): Record<number, Schema> {
  return Object.fromEntries(statuses.map((status) => [status, { ...refusal, description: REFUSALS[status] }]));
}

export function media(type: string, description: string): Schema {
  return {
    description,
    content: { [type]: { schema: type.startsWith("text/") ? text : { ...text, format: "binary" } } },
  };
}

export function noBody(description: string): Schema {
  return { description, type: "null" };
}

const reason = object(
  "Reason",
  {
    field: text,
    kind: { ...text, enum: ["number", "category", "word", "index"] },
    value: label,
    effect: number,
  },
  { method: { ...text, enum: ["typical", "alone"], description: "Set if the effect is not that of taking it out." } },
);
const audit = { type: "boolean", description: "True if the row is not flagged, but has been drawn for review." };
const prediction = object(
  "Prediction",
  { label: labelOrNull, probabilities: recordOf(number) },
  { id, audit, reasons: listOf(reason) },
);

const onKafka = (description: string): Schema => ({ type: "boolean", description: `On Kafka: ${description}` });
const remembered = { type: "boolean", description: "False if the rows could not be kept for feedback or history." };
const pending = onKafka("true if no trainer has yet said which ids are duplicates or unknown.");

export const predictions = {
  ...object("PredictReply", { predictions: listOf(prediction) }, { remembered }),
  description: "One a row, in order.",
};

const receiptKeys = { accepted: count, duplicates: { ...listOf(id), description: "Ids that were already learned." } };
const unknown = { ...listOf(id), description: "Ids that were never remembered, or have expired." };
const corrected = { ...listOf(id), description: "Accepted ids that had another label." };

export const receipt = {
  ...object("Receipt", receiptKeys, { pending }),
  description: "The accepted labels are on disk.",
};
export const feedbackReceipt = {
  ...receipt,
  ...object("FeedbackReceipt", { ...receiptKeys, unknown }, { corrected, pending }),
};

export const modelVersion = object("ModelVersion", {
  version: count,
  time: { ...count, description: "When it was kept, in Unix milliseconds." },
  learned: count,
});
export const versionList = {
  ...object("VersionList", { versions: listOf(modelVersion) }),
  description: "Oldest first.",
};

export const modelList = { ...object("ModelList", { models: listOf(text) }), description: "Their names, sorted." };
export const health = {
  ...object("Health", { status: { ...text, enum: ["ok"] } }),
  description: "The server can predict and learn.",
};

export function modelStatus(description: string): Schema {
  const keys: Record<Exclude<keyof ModelStatus, "time" | "entities" | "modelVersion" | "stale">, Schema> = {
    name: text,
    learner: text,
    predictOnly: { type: "boolean" },
    learned: { ...count, description: "Labelled rows taken in." },
    pending: count,
    chunks: count,
    classes: listOf(label),
    counts: recordOf(count),
    positive: labelOrNull,
    threshold: { type: ["number", "null"] },
    fields: recordOf(text),
    drift: object("Drift", { events: count }, { last: { type: ["object", "null"] } }),
    warnings: { ...listOf(text), description: "Labels and values that were taken, but look like mistakes." },
    members: listOf(object("Member", { name: text, weight: number, age: number })),
    archive: count,
    bytes: count,
    options: object("ResolvedOptions", {}),
    feedback: feedbackSettings,
    remembered: { ...count, description: "Rows that wait for feedback." },
  };
  const time = { type: ["integer", "null"], description: "Of a model of events: its clock, in Unix milliseconds." };
  const entities = { ...count, description: "Of a model of events: the ids that have a history." };
  const growing = { ...count, description: "On Kafka: it grows whenever the model changes." };
  const stale = onKafka("true if it may lack acknowledged labels.");
  return { ...object("ModelStatus", keys, { time, entities, modelVersion: growing, stale }), description };
}
