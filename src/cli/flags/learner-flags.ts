import { type Command, InvalidArgumentError } from "commander";
import { EventClassifier } from "../../events/event-classifier.js";
import type { EventClassifierOptions } from "../../events/options.js";
import { Classifier, type ClassifierOptions } from "../../index.js";
import { ALL_LEARNERS } from "../../learners/baselines/registry.js";
import type { Definition } from "../../learners/learner.js";
import type { Model } from "../models/model.js";
import { type EventFlags, withEventOptions } from "./event-flags.js";
import type { Declaration } from "./file-flags.js";

type Setting = [key: string, value: unknown];

const CHOICES = ALL_LEARNERS.map(({ name }) => name).join(", ");

export interface LearnerFlags {
  learner?: string[];
  chunk?: number;
  seed?: number;
  positive?: string;
  flagShare?: number;
  set?: Setting[];
  field?: Declaration[];
}

export function addLearnerFlags(command: Command, learnerHelp = "repeatable"): void {
  command
    .option("--learner <name>", `${CHOICES}; ${learnerHelp}`, (name, names: string[] = []) => [...names, name])
    .option("--chunk <rows>", "rows in a chunk (default: 500)", parseWholeNumber)
    .option("--seed <n>", "the seed of the random numbers", parseWholeNumber)
    .option("--positive <class>", "the class that matters (default: the rarer)")
    .option("--flag-share <share>", "flag this share of the rows as positive, such as 0.002", parseShare)
    .option("--set <key=value>", "a Classifier option, as JSON or else a string; repeatable", addSetting);
}

/** One model for each `--learner`, or the default one. With `--time` they are models of events. */
export function createModels(flags: LearnerFlags & { time?: undefined }): Classifier[];
export function createModels(flags: LearnerFlags & EventFlags): Model[];
export function createModels(flags: LearnerFlags & EventFlags): Model[] {
  const settings = settingsOf(flags);
  if (flags.field) {
    const fields = new Map(settings).get("fields") as ClassifierOptions["fields"];
    settings.push(["fields", { ...fields, ...Object.fromEntries(flags.field) }]);
  }
  if (!flags.learner) return [createModel(settings, flags)];

  const knownKeys = flags.learner.map((name) => Object.keys(findLearner(name).options));
  // A key that is no learner's own is common or misspelt. It goes to them all, and Classifier decides.
  const isUnlisted = (key: string) => knownKeys.every((keys) => !keys.includes(key));
  return flags.learner.map((learner, i) =>
    createModel(
      [...settings.filter(([key]) => knownKeys[i].includes(key) || isUnlisted(key)), ["learner", learner]],
      flags,
    ),
  );
}

/** A model's options are fixed when it is created. Flags may repeat them, so that one command line serves every day. */
export function checkFlagsAgree({ options }: Model, flags: LearnerFlags): void {
  const settings = new Map(settingsOf(flags));
  if (flags.learner) settings.set("learner", flags.learner[0]);
  for (const [key, value] of settings) {
    const own = Object.hasOwn(options, key) ? options[key] : undefined;
    if (agrees(own, value) || (key === "positive" && own !== undefined && String(own) === String(value))) continue;
    const has = own === undefined ? `no ${key}` : `${key}=${JSON.stringify(own)}`;
    const reason = `${key}=${JSON.stringify(value)} contradicts the model, which has ${has}`;
    throw new Error(`${reason}; drop the flag or train a new model`);
  }
}

/** An object, such as `fields`, may be given in part. */
function agrees(own: unknown, given: unknown): boolean {
  if (typeof own !== "object" || typeof given !== "object" || !own || !given) return own === given;
  const values = new Map(Object.entries(own));
  return Object.entries(given).every(([key, value]) => agrees(values.get(key), value));
}

function settingsOf(flags: LearnerFlags): Setting[] {
  const named: Setting[] = [
    ["chunkSize", flags.chunk],
    ["seed", flags.seed],
    ["positive", flags.positive],
    ["decision", flags.flagShare && { flagShare: flags.flagShare }],
  ];
  return [...(flags.set ?? []), ...named.filter(([, value]) => value !== undefined)];
}

function createModel(settings: Setting[], flags: EventFlags): Model {
  const { learner, ...others } = Object.fromEntries(settings);
  // `auto` goes by name, which is how a model of events knows to give it the defaults that suit history.
  const options = { ...others, learner: learner === undefined || learner === "auto" ? learner : findLearner(learner) };
  // Both classes validate their options at run time.
  return flags.time === undefined
    ? new Classifier(options as ClassifierOptions)
    : new EventClassifier(withEventOptions(options, flags) as EventClassifierOptions);
}

function findLearner(wanted: unknown): Definition {
  const found = ALL_LEARNERS.find(({ name }) => name === wanted);
  if (found === undefined) throw new Error(`unknown learner ${JSON.stringify(wanted)}; choose ${CHOICES}`);
  return found;
}

export function parseWholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

function parseShare(text: string): number {
  const share = Number(text);
  if (share > 0 && share < 1) return share;
  throw new InvalidArgumentError("Expected a number between 0 and 1, such as 0.002 for 0.2%.");
}

function addSetting(text: string, settings: Setting[] = []): Setting[] {
  const equals = text.indexOf("=");
  if (equals < 1) throw new InvalidArgumentError("Expected KEY=VALUE.");
  return [...settings, [text.slice(0, equals), parseValue(text.slice(equals + 1))]];
}

function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
