import { onTestFinished } from "vitest";
import { Classifier } from "../../src/index.js";
import { seeded } from "../contract/streams.js";

/** Field `a` is a unit normal, moved by `shift`, and by 2.2 more in a fraud. */
export function payments(count, { seed = 1, fraudShare = 0.05, shift = 0 } = {}) {
  const random = seeded(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const labels = Array.from({ length: count }, () => (random() < fraudShare ? "fraud" : "fine"));
  return {
    labels,
    rows: labels.map((label) => ({ a: normal() + shift + (label === "fraud" ? 2.2 : 0), b: normal() })),
  };
}

export function disposing(model) {
  onTestFinished(() => model.dispose());
  return model;
}

export function trained({ rows, labels }, options = {}) {
  const model = disposing(new Classifier(options));
  model.learnMany(rows, labels);
  return model;
}

export const reloaded = (model, options = {}) => disposing(Classifier.load(model.save(options)));
export const bytesOf = (model) => Buffer.from(model.save()).toString("base64");
