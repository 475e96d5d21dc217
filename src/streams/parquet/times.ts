import type { SchemaElement } from "hyparquet";

const NANOSECONDS_IN = { DAYS: 86_400_000_000_000n, MILLIS: 1_000_000n, MICROS: 1_000n, NANOS: 1n };
const JULIAN_DAY_OF_1970 = 2_440_588n;
/** Beyond it there is no `Date`. DuckDB's `infinity` lies there. */
const LAST_MILLISECOND = 8.64e15;

/** How a column counts time. */
export interface Clock {
  readonly shows: "date" | "time" | "both";
  /** Since 1970 or, for a time of day, since midnight. */
  nanoseconds(stored: bigint): bigint;
}

export function clockOf({ type, converted_type, logical_type }: SchemaElement): Clock | undefined {
  const counting = (shows: Clock["shows"], unit: keyof typeof NANOSECONDS_IN): Clock => ({
    shows,
    nanoseconds: (stored) => stored * NANOSECONDS_IN[unit],
  });
  if (type === "INT96") {
    const nanoseconds = (stored: bigint) =>
      ((stored >> 64n) - JULIAN_DAY_OF_1970) * NANOSECONDS_IN.DAYS + BigInt.asIntN(64, stored);
    return { shows: "both", nanoseconds };
  }
  if (logical_type?.type === "TIMESTAMP") return counting("both", logical_type.unit);
  if (logical_type?.type === "TIME") return counting("time", logical_type.unit);
  if (logical_type?.type === "DATE" || converted_type === "DATE") return counting("date", "DAYS");
  const [, kind, unit] = /^(TIME|TIMESTAMP)_(MILLIS|MICROS)$/.exec(converted_type ?? "") ?? [];
  return kind === undefined ? undefined : counting(kind === "TIME" ? "time" : "both", unit as "MILLIS" | "MICROS");
}

/** Whole ones, rounded down. NaN for a time that no calendar shows. */
export function millisecondsOf(nanoseconds: bigint): number {
  const milliseconds = Number((nanoseconds - belowMillisecond(nanoseconds)) / NANOSECONDS_IN.MILLIS);
  return Math.abs(milliseconds) <= LAST_MILLISECOND ? milliseconds : Number.NaN;
}

/** ISO 8601 in UTC, with every digit that was stored. */
export function isoText(nanoseconds: bigint, shows: Clock["shows"]): string | null {
  const milliseconds = millisecondsOf(nanoseconds);
  if (Number.isNaN(milliseconds)) return null;
  const [date, time] = new Date(milliseconds).toISOString().slice(0, -1).split("T");
  if (shows === "date") return date;
  const rest = belowMillisecond(nanoseconds);
  const digits = rest === 0n ? "" : String(rest).padStart(6, "0").replace(/000$/, "");
  return shows === "time" ? time + digits : `${date}T${time}${digits}Z`;
}

function belowMillisecond(nanoseconds: bigint): bigint {
  const rest = nanoseconds % NANOSECONDS_IN.MILLIS;
  return rest < 0n ? rest + NANOSECONDS_IN.MILLIS : rest;
}
