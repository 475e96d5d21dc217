import { LIMITS } from "./limits.js";
import { typeName } from "./type-guards.js";

/** Why a value is refused, before the row's position is known. The encoder turns it into a RowError. */
export class Refusal extends Error {
  constructor(
    reason: string,
    readonly field?: string,
  ) {
    super(field === undefined ? reason : `field ${describe(field)} ${reason}`);
  }
}

export function checkNameLength(name: string): void {
  if (name.length > LIMITS.nameLength) throw new Refusal(`has a name over ${LIMITS.nameLength} characters long`, name);
}

export function notAValue(name: string, value: unknown): Refusal {
  const allowed = "a number, string, boolean, null, Date, array, plain object or sparse vector";
  return new Refusal(`holds ${describe(value)}; it must be ${allowed}`, name);
}

export function notARow(row: unknown): Refusal {
  return new Refusal(`a row must be a string, an array, a sparse vector or a record, not ${describe(row)}`);
}

/** `name` is the nested value that passed the limit. */
export function tooManyFields(name?: string): Refusal {
  return new Refusal(`${name ? "gives the row" : "the row has"} more than ${LIMITS.fieldsInRow} fields`, name);
}

/** A short description of a user's value, for a message. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (Array.isArray(value)) return "an array";
  if (typeof value === "object" && value !== null) {
    const type = typeName(value);
    return type === "Object" ? "an object" : `a value of type ${type}`;
  }
  return ["function", "symbol", "bigint"].includes(typeof value) ? `a ${typeof value}` : String(value);
}
