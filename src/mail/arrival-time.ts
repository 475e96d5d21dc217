import type { Email } from "postal-mime";

const EARLIEST = Date.UTC(1980, 0);
const DAY = 86_400_000;
const DATE =
  /(\d{1,2} +[a-z]{3} +\d{2,4}|[a-z]{3} +\d{1,2},? +\d{4}) +(\d{1,2}:\d\d(?::\d\d)?(?: [ap]m)?) *([+-]\d{4}|[ecmp][sd]t\b)?/i;

/**
 * When a mail came, in milliseconds, or `NaN` if it does not say. The sender writes `Date` and may forge it, but the
 * first `Received` is from the reader's own server.
 */
export function arrivalTime({ headers }: Email): number {
  const values = (name: string): string[] => headers.filter(({ key }) => key === name).map(({ value }) => value);
  for (const value of [...values("received"), ...values("date")]) {
    const time = readDate(value.slice(value.lastIndexOf(";") + 1).slice(0, 200));
    if (time >= EARLIEST && time <= Date.now() + DAY) return time;
  }
  return Number.NaN;
}

/** With no zone it is in UTC, so that the order is the same on every machine. */
function readDate(text: string): number {
  const [, day, time, zone = "+0000"] = DATE.exec(text) ?? [];
  return day ? Date.parse(`${day} ${time} ${zone}`) : Number.NaN;
}
