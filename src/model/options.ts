import { isAmong, isClass, isLabel, undeclared } from "../features/classes.js";
import { LIMITS } from "../features/limits.js";
import { describe } from "../features/refusal.js";
import type { FieldKind, Label } from "../features/row.js";
import { isList, isRecord } from "../features/type-guards.js";
import type { AutoOptions } from "../learners/auto/options.js";
import type { BaselineOptions } from "../learners/baselines/registry.js";
import type { BoostOptions } from "../learners/boost/options.js";
import type { CfimOptions } from "../learners/cfim/options.js";
import type { HuwrsIpOptions, HuwrsOptions } from "../learners/huwrs/options.js";
import type { Definition, LearnerDefinition } from "../learners/learner.js";
import type { LinearOptions } from "../learners/linear/linear.js";
import type { NaiveBayesOptions } from "../learners/naive-bayes/naive-bayes.js";
import * as v from "../learners/option-schema.js";
import { flag, unchecked, wholeNumberIn } from "../learners/option-types.js";
import { frozenOptions, parseOptions } from "../learners/parse-options.js";
import { LEARNERS } from "../learners/registry.js";
import { type Decision, decisionOption, frozenDecision } from "./decision/decision.js";
import type { DriftEvent } from "./drift/monitor.js";

/** The options that a save cannot hold. */
interface Callbacks {
  /** Called for each change in the stream, once the call that found it has done its work. */
  onDrift?: (event: DriftEvent) => void;
}

export interface LoadOptions extends Callbacks {
  /** Where to find the model's learner, if it is not one of the core's. */
  learners?: readonly LearnerDefinition[];
}

interface CommonOptions extends Callbacks {
  /** Labelled rows in a chunk. Default 500. */
  chunkSize?: number;
  /** Unlabelled rows that `observe` gathers before it acts. Default 32, or a quarter of a smaller chunk. */
  observeEvery?: number;
  /** The same seed and rows give the same results. Default 1. */
  seed?: number;
  /** Kinds by field name. Otherwise a value's type decides. */
  fields?: Readonly<Record<string, FieldKind>>;
  /** The only labels that it takes. By default any new label starts a class. */
  classes?: readonly Label[];
  /** The class that matters. Default: the rarest so far. */
  positive?: Label;
  /** How probabilities become a label. The default is the learner's. */
  decision?: Decision;
}

/** docs/learners.md describes each learner's own options. */
export type ClassifierOptions = CommonOptions &
  (
    | ({ learner?: "auto" } & Partial<AutoOptions>)
    | ({ learner: "linear" } & Partial<LinearOptions>)
    | ({ learner: "boost" } & Partial<BoostOptions>)
    | ({ learner: "huwrs-ip" } & Partial<HuwrsIpOptions>)
    | ({ learner: "huwrs" } & Partial<HuwrsOptions>)
    | ({ learner: "cfim" } & Partial<CfimOptions>)
    | ({ learner: "naive-bayes" } & Partial<NaiveBayesOptions>)
    | ({ learner: LearnerDefinition } & BaselineOptions)
  );

/** The options in force, with their defaults filled in. */
export interface ResolvedOptions {
  readonly learner: string;
  readonly chunkSize: number;
  readonly observeEvery: number;
  readonly seed: number;
  readonly fields: Readonly<Record<string, FieldKind>>;
  readonly classes?: readonly Label[];
  readonly positive?: Label;
  readonly decision: Decision;
  readonly [option: string]: unknown;
}

export interface SaveOptions {
  /** Leaves out every stored row. The result is small and predicts the same, but cannot learn. */
  predictOnly?: boolean;
  /** JSON of the caller's own, which comes back as `model.metadata`. */
  metadata?: Record<string, unknown>;
}

export interface LearnOptions {
  /** How many such rows this one counts as. Default 1. */
  weight?: number;
}

export interface LearnManyOptions {
  /** For each row, how many such rows it counts as. */
  weights?: ArrayLike<number>;
}

export interface ExplainOptions {
  /** The most reasons to give. Default 10. */
  limit?: number;
}

const KINDS: readonly unknown[] = ["number", "category", "text"] satisfies FieldKind[];

function isClassList(given: unknown): boolean {
  if (!Array.isArray(given) || given.length < 2 || given.length > LIMITS.classes) return false;
  return new Set(given.filter(isClass).map(String)).size === given.length;
}

const callbacks = {
  onDrift: v.optional(
    v.custom<(event: DriftEvent) => void>((given) => typeof given === "function", "must be a function"),
  ),
};

const commonOptions = {
  learner: v.optional(unchecked()),
  chunkSize: v.optional(wholeNumberIn(2, 100_000), 500),
  observeEvery: v.optional(wholeNumberIn(1, 100_000)),
  seed: v.optional(wholeNumberIn(-(2 ** 53) + 1, 2 ** 53 - 1), 1),
  // Not valibot's record, which drops a field named `constructor` or `__proto__`.
  fields: v.optional(
    v.custom<Record<string, FieldKind>>(
      (fields) => isRecord(fields) && Object.values(fields).every((kind) => KINDS.includes(kind)),
      'must map each name to "number", "category" or "text"',
    ),
    {},
  ),
  classes: v.optional(v.custom<Label[]>(isClassList, `must list from 2 to ${LIMITS.classes} different labels`)),
  positive: v.optional(v.custom<Label>(isLabel, "must be a string, a finite number or a boolean")),
  decision: v.optional(decisionOption),
  ...callbacks,
};

const loadOptions = {
  ...callbacks,
  learners: v.optional(
    v.custom<LearnerDefinition[]>(
      (given) => Array.isArray(given) && given.every(isDefinition),
      "must be an array of learner definitions",
    ),
  ),
};

export function resolveOptions(given: unknown): { definition: Definition; options: ResolvedOptions } & Callbacks {
  const definition = findLearner(isRecord(given) ? given.learner : undefined);
  const { onDrift, ...parsed } = parseOptions(
    { ...commonOptions, ...definition.options },
    given,
    `learner "${definition.name}"`,
  );
  const { chunkSize, observeEvery, fields, decision, classes, positive } = parsed;
  if (positive !== undefined && !isAmong(positive, classes)) {
    throw new TypeError(`option "positive" ${undeclared(positive, classes)}`);
  }
  const resolved = {
    ...parsed,
    ...definition.complete?.(parsed),
    learner: definition.name,
    observeEvery: observeEvery ?? Math.min(32, Math.ceil(chunkSize / 4)),
    decision: frozenDecision(decision ?? definition.decision ?? "argmax"),
    fields: Object.freeze({ ...fields }),
  };
  // In a fixed order, so that equal models save to equal bytes.
  const sorted = Object.entries(resolved).sort(([a], [b]) => (a < b ? -1 : 1));
  return { definition, onDrift, options: frozenOptions<ResolvedOptions>(sorted) };
}

export function withDecision(options: ResolvedOptions, decision: unknown): ResolvedOptions {
  const parsed = parseOptions({ decision: decisionOption }, { decision }, "setDecision");
  return Object.freeze({ ...options, decision: frozenDecision(parsed.decision) });
}

export function resolveLoadOptions(given: unknown): LoadOptions {
  return parseOptions(loadOptions, given, "load");
}

const NO_OPTIONS = {};
const learnOptions = { weight: v.optional(unchecked()) };
const learnManyOptions = { weights: v.optional(v.custom<ArrayLike<unknown>>(isList, "must be an array of numbers")) };

const saveOptions = {
  predictOnly: v.optional(flag()),
  metadata: v.optional(v.custom<Record<string, unknown>>(isRecord, "must be an object")),
};

export function resolveSaveOptions(given: unknown): SaveOptions {
  const { predictOnly, metadata } = parseOptions(saveOptions, given, "save");
  return { predictOnly, metadata: metadata && JSON.parse(JSON.stringify(metadata)) };
}

/** The encoder checks the weight itself. */
export function resolveLearnOptions(given: unknown): { weight?: unknown } {
  return given === undefined ? NO_OPTIONS : parseOptions(learnOptions, given, "learn");
}

export function resolveLearnManyOptions(given: unknown): { weights?: ArrayLike<unknown> } {
  return given === undefined ? NO_OPTIONS : parseOptions(learnManyOptions, given, "learning many rows");
}

export const MOST_REASONS = 1_000;

export function resolveExplainOptions(given: unknown): Required<ExplainOptions> {
  return parseOptions({ limit: v.optional(wholeNumberIn(1, MOST_REASONS), 10) }, given, "explain");
}

function isDefinition(given: unknown): given is LearnerDefinition {
  return isRecord(given) && typeof given.create === "function";
}

function findLearner(wanted: unknown): Definition {
  if (isDefinition(wanted)) return wanted as Definition;
  const found = wanted === undefined ? LEARNERS[0] : LEARNERS.find(({ name }) => name === wanted);
  if (found !== undefined) return found;
  const names = LEARNERS.map(({ name }) => name).join(", ");
  throw new TypeError(
    `unknown learner ${describe(wanted)}; choose ${names}, or one of \`baselines\` from skewstream/evaluate`,
  );
}

/** A save holds only its learner's name. */
export function withDefinition(saved: unknown, learners: readonly LearnerDefinition[] = []): unknown {
  if (!isRecord(saved) || typeof saved.learner !== "string") return saved ?? null;
  const learner = [...LEARNERS, ...learners].find(({ name }) => name === saved.learner);
  if (learner !== undefined) return { ...saved, learner };
  throw new Error(
    `the saved model's learner, ${describe(saved.learner)}, is not in the core; a baseline needs the option "learners"`,
  );
}
