import { isAmong, isClass, undeclared } from "../features/classes.js";
import { LIMITS } from "../features/limits.js";
import type { Label } from "../features/row.js";
import { isRecord } from "../features/type-guards.js";
import * as v from "../learners/option-schema.js";
import { checkedBy, numberIn, oneOf, unchecked, wholeNumberIn } from "../learners/option-types.js";
import { frozenOptions, parseOptions } from "../learners/parse-options.js";
import type { ClassifierOptions, ResolvedOptions } from "../model/options.js";
import { EVENT_LIMITS } from "./limits.js";
import type { DateOrder } from "./time.js";

const DAY = 86_400;

/** How events wait for their labels. */
export interface FeedbackOptions {
  /** The most events that wait, and also the most that can be corrected. Default 1,000,000. */
  maxRows?: number;
  /** How long an event waits. Default 30 days. */
  maxAgeSeconds?: number;
  /** Events that reach that age are learned with this label. Without it they are dropped. */
  defaultLabel?: Label;
  /** How long after its label an event can be given another. Default 120 days. */
  correctionSeconds?: number;
}

interface OwnOptions {
  /** The field that holds an event's time. Without it, only `advance` moves the clock. */
  time?: string;
  /** Settles times such as `03/04/2026`. */
  dateOrder?: DateOrder;
  /** The fields that hold ids, such as a card's, whose history matters. */
  entities?: readonly string[];
  /** The most entities with a history. Past it, the longest unseen go. Default 1,000,000. */
  maxEntities?: number;
  feedback?: FeedbackOptions;
}

export type EventClassifierOptions = ClassifierOptions & OwnOptions;

export type Feedback = Readonly<Required<Omit<FeedbackOptions, "defaultLabel">> & FeedbackOptions>;

export interface EventSettings {
  readonly time?: string;
  readonly dateOrder?: DateOrder;
  readonly entities: readonly string[];
  readonly maxEntities: number;
  readonly feedback: Feedback;
}

/** The options in force, with their defaults filled in. */
export type ResolvedEventOptions = ResolvedOptions & EventSettings;

function isFieldName(given: unknown): boolean {
  return typeof given === "string" && given !== "" && given.length <= LIMITS.nameLength;
}

function faultOfEntities(given: unknown): string | undefined {
  if (!Array.isArray(given) || ![...given].every(isFieldName)) return "must be a list of field names";
  if (new Set(given).size < given.length) return "must list each field once";
  const most = EVENT_LIMITS.entityFields;
  return given.length > most ? `lists ${given.length} fields; the limit is ${most}` : undefined;
}

const ownOptions = {
  time: v.optional(v.custom<string>(isFieldName, "must be a field's name")),
  dateOrder: v.optional(oneOf("dmy", "mdy", "ymd")),
  entities: v.optional(checkedBy<string[]>(faultOfEntities), []),
  maxEntities: v.optional(wholeNumberIn(EVENT_LIMITS.entityFields, EVENT_LIMITS.entities), 1_000_000),
  feedback: v.optional(v.custom<Record<string, unknown>>(isRecord, "must be an object"), {}),
};

const feedbackOptions = {
  maxRows: v.optional(wholeNumberIn(1, EVENT_LIMITS.waitingEvents), 1_000_000),
  maxAgeSeconds: v.optional(
    v.custom<number>((given) => Number.isFinite(given) && Number(given) > 0, "must be a finite number above 0"),
    30 * DAY,
  ),
  defaultLabel: v.optional(v.custom<Label>(isClass, "must be a string, a finite number or a boolean")),
  correctionSeconds: v.optional(numberIn(0, Number.MAX_SAFE_INTEGER), 120 * DAY),
};

const NO_OPTIONS = {};
const scoreOptions = { id: v.optional(unchecked()) };
const scoreManyOptions = { ids: v.optional(unchecked()) };

export function resolveScoreOptions(given: unknown): { id?: unknown } {
  return given === undefined ? NO_OPTIONS : parseOptions(scoreOptions, given, "score");
}

export function resolveScoreManyOptions(given: unknown): { ids?: unknown } {
  return given === undefined ? NO_OPTIONS : parseOptions(scoreManyOptions, given, "scoreMany");
}

export function resolveSettings(given: unknown): EventSettings {
  const parsed = parseOptions(ownOptions, given, "an EventClassifier");
  if (parsed.time !== undefined && parsed.entities.includes(parsed.time)) {
    throw new TypeError(`option "entities" lists ${JSON.stringify(parsed.time)}, which is the time`);
  }
  const feedback = Object.freeze(parseOptions(feedbackOptions, parsed.feedback, '"feedback"'));
  return frozenOptions(Object.entries({ ...parsed, feedback }));
}

/** Parts the options into the settings for events, and what is left for the `Classifier` to check. */
export function splitOptions(given: unknown): { settings: EventSettings; others: Record<string, unknown> } {
  if (!isRecord(given)) return { settings: resolveSettings(given), others: {} };
  const { time, dateOrder, entities, maxEntities, feedback, ...others } = given;
  return { settings: resolveSettings({ time, dateOrder, entities, maxEntities, feedback }), others };
}

/** Otherwise every event that expires would be refused. */
export function checkDefaultLabel({ defaultLabel }: Feedback, { classes }: ResolvedOptions): void {
  if (defaultLabel === undefined || isAmong(defaultLabel, classes)) return;
  throw new TypeError(`option "defaultLabel" ${undeclared(defaultLabel, classes)}`);
}
