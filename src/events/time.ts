import { describe, Refusal } from "../features/refusal.js";
import { readIsoTime } from "./time-formats/iso.js";
import { readTimeNumber } from "./time-formats/numeric.js";
import { type DateOrder, readWrittenTime } from "./time-formats/written.js";

export type { DateOrder };

const MAX_TIME_LENGTH = 256;
const DECIMAL = /^[+-]?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const UNIT_MILLISECONDS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Whole Unix milliseconds, or a `Refusal`. A time with no zone is in UTC, so that every machine reads it alike. */
export function readTime(value: unknown, field: string, dateOrder: DateOrder | undefined): number {
  const time = typeof value === "string" && value.length <= MAX_TIME_LENGTH ? readIsoTime(value) : Number.NaN;
  return Number.isNaN(time) ? readOtherTime(value, field, dateOrder) : time;
}

/** Milliseconds, for text such as `90s`, `15m`, `1.5h` or `7d`. */
export function readDuration(text: string): number | undefined {
  const match = /^(\d+(?:\.\d+)?|\.\d+)([smhd])$/.exec(text.trim());
  if (!match) return undefined;
  const milliseconds = Math.round(Number(match[1]) * UNIT_MILLISECONDS[match[2]]);
  return Number.isSafeInteger(milliseconds) ? milliseconds : undefined;
}

function readOtherTime(value: unknown, field: string, dateOrder: DateOrder | undefined): number {
  const given = typeof value === "string" && value.length <= MAX_TIME_LENGTH ? value.trim() : value;
  if (given === undefined || given === null || given === "" || Number.isNaN(given)) {
    throw new Refusal("is missing, and every event needs a time", field);
  }
  const time = timeOrCause(given, dateOrder);
  if (typeof time === "number") return time;
  throw new Refusal(`is ${typeof given === "bigint" ? given : describe(given)}, ${time}`, field);
}

function timeOrCause(value: unknown, dateOrder: DateOrder | undefined): number | string {
  const isYearFirst = dateOrder === "ymd";
  if (typeof value === "number" || typeof value === "bigint") return readTimeNumber(Number(value), isYearFirst);
  if (typeof value === "string") {
    if (value.length > MAX_TIME_LENGTH) return "which is too long to be read as a time";
    return DECIMAL.test(value) ? readTimeNumber(Number(value), isYearFirst) : readWrittenTime(value, dateOrder);
  }
  try {
    // Not `instanceof`, which fails for a Date from another frame.
    const time = Date.prototype.getTime.call(value);
    return Number.isNaN(time) ? "which is an invalid date" : time;
  } catch {
    return "which cannot be read as a time; give a Date, text or a number";
  }
}
