import { Classifier, type Label, type Status } from "../../../src/index.js";
import { MAX_MODEL_BYTES } from "../../../src/storage/container.js";
import { EXAMPLES } from "./example-messages.js";
import { readStoredModel, storeModel } from "./model-store.js";

export interface ModelState {
  status: Status;
  /** The field that a message goes into. */
  field: string;
  /** Why it was not read from, or written to, the browser's storage. */
  storageError?: string;
}

export interface Score {
  label: string;
  /** The class that `probability` and the effects are about: the positive one of two, else the predicted one. */
  subject: string;
  probability: number;
  words: { word: string; effect: number }[];
  /** Whether the effects are what each word says alone, since none is missed when it is taken out. */
  alone: boolean;
}

let model: Classifier;
let field: string;

export async function openModel(): Promise<ModelState> {
  adopt(learnExamples());
  try {
    const bytes = await readStoredModel();
    if (bytes) adopt(Classifier.load(bytes));
    return { status: model.status(), field };
  } catch (error) {
    return {
      status: model.status(),
      field,
      storageError: `No stored model could be read: ${(error as Error).message}`,
    };
  }
}

export function scoreMessage(text: string): Score {
  const { label, probabilities, reasons } = model.explain({ [field]: text }, { limit: 12 });
  const { classes, positive } = model.status();
  const subject = String(
    classes.length === 2 && classes.some((name) => `${name}` === `${positive}`) ? positive : label,
  );
  const sign = subject === String(label) ? 1 : -1;
  const words = reasons.map(({ value, effect }) => ({ word: String(value), effect: sign * effect }));
  const alone = reasons[0]?.method === "alone";
  return { label: String(label), subject, probability: probabilities[subject], words, alone };
}

export function teachMessage({ text, label }: { text: string; label: Label }): Promise<ModelState> {
  if (text.trim() === "") throw new Error("Type a message first.");
  model.learn({ [field]: text }, label);
  return keep();
}

export function saveModel(): Blob {
  return new Blob([model.save() as Uint8Array<ArrayBuffer>]);
}

export async function loadModel(file: File): Promise<ModelState> {
  try {
    if (file.size > MAX_MODEL_BYTES) throw new Error("it is over the limit of 1 GiB");
    adopt(Classifier.load(await file.arrayBuffer()));
  } catch (error) {
    throw new Error(`${file.name}: ${(error as Error).message}. The model in use is unchanged.`);
  }
  return keep();
}

export function resetModel(): Promise<ModelState> {
  adopt(learnExamples());
  return keep();
}

/** `linear` takes a step at every row, so a correction shows at once. */
function learnExamples(): Classifier {
  const fresh = new Classifier({ learner: "linear", fields: { text: "text" }, positive: "spam", decision: "argmax" });
  for (const { text, label } of EXAMPLES) fresh.learn(text, label);
  fresh.flush();
  return fresh;
}

/** Replaces the model in use, unless the candidate cannot score a message. */
function adopt(candidate: Classifier): void {
  const { fields, classes } = candidate.status();
  const ofKind = (kind: string): string[] => Object.keys(fields).filter((name) => fields[name] === kind);
  const textFields = [...ofKind("text"), ...ofKind("string")];
  if (classes.length < 2 || textFields.length === 0) {
    candidate.dispose();
    throw new Error(classes.length < 2 ? "it has learned fewer than two classes" : "it has no text field");
  }
  model?.dispose();
  model = candidate;
  field = textFields.includes("text") ? "text" : textFields[0];
}

async function keep(): Promise<ModelState> {
  const storageError = await storeModel(model.save()).then(
    () => undefined,
    (error: Error) => `This browser could not store the model, so download it to keep it: ${error.message}`,
  );
  return { status: model.status(), field, storageError };
}
