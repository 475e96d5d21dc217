import type { Readable } from "node:stream";
import type { Label, Row } from "../features/row.js";
import type { Explanation, Prediction } from "../model/predictor.js";
import type { Status } from "../model/status.js";

/** Ids that print the same, such as `7` and `"7"`, are one id. */
export type Id = string | number;

/** How a model keeps the rows that it predicted with an id, until their labels come. */
export interface FeedbackSettings {
  readonly maxRows: number;
  readonly maxAgeSeconds: number;
  /** Rows that reach that age are learned with this label. Without it they are dropped. */
  readonly defaultLabel?: Label;
  readonly correctionSeconds?: number;
  /** The share of unflagged rows that are marked for review. */
  readonly auditShare?: number;
}

export interface PredictRequest {
  readonly rows: readonly Row[];
  readonly ids?: readonly Id[];
  readonly explain?: boolean;
  readonly dryRun?: boolean;
}

export interface LearnRequest {
  readonly rows: readonly Row[];
  readonly labels: readonly Label[];
  readonly ids?: readonly Id[];
  readonly weights?: readonly number[];
}

export interface FeedbackRequest {
  readonly ids: readonly Id[];
  readonly labels: readonly Label[];
  readonly weights?: readonly number[];
  readonly correct?: boolean;
}

export type ServedPrediction = (Prediction | Explanation) & { id?: Id; audit?: true };

export interface PredictReply {
  readonly predictions: ServedPrediction[];
  /** The rows cannot be kept just now, and the predictions are worth having all the same. */
  readonly remembered?: false;
}

export interface ModelVersion {
  readonly version: number;
  /** When it was kept, in Unix milliseconds. */
  readonly time: number;
  readonly learned: number;
}

export interface ModelStatus extends Status {
  name: string;
  options: Record<string, unknown>;
  feedback: FeedbackSettings;
  /** Rows that wait for feedback. */
  remembered: number;
  /** With `time` or `entities`: the model's clock in Unix milliseconds, and the entities that have a history. */
  time?: number | null;
  entities?: number;
  /** On Kafka: grows whenever the model changes. */
  modelVersion?: number;
  /** On Kafka: it may lack acknowledged labels. */
  stale?: boolean;
}

export interface Receipt {
  /** Labels that this call put on disk. */
  accepted: number;
  /** Ids that had been learned already. */
  duplicates: Id[];
  /** On Kafka: the labels are in the log, but no trainer has yet said which of their ids count. */
  pending?: true;
}

export interface FeedbackReceipt extends Receipt {
  /** Ids that were never remembered, have expired, or have a row that a model installed since then refuses. */
  unknown: Id[];
  /** Accepted ids that had another label, if corrections were asked for. */
  corrected?: Id[];
}

/** Counters run from the start of the process. Precision and recall are of the positive class, over recent feedback. */
export interface ModelGauges {
  readonly name: string;
  readonly predictedRows: number;
  readonly acceptedLabels: number;
  /** Acknowledged labels that are not learned yet. */
  readonly lagRows?: number;
  readonly remembered: number;
  readonly expiredRows: number;
  readonly evictedRows: number;
  readonly bytes: number;
  readonly driftEvents: number;
  readonly precision?: number;
  readonly recall?: number;
  readonly modelVersion?: number;
}

/** The lists are by partition. */
export interface KafkaGauges {
  readonly isReachable: boolean;
  readonly deadLetters: number;
  readonly labelLag: readonly number[];
  readonly labelGaps: readonly number[];
  readonly eventLag: readonly number[];
  readonly training: readonly number[];
}

export type Failure = "invalid" | "not-found" | "conflict" | "busy" | "unavailable" | "storage";

/** A refusal that is safe to show. `busy` and `unavailable` are worth retrying. */
export class ServiceError extends Error {
  constructor(
    readonly failure: Failure,
    message: string,
  ) {
    super(message);
  }
}

export const noSuchModel = (name: string): ServiceError => new ServiceError("not-found", `there is no model "${name}"`);

/**
 * What the routes need of the models behind them. A method fails with a `ServiceError`, or with a `RowError` for a bad
 * row or label, and has then changed nothing. Lists that go together must be of one length.
 */
export interface Service {
  list(): string[];
  /**
   * Resolves to false if the model is there already with the same options, and then `feedback`, if given, replaces its
   * settings. Other options are a conflict, unless there are none and `feedback` is given.
   */
  create(name: string, options: Record<string, unknown>, feedback?: Partial<FeedbackSettings>): Promise<boolean>;
  remove(name: string): Promise<void>;
  /** It covers every label acknowledged before the call, as a snapshot does. */
  status(name: string): Promise<ModelStatus>;
  snapshot(name: string, predictOnly: boolean): Promise<Uint8Array>;
  /** Replaces what a model has learned, or creates it and resolves to true. */
  install(name: string, bytes: Uint8Array): Promise<boolean>;
  setDecision(name: string, decision: unknown): Promise<void>;
  /** Oldest first. */
  versions(name: string): Promise<ModelVersion[]>;
  keepVersion(name: string): Promise<ModelVersion>;
  restoreVersion(name: string, version: number): Promise<void>;
  /** All models as of one moment, unless others hold the logs. */
  backup?(): Promise<{ bytes: number; stream: Readable }>;
  predict(name: string, request: PredictRequest): Promise<PredictReply>;
  learn(name: string, request: LearnRequest): Promise<Receipt>;
  /** Has another thread read the request's JSON. Resolves to nothing, with no change, if anything may be wrong with it. */
  learnUnread?(name: string, json: Uint8Array, maxBatch: number): Promise<Receipt | undefined>;
  feedback(name: string, request: FeedbackRequest): Promise<FeedbackReceipt>;
  gauges(): ModelGauges[];
  kafkaGauges?(): KafkaGauges;
  /** What keeps it from learning, if anything does. */
  problem(): string | undefined;
  /** Lets go of the directory or the brokers. Nothing that is acknowledged is lost. */
  close(): Promise<void>;
}
