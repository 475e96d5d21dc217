import { DAY_MILLISECONDS, daysSince1970, isDate, sinceMidnight, zoneDistance } from "./calendar.js";

const SPACE = 32;
const PLUS = 43;
const DASH = 45;
const POINT = 46;
const ZERO = 48;
const COLON = 58;
const LETTER_T = 84;
const LETTER_Z = 90;
/** Keeps any number made from it negative, which the calendar refuses. NaN would cost the integer arithmetic. */
const NOT_DIGITS = -100_000;

/**
 * The usual form, `2026-01-31[T10:00:00[.000][Z|+01:00]]`, with no regular expression and no allocation, as every
 * event has a time. Anything else, an impossible date included, gives NaN and is left to the slower readers.
 */
export function readIsoTime(text: string): number {
  const { length } = text;
  if (length < 10 || text.charCodeAt(4) !== DASH || text.charCodeAt(7) !== DASH) return Number.NaN;
  const year = 100 * twoDigits(text, 0) + twoDigits(text, 2);
  const month = twoDigits(text, 5);
  const day = twoDigits(text, 8);
  if (!isDate(year, month, day)) return Number.NaN;
  // The parts are small integers until here: a larger number is boxed when a call returns it.
  return daysSince1970(year, month, day) * DAY_MILLISECONDS + (length === 10 ? 0 : timeOfDay(text));
}

/** Milliseconds from the date's midnight in UTC. */
function timeOfDay(text: string): number {
  const { length } = text;
  if (length < 19 || text.charCodeAt(13) !== COLON || text.charCodeAt(16) !== COLON) return Number.NaN;
  const separator = text.charCodeAt(10);
  if (separator !== LETTER_T && separator !== SPACE) return Number.NaN;
  let time = sinceMidnight(twoDigits(text, 11), twoDigits(text, 14), twoDigits(text, 17));
  let at = 19;
  if (length > 20 && text.charCodeAt(at) === POINT) {
    at++;
    for (let place = 100; at < length; at++, place = (place / 10) | 0) {
      const digit = text.charCodeAt(at) - ZERO;
      if (digit >>> 0 > 9) break;
      time += digit * place;
    }
    if (at === 20) return Number.NaN;
  }
  return at === length ? time : time - zoneOffset(text, at);
}

function zoneOffset(text: string, at: number): number {
  const sign = text.charCodeAt(at);
  const length = text.length - at;
  if (sign === LETTER_Z && length === 1) return 0;
  if ((sign !== PLUS && sign !== DASH) || length !== 6 || text.charCodeAt(at + 3) !== COLON) return Number.NaN;
  const distance = zoneDistance(twoDigits(text, at + 1), twoDigits(text, at + 4));
  return sign === PLUS ? distance : -distance;
}

function twoDigits(text: string, at: number): number {
  const tens = text.charCodeAt(at) - ZERO;
  const ones = text.charCodeAt(at + 1) - ZERO;
  return tens >>> 0 > 9 || ones >>> 0 > 9 ? NOT_DIGITS : 10 * tens + ones;
}
