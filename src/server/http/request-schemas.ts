import { LIMITS } from "../../features/limits.js";
import { LEARNERS } from "../../learners/registry.js";
import { DEFAULT_FEEDBACK, MODEL_NAME, SERVER_LIMITS } from "../limits.js";

export type Schema = Record<string, unknown>;

export interface Named {
  Params: { name: string };
}

export function closedObject(required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  const properties = { ...required, ...optional };
  return { type: "object", properties, required: Object.keys(required), additionalProperties: false };
}

/** The title is its name in /openapi.json, and so in generated clients. */
export const titled = (title: string, schema: Schema): Schema => ({ title, ...schema });

const name: Schema = { type: "string", pattern: MODEL_NAME.source };
export const modelName = closedObject({ name });

export const label: Schema = { type: ["string", "number", "boolean"], maxLength: LIMITS.nameLength };

export const id: Schema = {
  description: 'Ids that print the same, such as 7 and "7", are one id.',
  type: ["string", "integer"],
  minLength: 1,
  maxLength: SERVER_LIMITS.idLength,
  // Larger numbers are rounded, which would make two ids one.
  minimum: Number.MIN_SAFE_INTEGER,
  maximum: Number.MAX_SAFE_INTEGER,
};

/** It constrains nothing: the classifier checks each value as it encodes it, and names the field. */
const row: Schema = {
  description:
    "A string, an array of numbers, a sparse vector { indices, values }, or a record of numbers, strings, booleans, nulls, sparse vectors, objects and arrays.",
};

export const feedbackSettings = titled(
  "FeedbackSettings",
  closedObject(
    {},
    {
      maxRows: {
        description: `The most rows that wait for feedback. Default ${DEFAULT_FEEDBACK.maxRows}.`,
        type: "integer",
        minimum: 1,
        maximum: SERVER_LIMITS.rememberedRows,
      },
      maxAgeSeconds: {
        description: `How long a row waits. Default ${DEFAULT_FEEDBACK.maxAgeSeconds}.`,
        type: "number",
        exclusiveMinimum: 0,
      },
      defaultLabel: { ...label, description: "Rows that reach that age are learned with it, and otherwise dropped." },
      correctionSeconds: {
        description: "How long after its label a row can be corrected. Default 120 days.",
        type: "number",
        minimum: 0,
        maximum: Number.MAX_SAFE_INTEGER,
      },
      auditShare: {
        description:
          "The share of unflagged rows with ids that are marked for review, and whose labels stand for the rest.",
        type: "number",
        minimum: 1 / LIMITS.mostWeight,
        maximum: 1,
      },
    },
  ),
);

const decision: Schema = {
  description: 'How probabilities become a label, such as "adaptive" or { "flagShare": 0.002 }.',
};

export const modelOptions: Schema = {
  title: "ModelOptions",
  description: "The options of an EventClassifier, which refuses any that its learner lacks.",
  type: "object",
  properties: {
    learner: { type: "string", enum: LEARNERS.map(({ name }) => name) },
    classes: {
      description: "The only labels that it takes. Any other is refused.",
      type: "array",
      items: label,
      minItems: 2,
      maxItems: LIMITS.classes,
    },
    positive: { description: "The label of the class that matters. By default, the rarest." },
    decision,
    time: { description: "The field that holds an event's time.", type: "string" },
    entities: { description: "The fields of ids whose history matters.", type: "array", items: { type: "string" } },
    dateOrder: { description: '"dmy", "mdy" or "ymd", for dates such as 03/04/2026.' },
    maxEntities: { description: "The most entities with a history." },
    feedback: feedbackSettings,
  },
  additionalProperties: true,
};

export const decisionBody = titled("DecisionRequest", closedObject({ decision }));

export const versionName = closedObject({ name, version: { type: "string", pattern: "^[0-9]{1,15}$" } });

export const snapshotQuery = closedObject(
  {},
  { predictOnly: { description: "Leaves out every stored row.", type: "string", enum: ["true", "false"] } },
);

export const snapshotHeaders: Schema = {
  type: "object",
  properties: { "if-none-match": { description: "The ETag of a snapshot that the caller has.", type: "string" } },
};

export function batchBodies(maxBatch: number): Record<"predict" | "learn" | "feedback", Schema> {
  const weight = { description: "How many rows the label counts as.", type: "number" };
  const listOf = (items: Schema): Schema => ({ type: "array", maxItems: maxBatch, items });
  const [rows, labels, ids, weights] = [row, label, id, weight].map(listOf);
  const dryRun = { description: "The rows are neither observed nor added to history.", type: "boolean" };
  const correct = { description: "Another label for a learned id replaces the first.", type: "boolean" };
  const explain = { description: `Adds reasons, for up to ${SERVER_LIMITS.explainedRows} rows.`, type: "boolean" };
  return {
    predict: titled("PredictRequest", closedObject({ rows }, { ids, explain, dryRun })),
    learn: titled("LearnRequest", closedObject({ rows, labels }, { ids, weights })),
    feedback: titled("FeedbackRequest", closedObject({ ids, labels }, { weights, correct })),
  };
}
