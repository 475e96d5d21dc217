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

export const modelName = closedObject({ name: { type: "string", pattern: MODEL_NAME.source } });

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

export const feedbackSettings = closedObject(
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
  },
);

export const modelOptions: Schema = {
  description: "The options of a Classifier, which refuses any that its learner lacks, and `feedback`.",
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
    feedback: feedbackSettings,
  },
  additionalProperties: true,
};

export const snapshotQuery = closedObject(
  {},
  { predictOnly: { description: "Leaves out every stored row.", type: "string", enum: ["true", "false"] } },
);

export function batchBodies(maxBatch: number): Record<"predict" | "learn" | "feedback", Schema> {
  const [rows, labels, ids] = [row, label, id].map((items) => ({ type: "array", maxItems: maxBatch, items }));
  const explain = { description: `Adds reasons, for up to ${SERVER_LIMITS.explainedRows} rows.`, type: "boolean" };
  return {
    predict: closedObject({ rows }, { ids, explain }),
    learn: closedObject({ rows, labels }, { ids }),
    feedback: closedObject({ ids, labels }),
  };
}
