import { type DateOrder, readTime } from "../../events/time.js";
import { Refusal } from "../../features/refusal.js";
import { type Cell, type Column, shareOf } from "./column-sample.js";

const EVENT_TIME_WORD = /^(?:time|timestamp|datetime|ts|dt|epoch|unixtime)$/;
const DATE_WORD = /^(?:.*date|.*time|day|at|when|created|occurred)$/;
const EARLIEST_UNIX_TIME = Date.UTC(1995, 0);
const LATEST_UNIX_TIME = Date.UTC(2100, 0);
const MIN_FILLED = 0.9;
const MIN_RISING = 0.9;
const MIN_ELAPSED_MILLISECONDS = 60_000;

export interface TimeColumn {
  readonly name: string;
  /** As opposed to another date, such as a birthday. */
  readonly isEventTime: boolean;
  /** Numbers such as 20260131, which would otherwise be read as Unix time. */
  readonly isPacked: boolean;
}

interface Judged extends TimeColumn {
  readonly evidence: number;
}

/** The columns that hold times, the likeliest to be the event's own first. */
export function findTimeColumns(columns: readonly Column[]): TimeColumn[] {
  return columns.flatMap((column) => judge(column) ?? []).sort((a, b) => b.evidence - a.evidence);
}

function judge({ name, words, values, filled }: Column): Judged | undefined {
  const isNamedTime = words.some((word) => EVENT_TIME_WORD.test(word));
  const isNamed = isNamedTime || words.some((word) => DATE_WORD.test(word));
  // Most columns of most files are plain numbers, which need not all be read.
  if (!isNamed && Number(values[0]) < EARLIEST_UNIX_TIME / 1000) return undefined;
  const isNumeric = values.every((value) => Number.isFinite(Number(value)));
  const isPacked = isNumeric && isNamed && values.every((value) => /^(?:19|20)\d{6}(?:\d{4}|\d{6})?$/.test(`${value}`));
  const times = isPacked
    ? readAll(values, "ymd")
    : (readAll(values, undefined) ?? readAll(values, "dmy") ?? readAll(values, "mdy"));
  if (times === undefined) return undefined;

  // Rows far apart are compared, since neighbours may be a little out of order.
  const lag = Math.ceil(times.length / 5);
  const isOrdered = shareOf(times.slice(lag), (time, i) => time >= times[i]) >= MIN_RISING;
  const elapsed = times[times.length - 1] - times[0];
  if (isNumeric && !isPacked) {
    // Any number reads as a time, so its name or its order must agree.
    const isUnix = times.every((time) => time >= EARLIEST_UNIX_TIME && time < LATEST_UNIX_TIME);
    const isClock = isOrdered && elapsed >= MIN_ELAPSED_MILLISECONDS;
    const isSerial = words.includes("id") || times.every((time, i) => i === 0 || time - times[i - 1] === 1000);
    if (!(isUnix ? isNamed || (isClock && !isSerial) : isNamedTime && isClock)) return undefined;
  }
  const isEventTime = filled >= MIN_FILLED && (isNamedTime || (isOrdered && (isNamed || elapsed > 0)));
  const evidence = 4 * Number(isOrdered) + Number(isNamedTime) + Number(isNamed) + new Set(times).size / times.length;
  return { name, isEventTime, isPacked, evidence };
}

function readAll(values: readonly Cell[], order: DateOrder | undefined): number[] | undefined {
  try {
    return values.map((value) => readTime(value, "", order));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
