import { NO_SUCH_DATE, NO_SUCH_TIME, sinceMidnight, startOfDay } from "./calendar.js";

/** Unix milliseconds, or why there are none. Each finer unit takes over from March 1973, and seconds have the rest. */
export function readTimeNumber(value: number, isYearFirst: boolean): number | string {
  if (isYearFirst && Number.isInteger(value)) {
    if (value >= 1e7 && value < 1e8) return readPackedTime(value * 1e6);
    if (value >= 1e11 && value < 1e12) return readPackedTime(value * 100);
    if (value >= 1e13 && value < 1e14) return readPackedTime(value);
  }
  // As milliseconds, these would be six centuries away.
  if (value >= 1970e10 && value < 2100e10 && Number.isInteger(value)) return readPackedTime(value);
  const size = Math.abs(value);
  // Rounded to microseconds first, because a double may hold 1.001 seconds as 1.000999…
  if (size < 1e11) return 1000 * Math.floor(value) + Math.floor(Math.round((value - Math.floor(value)) * 1e6) / 1000);
  if (size < 1e14) return Math.floor(value);
  if (size < 1e17) return Math.floor(value / 1000);
  if (size < 1e20) return Math.floor(Math.round(value / 1000) / 1000);
  return "which is too large to be read as a time";
}

/** YYYYMMDDhhmmss. */
function readPackedTime(digits: number): number | string {
  const pairAt = (place: number): number => Math.floor(digits / place) % 100;
  const day = startOfDay(Math.floor(digits / 1e10), pairAt(1e8), pairAt(1e6));
  if (Number.isNaN(day)) return NO_SUCH_DATE;
  const time = sinceMidnight(pairAt(1e4), pairAt(100), pairAt(1));
  return Number.isNaN(time) ? NO_SUCH_TIME : day + time;
}
