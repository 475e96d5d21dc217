import { readFileSync, statSync } from "node:fs";
import { EventClassifier } from "../../events/event-classifier.js";
import { holdsEvents } from "../../events/parts.js";
import { Classifier } from "../../index.js";
import { ALL_LEARNERS } from "../../learners/baselines/registry.js";
import { MAX_MODEL_BYTES } from "../../storage/container.js";
import { FileError } from "../../streams/read-rows.js";
import { fileFailure } from "../files/file-failure.js";
import type { Model } from "./model.js";

export function loadModel(path: string): Model {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new FileError("not a Skewstream model: it is not a regular file", path);
    if (stats.size > MAX_MODEL_BYTES) {
      throw new FileError(`it has ${stats.size} bytes; the limit for a model is ${MAX_MODEL_BYTES}`, path);
    }
    const bytes = readFileSync(path);
    return (holdsEvents(bytes) ? EventClassifier : Classifier).load(bytes, { learners: ALL_LEARNERS });
  } catch (error) {
    throw fileFailure(error, path, "read");
  }
}
