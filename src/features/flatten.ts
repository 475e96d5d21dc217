import { LIMITS } from "./limits.js";
import { checkNameLength, notARow, notAValue, Refusal, tooManyFields } from "./refusal.js";
import { isSparseVector } from "./sparse-writer.js";
import { isList, isRecord, typeName } from "./type-guards.js";

/** Whether a row that holds this value must go through `flatten`. */
export function needsFlattening(value: unknown): boolean {
  return typeof value === "object" ? value !== null && !isSparseVector(value) : typeof value === "bigint";
}

export function isMissingValue(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

/**
 * The record with dotted names in place of nesting. A value in it is a number, string, boolean, missing value, sparse
 * vector or `Date`, or a set: an array of one or more different strings, sorted. It has no prototype, so any name is an
 * ordinary key.
 *
 * @param splitsDates Gives each `Date` as its `hour` and `weekday`, which is how a model reads it.
 */
export function flatten(record: object, splitsDates = false): Record<string, unknown> {
  if (!isList(record) && !isRecord(record)) throw notARow(record);
  const flattener = new Flattener(splitsDates);
  flattener.addMembers("", record, 0);
  return flattener.flat;
}

class Flattener {
  readonly flat: Record<string, unknown> = Object.create(null);
  /** Objects and arrays count too, since shared references can multiply them without adding a field. */
  private valuesLeft: number = LIMITS.fieldsInRow;

  constructor(private readonly splitsDates: boolean) {}

  addMembers(prefix: string, members: object, depth: number): void {
    for (const key in members) this.add(prefix + key, (members as Record<string, unknown>)[key], depth);
  }

  private add(name: string, value: unknown, depth: number): void {
    if (--this.valuesLeft < 0) throw tooManyFields(name);
    checkNameLength(name);
    if (typeof value === "function" || typeof value === "symbol") throw notAValue(name, value);
    if (typeof value === "bigint") this.put(name, String(value));
    else if (needsFlattening(value)) this.addObject(name, value as object, depth + 1);
    else this.put(name, value);
  }

  private addObject(name: string, value: object, depth: number): void {
    const type = typeName(value);
    if (type === "Date") {
      if (this.splitsDates) this.addMembers(`${name}.`, splitDate(name, value as Date), depth);
      else this.put(name, value);
      return;
    }
    if (depth > LIMITS.nesting) {
      throw new Refusal(`is nested more than ${LIMITS.nesting} levels deep, or holds itself`, name);
    }
    if (isList(value)) this.addList(name, value, depth);
    else if (type === "Object") this.addMembers(`${name}.`, value, depth);
    else throw notAValue(name, value);
  }

  private addList(name: string, list: ArrayLike<unknown>, depth: number): void {
    const { length } = list;
    if (length > LIMITS.arrayLength) throw new Refusal(`has ${length} items; the limit is ${LIMITS.arrayLength}`, name);
    const present = Array.from(list).filter((item) => !isMissingValue(item));
    if (present.every((item) => typeof item === "string")) {
      this.valuesLeft -= length;
      if (this.valuesLeft < 0) throw tooManyFields(name);
      this.put(name, present.length > 0 ? [...new Set(present)].sort() : null);
    } else {
      for (let index = 0; index < length; index++) this.add(`${name}.${index}`, list[index], depth);
    }
  }

  private put(name: string, value: unknown): void {
    if (name in this.flat) throw new Refusal("is given twice, by nesting and by a dotted name", name);
    this.flat[name] = value;
  }
}

/** The time itself only grows, so what is learned of it never applies again. */
function splitDate(name: string, date: Date): { hour: number; weekday: number } {
  if (Number.isNaN(date.getTime())) throw new Refusal("is an invalid Date", name);
  return { hour: date.getUTCHours(), weekday: date.getUTCDay() };
}
