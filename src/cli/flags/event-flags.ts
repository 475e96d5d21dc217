import { type Command, InvalidArgumentError, Option } from "commander";
import { EventClassifier } from "../../events/event-classifier.js";
import { type DateOrder, readDuration } from "../../events/time.js";
import { isRecord } from "../../features/type-guards.js";
import { quote, quoteList } from "../../streams/file-error.js";
import type { Model } from "../models/model.js";

/** How long events wait for their labels by default. */
const DEFAULT_WAIT_SECONDS = 30 * 86_400;

/** Rows, or a time such as `7d`. */
export type Delay = number | string;

export interface EventFlags {
  time?: string;
  entity?: string[];
  dateOrder?: DateOrder;
  delay?: Delay;
}

export function addEventFlags(command: Command): void {
  command
    .option("--time <column>", "replay the file as a log of events, whose times are in this column")
    .option("--entity <column>", "with --time, a column of ids whose history matters; repeatable", addEntity)
    .option("--delay <rows|time>", "hold each label back for so many rows, or with --time for a time: 7d", parseDelay);
  addDateOrderFlag(command);
}

export function addDateOrderFlag(command: Command): void {
  command.addOption(
    new Option("--date-order <order>", "how to read a time such as 03/04/2026").choices(["dmy", "mdy", "ymd"]),
  );
}

/** For a new model. `given` has each flag that would do nothing without `--time`, and its value. */
export function checkHasTime({ time, entity, dateOrder }: EventFlags, given: Record<string, unknown>): void {
  if (time !== undefined) return;
  const flags = Object.entries({ "--entity": entity, "--date-order": dateOrder, ...given });
  const idle = flags.find(([, value]) => value !== undefined);
  if (idle) throw new Error(`${idle[0]} needs --time, to name the column that holds each event's time`);
}

/** A new model's options, with those that the flags set. */
export function withEventOptions(options: Record<string, unknown>, flags: EventFlags): Record<string, unknown> {
  const { time, entity = options.entities, dateOrder = options.dateOrder, delay } = flags;
  const { feedback = {} } = options;
  const delaySeconds = typeof delay === "string" ? (readDuration(delay) ?? 0) / 1000 : 0;
  // Otherwise every event would be dropped before its label came.
  const waitsLonger = delaySeconds >= DEFAULT_WAIT_SECONDS && isRecord(feedback) && !("defaultLabel" in feedback);
  const longer = waitsLonger ? { feedback: { maxAgeSeconds: 2 * delaySeconds, ...feedback } } : {};
  return { ...options, time, entities: entity, dateOrder, ...longer };
}

/** For an existing model, whose time and entities are fixed. Flags may repeat them. */
export function checkEventFlagsAgree(model: Model, flags: EventFlags): void {
  const contradiction = findContradiction(model, flags);
  if (contradiction === undefined) return;
  const [flag, fact] = contradiction;
  throw new Error(`${flag} contradicts the model, ${fact}; drop the flag or train a new model`);
}

function findContradiction(model: Model, flags: EventFlags): [flag: string, fact: string] | undefined {
  const { time, entity, dateOrder, delay } = flags;
  if (!(model instanceof EventClassifier)) {
    const given = Object.entries({ "--time": time, "--entity": entity, "--date-order": dateOrder, "--delay": delay });
    const flag = given.find(([, value]) => value !== undefined)?.[0];
    return flag === undefined ? undefined : [flag, "which was made without --time"];
  }
  const own = model.options;
  const ownTime = own.time === undefined ? "which reads no time" : `whose time is ${quote(own.time)}`;
  if (time !== undefined && time !== own.time) return [`--time ${quote(time)}`, ownTime];
  if (entity && (entity.length !== own.entities.length || entity.some((name) => !own.entities.includes(name)))) {
    return ["--entity", own.entities.length > 0 ? `whose entities are ${quoteList(own.entities)}` : "which has none"];
  }
  if (dateOrder === undefined) return undefined;
  if (own.time === undefined) return ["--date-order", ownTime];
  const agrees = own.dateOrder === undefined || own.dateOrder === dateOrder;
  return agrees ? undefined : [`--date-order ${dateOrder}`, `whose order is ${own.dateOrder}`];
}

function addEntity(name: string, names: string[] = []): string[] {
  return names.includes(name) ? names : [...names, name];
}

function parseDelay(text: string): Delay {
  if (/^\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  if (readDuration(text) !== undefined) return text.trim();
  throw new InvalidArgumentError("Expected a whole number of rows, or a time in s, m, h or d, such as 7d.");
}
