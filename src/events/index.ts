export { EventClassifier } from "./event-classifier.js";
export type { LabelOutcome } from "./machine.js";
export type { EventClassifierOptions } from "./options.js";
export type { EventStatus } from "./status.js";
