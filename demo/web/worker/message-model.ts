import { Classifier, type Label, type Status } from "../../../src/index.js";
import { EXAMPLES } from "./example-messages.js";

let examples: Uint8Array | undefined;

/** `linear` takes a step at every row, so a correction shows at once. */
export function exampleModel(): Uint8Array {
  if (examples) return examples;
  const fresh = new Classifier({ learner: "linear", fields: { text: "text" }, positive: "spam", decision: "argmax" });
  for (const { text, label } of EXAMPLES) fresh.learn(text, label);
  fresh.flush();
  examples = fresh.save();
  fresh.dispose();
  return examples;
}

export function isExampleModel(bytes: Uint8Array): boolean {
  const example = exampleModel();
  return bytes.length === example.length && bytes.every((byte, at) => byte === example[at]);
}

/** Loads a model, unless it cannot score a message. `field` is the one that a message goes into. */
export function loadMessageModel(bytes: Uint8Array): { model: Classifier; field: string } {
  const model = Classifier.load(bytes);
  const { fields, classes } = model.status();
  const ofKind = (kind: string): string[] => Object.keys(fields).filter((name) => fields[name] === kind);
  const textFields = [...ofKind("text"), ...ofKind("string")];
  if (classes.length < 2 || textFields.length === 0) {
    model.dispose();
    throw new Error(classes.length < 2 ? "it has learned fewer than two classes" : "it has no text field");
  }
  return { model, field: textFields.includes("text") ? "text" : textFields[0] };
}

/** Throws why the bytes are no model of messages. */
export function checkMessageModel(bytes: Uint8Array): void {
  loadMessageModel(bytes).model.dispose();
}

/** Gives nothing if the model is predict-only, or has no such class. */
export function corrected(bytes: Uint8Array, text: string, label: Label): Uint8Array | undefined {
  const { model, field } = loadMessageModel(bytes);
  try {
    const { predictOnly, classes } = model.status();
    if (predictOnly || !classes.some((name) => `${name}` === `${label}`)) return undefined;
    model.learn({ [field]: text }, label);
    return model.save();
  } finally {
    model.dispose();
  }
}

/**
 * When a row counts in the scores. Within the first chunk, a model refits only every few rows, and after it only
 * `linear` learns each row. A flush makes up for that, except in a learner that grows its trees from one chunk: a
 * chunk of a few corrections would outvote all that it knew.
 */
export function whenRowsCount({
  learner,
  chunks,
  members,
}: Status): "at once" | "when flushed" | "when the chunk is full" {
  if (chunks === 0) return "when flushed";
  if (learner === "linear" || members.some(({ name, weight }) => name === "linear" && weight > 0)) return "at once";
  return learner === "auto" || learner === "boost" ? "when flushed" : "when the chunk is full";
}
