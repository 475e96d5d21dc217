export const DAY_MILLISECONDS = 86_400_000;
const MONTH_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
/** From 1 March of the year -400, where `daysSince1970` counts from. */
const DAYS_TO_1970 = 865_565;

export const NO_SUCH_DATE = "but there is no such date";
export const NO_SUCH_TIME = "but there is no such time of day";

/** Unix milliseconds, or NaN if there is no such date. `Date.UTC` is slower, and rolls 30 February into March. */
export function startOfDay(year: number, month: number, day: number): number {
  return isDate(year, month, day) ? daysSince1970(year, month, day) * DAY_MILLISECONDS : Number.NaN;
}

export function isDate(year: number, month: number, day: number): boolean {
  if (!(year >= 0 && month >= 1 && month <= 12 && day >= 1)) return false;
  return day <= MONTH_DAYS[month - 1] || (month === 2 && day === 29 && isLeapYear(year));
}

export function daysSince1970(year: number, month: number, day: number): number {
  // Years that start in March end with their leap day.
  const years = year + (month > 2 ? 400 : 399);
  const months = month > 2 ? month - 3 : month + 9;
  const leapDays = (years >> 2) - ((years / 100) | 0) + ((years / 400) | 0);
  return 365 * years + leapDays + (((153 * months + 2) / 5) | 0) + day - 1 - DAYS_TO_1970;
}

/** Milliseconds, or NaN if there is no such time. ISO 8601 allows 24:00:00 and a leap second. */
export function sinceMidnight(hour: number, minute: number, second: number): number {
  if (!(hour >= 0 && minute >= 0 && minute < 60 && second >= 0 && second <= 60)) return Number.NaN;
  return hour < 24 || (hour === 24 && minute + second === 0) ? ((hour * 60 + minute) * 60 + second) * 1000 : Number.NaN;
}

/** How far a zone is from UTC, in milliseconds, or NaN if no zone is that far. */
export function zoneDistance(hours: number, minutes: number): number {
  return hours < 24 ? sinceMidnight(hours, minutes, 0) : Number.NaN;
}

function isLeapYear(year: number): boolean {
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}
