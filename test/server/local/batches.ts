import { Classifier } from "../../../src/index.js";
import { Random } from "../../../src/math/random.js";

/** The same number always gives the same rows, labels and ids. About one row in ten is fraud. */
export function batch(number: number, size: number) {
  const random = new Random(7919 * number + 1);
  const labels = Array.from({ length: size }, () => (random.fraction() < 0.1 ? "fraud" : "fine"));
  const rows = labels.map((label) => ({
    amount: Math.round(100 * random.fraction()) + (label === "fraud" ? 60 : 0),
    hour: Math.floor(24 * random.fraction()),
    shop: `shop${Math.floor(8 * random.fraction())}`,
  }));
  return { rows, labels, ids: rows.map((_, at) => `${number}-${at}`) };
}

export const PROBE = batch(1_000_000, 40).rows;

export function firstBatches(count: number, size: number) {
  return Array.from({ length: count }, (_, number) => batch(number, size));
}

export function trainedOn(options, batches) {
  const model = new Classifier(options);
  for (const { rows, labels } of batches) model.learnMany(rows, labels);
  return model;
}

export function flipped(labels: string[]) {
  return labels.map((label) => (label === "fraud" ? "fine" : "fraud"));
}
