import { NO_SUCH_DATE, NO_SUCH_TIME, sinceMidnight, startOfDay, zoneDistance } from "./calendar.js";

/** Settles dates such as 03/04/2026. A four-digit year at the start, or a month's name, needs none. */
export type DateOrder = "dmy" | "mdy" | "ymd";

type DateParts = readonly [string, string, string];

const UNREADABLE = "which cannot be read as a time such as 2026-01-31T10:00:00Z, 31 Jan 2026 or Unix seconds";
const ORDERS: readonly DateOrder[] = ["dmy", "mdy", "ymd"];
const MONTHS = "january february march april may june july august september october november december".split(" ");
/** The names in RFC 2822, with their hours from UTC. Others, such as IST, stand for several zones. */
const ZONE_HOURS: ReadonlyMap<string, number> = new Map(
  Object.entries({
    z: 0,
    ut: 0,
    utc: 0,
    gmt: 0,
    edt: -4,
    est: -5,
    cdt: -5,
    cst: -6,
    mdt: -6,
    mst: -7,
    pdt: -7,
    pst: -8,
  }),
);

const WEEKDAY = /^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?(?:, ?| )/;
const ISO_BASIC = /^(\d{4})(\d\d)(\d\d)t/;
/** As `date` prints it: jan 31 10:00:00 utc 2026. */
const YEAR_LAST = /^([a-z]+ \d\d?) (\d\d?:.*) (\d{4})$/;
const DATE =
  /^(\d{1,4}|[a-z]+)(?:st|nd|rd|th)?(?:[.,]? |[-/.])(\d\d?|[a-z]+)(?:st|nd|rd|th)?(?:[.,]? |[-/.,])(\d{1,4})(?!\d)/;
/** With an hour, a minute, a second, a fraction, and the half of the day. */
const CLOCKS: readonly RegExp[] = [
  /^(?:t|,? (?:at )?|[:_])(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\.?)?/,
  /^t(\d\d)(?:(\d\d)(?:(\d\d)(?:[.,](\d+))?)?)?/,
  /^,? (?:at )?(\d\d?)(?:\.(\d\d)(?:\.(\d\d)(?:[.,](\d+))?)?)? ?([ap])\.?m\.?/,
];
/** A name after the offset only repeats it. */
const OFFSET = /^(?:gmt|utc)? ?([+-])(\d\d?)(?::?(\d\d))?(?: [a-z]{3,5}| \(.*\)|\[.*\])?$/;

/** Unix milliseconds, or why there are none, for a date that may be followed by a time of day and a zone. */
export function readWrittenTime(written: string, dateOrder: DateOrder | undefined): number | string {
  const text = written
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/^\[(.*)\]$/, "$1")
    .replace(WEEKDAY, "")
    .replace(ISO_BASIC, "$1-$2-$3t")
    .replace(YEAR_LAST, "$1 $3 $2");
  const date = DATE.exec(text);
  if (!date) return UNREADABLE;
  const time = readTimeOfDay(text.slice(date[0].length));
  if (typeof time === "string") return time;
  const day = readDate([date[1], date[2], date[3]], dateOrder);
  return typeof day === "string" ? day : day + time;
}

function readDate(parts: DateParts, given: DateOrder | undefined): number | string {
  const possible = ORDERS.filter((order) => fitsOrder(parts, order));
  if (possible.length === 0) return UNREADABLE;
  const isNamed = parts.some((part) => monthNamed(part) > 0);
  // 31-JAN-26 starts with its day, unless the year is said to come first.
  const meant = isNamed && possible.length > 1 ? [given === "ymd" ? given : possible[0]] : possible;
  const valid = meant.filter((order) => !Number.isNaN(dayInOrder(parts, order)));
  if (valid.length === 0) return NO_SUCH_DATE;
  if (given !== undefined && !isNamed && parts[0].length < 4) {
    return valid.includes(given) ? dayInOrder(parts, given) : `but there is no such date in the order ${given}`;
  }
  const days = valid.map((order) => dayInOrder(parts, order));
  if (days.every((day) => day === days[0])) return days[0];
  const choices = valid.join(" or ");
  return `which could be more than one date; set the option dateOrder, or the flag --date-order, to ${choices}`;
}

function fitsOrder(parts: DateParts, order: DateOrder): boolean {
  const month = parts[order.indexOf("m")];
  return (
    /^(?:\d\d){1,2}$/.test(parts[order.indexOf("y")]) &&
    /^\d\d?$/.test(parts[order.indexOf("d")]) &&
    (/^\d\d?$/.test(month) || monthNamed(month) > 0)
  );
}

function dayInOrder(parts: DateParts, order: DateOrder): number {
  const year = parts[order.indexOf("y")];
  const month = parts[order.indexOf("m")];
  // As in POSIX, two digits stand for 1969 to 2068.
  const century = year.length === 4 ? 0 : Number(year) < 69 ? 2000 : 1900;
  return startOfDay(century + Number(year), monthNamed(month) || Number(month), Number(parts[order.indexOf("d")]));
}

/** From 1, or 0 for none. */
function monthNamed(name: string): number {
  return name.length < 3 ? 0 : MONTHS.findIndex((month) => month.startsWith(name)) + 1;
}

/** Milliseconds from the date's midnight in UTC. */
function readTimeOfDay(text: string): number | string {
  let clock: RegExpExecArray | null = null;
  for (const pattern of CLOCKS) clock ??= pattern.exec(text);
  const [matched = "", hourText = "0", minute = "0", second = "0", fraction = "", half] = clock ?? [];
  const offset = readZone(text.slice(matched.length).trim());
  if (Number.isNaN(offset)) return UNREADABLE;
  let hour = Number(hourText);
  if (half !== undefined) hour = hour > 12 ? Number.NaN : (hour % 12) + (half === "p" ? 12 : 0);
  const time = sinceMidnight(hour, Number(minute), Number(second));
  return Number.isNaN(time) ? NO_SUCH_TIME : time + Number(fraction.slice(0, 3).padEnd(3, "0")) - offset;
}

/** Milliseconds ahead of UTC, or NaN. */
function readZone(text: string): number {
  if (text === "") return 0;
  const offset = OFFSET.exec(text);
  if (!offset) return 3_600_000 * (ZONE_HOURS.get(text) ?? Number.NaN);
  return (offset[1] === "-" ? -1 : 1) * zoneDistance(Number(offset[2]), Number(offset[3] ?? 0));
}
