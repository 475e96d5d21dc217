import { parentPort, workerData } from "node:worker_threads";
import type { FileBatch } from "../../streams/format-reader.js";
import type { EventFlags } from "../flags/event-flags.js";
import { createModels, type LearnerFlags } from "../flags/learner-flags.js";
import { Lane, type Terms } from "./lane.js";
import { wrap } from "./parcel.js";

// A thread that evaluates some of the learners. It answers each batch, and after the last one sends their outcomes.

export interface LaneTask {
  flags: LearnerFlags & EventFlags;
  places: number[];
  terms: Terms;
}

const { flags, places, terms }: LaneTask = workerData;
const lane = new Lane(createModels(flags), places, terms);

parentPort?.on("message", (batch: FileBatch | null) => {
  const failure = lane.take(batch);
  parentPort?.postMessage(failure);
  if (batch === null && !failure) parentPort?.postMessage(wrap(lane.outcomes()));
});
