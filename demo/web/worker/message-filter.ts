import type { Classifier, Label, Status } from "../../../src/index.js";
import { MAX_MODEL_BYTES } from "../../../src/storage/container.js";
import { type Change, KeptModels } from "./kept-models.js";
import {
  checkMessageModel,
  corrected,
  exampleModel,
  isExampleModel,
  loadMessageModel,
  whenRowsCount,
} from "./message-model.js";

export interface ModelState {
  status: Status;
  /** The field that a message goes into. */
  field: string;
  /** The rows that must still come before the latest ones count. */
  rowsAwaited: number;
  /** Whether it is the model that Reset makes, so that nothing would be lost with it. */
  isExample: boolean;
  hasPrevious: boolean;
  storageError: string | undefined;
  unreadable: string | undefined;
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

let kept: KeptModels;
/** A copy of the kept model, which alone is ever flushed, so that the kept one's chunks stay whole. */
let scorer: { model: Classifier; field: string };

/** Also takes in what other tabs have changed. */
export function openModel(): Promise<ModelState> {
  return update();
}

export async function scoreMessage(text: string): Promise<Score> {
  if (!scorer) await update();
  const { model, field } = scorer;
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

/** It is not learned if another tab has just put in a model that cannot learn it. */
export async function teachMessage({
  text,
  label,
}: {
  text: string;
  label: Label;
}): Promise<ModelState & { isLearned: boolean }> {
  if (text.trim() === "") throw new Error("Type a message first.");
  let isLearned = false;
  const state = await update(({ current, previous }) => {
    const bytes = corrected(current, text, label);
    isLearned = bytes !== undefined;
    return { current: bytes ?? current, previous };
  });
  return { ...state, isLearned };
}

/** The file scores as the page does. */
export async function saveModel(): Promise<Blob> {
  await update();
  return new Blob([scorer.model.save() as Uint8Array<ArrayBuffer>]);
}

export async function loadModel(file: File): Promise<ModelState> {
  let bytes: Uint8Array;
  try {
    if (file.size > MAX_MODEL_BYTES) throw new Error("it is over the limit of 1 GiB");
    bytes = new Uint8Array(await file.arrayBuffer());
    checkMessageModel(bytes);
  } catch (error) {
    throw new Error(`${file.name}: ${(error as Error).message}. The model in use is unchanged.`);
  }
  return replaceWith(bytes);
}

export function resetModel(): Promise<ModelState> {
  return replaceWith(exampleModel());
}

/** The two change places, so this can be undone in turn. */
export function restoreModel(): Promise<ModelState> {
  return update(({ current, previous = current }) => {
    try {
      checkMessageModel(previous);
    } catch (error) {
      throw new Error(`The previous model cannot be read: ${(error as Error).message}.`);
    }
    return { current: previous, previous: current };
  });
}

/** The example model can always be made again, so it does not take the place of a previous one. */
function replaceWith(bytes: Uint8Array): Promise<ModelState> {
  return update(({ current, previous }) => ({
    current: bytes,
    previous: isExampleModel(current) ? (previous ?? (isExampleModel(bytes) ? undefined : current)) : current,
  }));
}

async function update(change?: Change): Promise<ModelState> {
  kept ??= new KeptModels();
  await kept.update(change);
  const { models, storageError, unreadable } = kept;
  const loaded = loadMessageModel(models.current);
  scorer?.model.dispose();
  scorer = loaded;
  const { model, field } = scorer;
  const status = model.status();
  const counting = status.pending === 0 ? "at once" : whenRowsCount(status);
  if (counting === "when flushed") model.flush();
  return {
    status,
    field,
    rowsAwaited: counting === "when the chunk is full" ? model.options.chunkSize - status.pending : 0,
    isExample: isExampleModel(models.current),
    hasPrevious: models.previous !== undefined,
    storageError,
    unreadable,
  };
}
