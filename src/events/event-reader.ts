import { flatten, isMissingValue, needsFlattening } from "../features/flatten.js";
import { saltOf } from "../features/keys.js";
import { LIMITS } from "../features/limits.js";
import { describe, notARow, Refusal } from "../features/refusal.js";
import { DERIVED_MARK } from "../features/row-source.js";
import { isSparseVector } from "../features/sparse-writer.js";
import { isList } from "../features/type-guards.js";
import { scramble } from "../math/scramble.js";
import { EVENT_LIMITS } from "./limits.js";
import type { EventSettings } from "./options.js";
import { readTime } from "./time.js";

/** Ids that print the same, such as `7` and `"7"`, are one id. */
export type Id = string | number | bigint;

export type Fields = Record<string, unknown>;

/** An event in the terms of the state machine. It shares nothing that the caller could change. */
export interface ReadEvent {
  /** In Unix seconds. */
  readonly time: number | undefined;
  /** A 53-bit hash of each entity, or 0 where there is none. */
  readonly keys: number[];
  /** The other fields that have a value, flat. Each can be written as JSON. */
  readonly fields: Fields;
}

export class EventReader {
  private readonly salts: number[];

  constructor(
    private readonly settings: EventSettings,
    seed: number,
  ) {
    this.salts = settings.entities.map((name) => saltOf(`${seed} ${name}`));
  }

  read(event: unknown): ReadEvent {
    const { time: timeField, dateOrder, entities } = this.settings;
    const flat = flatFields(event);
    const isFlattened = flat !== event;
    const keys = this.salts.map(() => 0);
    const fields: Fields = {};
    let time: unknown;
    for (const name in flat) {
      const value = flat[name];
      const entity = entities.indexOf(name);
      if (entity >= 0) keys[entity] = entityKey(value, name, this.salts[entity]);
      else if (name === timeField) time = value;
      else if (name[0] === DERIVED_MARK && (timeField !== undefined || entities.length > 0))
        throw new Refusal("has a name that starts with a null character", name);
      else if (isFlattened && !isMissingValue(value)) this.addNested(fields, name, value);
      else addField(fields, name, value);
    }
    return { time: timeField === undefined ? undefined : readTime(time, timeField, dateOrder) / 1000, keys, fields };
  }

  /** An object where an id belongs would otherwise pass for a missing entity. */
  private addNested(fields: Fields, name: string, value: unknown): void {
    const outer = this.settings.entities.find((entity) => name[entity.length] === "." && name.startsWith(entity));
    if (outer !== undefined) {
      throw new Refusal(`is an entity, but holds fields such as ${describe(name)}; name the one that is its id`, outer);
    }
    addField(fields, name, value);
  }
}

export function readId(id: unknown): string {
  if (typeof id === "number" && !Number.isSafeInteger(id)) throw new Refusal(`the id ${inexact(id)}`);
  if (typeof id !== "string" && typeof id !== "number" && typeof id !== "bigint") {
    throw new Refusal(`the id must be a string or a whole number, not ${describe(id)}`);
  }
  const text = String(id);
  if (text.length > 0 && text.length <= EVENT_LIMITS.idLength) return text;
  throw new Refusal(`the id has ${text.length} characters; it must have from 1 to ${EVENT_LIMITS.idLength}`);
}

/** An assignment would take `__proto__` for the prototype. */
export function setField(fields: Fields, name: string, value: unknown): void {
  if (name === "__proto__") Object.defineProperty(fields, name, { value, enumerable: true });
  else fields[name] = value;
}

function flatFields(event: unknown): Fields {
  if (typeof event === "string") return { text: event };
  if (typeof event !== "object" || event === null) throw notARow(event);
  if (isList(event)) return flatten(event);
  if (isSparseVector(event)) return { features: event };
  let isEmpty = true;
  for (const name in event) {
    const value = (event as Fields)[name];
    // Times are often Dates, and alone are no reason for the slower way.
    if (needsFlattening(value) && !(value instanceof Date)) return flatten(event);
    isEmpty = false;
  }
  return isEmpty ? flatten(event) : (event as Fields);
}

function addField(fields: Fields, name: string, value: unknown): void {
  if (isMissingValue(value)) return;
  if (typeof value !== "object" || Array.isArray(value)) setField(fields, name, value);
  else if (isSparseVector(value as object)) {
    const { indices, values } = value as Record<string, ArrayLike<unknown>>;
    // The encoder refuses a longer one, which is not worth copying first.
    const isTooLong = Math.max(indices.length, values.length) > LIMITS.sparseEntries;
    setField(fields, name, isTooLong ? value : { indices: Array.from(indices), values: Array.from(values) });
  } else Object.assign(fields, flatten({ [name]: value }, true));
}

function entityKey(value: unknown, field: string, salt: number): number {
  if (isMissingValue(value) || value === "") return 0;
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new Refusal(inexact(value), field);
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean") {
    throw new Refusal(`is an entity, and must hold one string or number, not ${describe(value)}`, field);
  }
  const text = String(value);
  if (text.length > LIMITS.textLength) {
    throw new Refusal(`has ${text.length} characters; the limit is ${LIMITS.textLength}`, field);
  }
  let low = salt;
  let high = ~salt;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ code, 0x85ebca77) + low;
    high ^= high >>> 13;
  }
  return (scramble(high) >>> 11) * 2 ** 32 + (scramble(low + high) >>> 0) || 1;
}

function inexact(id: number): string {
  return `is ${id}, which is no whole number that JavaScript holds exactly; give it as a string or a bigint`;
}
