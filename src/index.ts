export type { Columns, FieldKind, FieldValue, Label, Row, SparseVector } from "./features/row.js";
export { RowError } from "./features/row.js";
export type { LearnerDefinition } from "./learners/learner.js";
export { Classifier } from "./model/classifier.js";
export type { Decision } from "./model/decision/decision.js";
export type { DriftEvent } from "./model/drift/monitor.js";
export type {
  ClassifierOptions,
  ExplainOptions,
  LearnManyOptions,
  LearnOptions,
  LoadOptions,
  SaveOptions,
} from "./model/options.js";
export type { Explanation, Prediction } from "./model/predictor.js";
export type { Status } from "./model/status.js";
