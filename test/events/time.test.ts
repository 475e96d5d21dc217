import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type DateOrder, readDuration, readTime } from "../../src/events/time.js";
import { Refusal } from "../../src/features/refusal.js";

const iso = (value: unknown, order?: DateOrder): string => new Date(readTime(value, "at", order)).toISOString();

const FORMS: Record<string, unknown[]> = {
  "2026-01-31T00:00:00.000Z": [
    ...["2026-01-31", "2026/01/31", "2026.1.31", "2026-01-31Z", "2026-01-30T24:00:00", " 2026-01-31\t", "2026-Jan-31"],
    ...["31 Jan 2026", "31-JAN-26", "Jan 31, 2026", "31 January 2026", "Saturday, January 31st, 2026", "Jan. 31 2026"],
    ...["31/01/2026", "1/31/2026", "31.01.2026", "31-01-2026", "1/31/26", "1/31/2026 12:00 AM", "2026-01-30T23:59:60Z"],
  ],
  "2026-01-31T13:00:00.000Z": [
    ...["2026-01-31T13:00:00Z", "2026-01-31 13:00:00", "2026-01-31t13:00z", "2026-01-31T13", "2026-01-31 13:00 UTC"],
    ...["2026-01-31T14:00:00+01", "2026-01-31T14:00:00+0100", "2026-01-31T14:00:00+01:00", "2026-01-31 13:00:00 GMT"],
    ...["2026-01-31T09:30:00-03:30", "2026-01-31 14:00:00 +0100 CET", "2026-01-31T14:00+01:00[Europe/Paris]"],
    ...[
      "20260131T130000Z",
      "20260131T1400+0100",
      "2026/01/31 1:00 pm",
      "1/31/2026, 1:00:00\u202fPM",
      "31.01.2026 13:00",
    ],
    ...["Sat, 31 Jan 2026 14:00:00 +0100", "Sat, 31 Jan 2026 08:00:00 EST", "Sat Jan 31 13:00:00 UTC 2026"],
    ...["Sat Jan 31 2026 14:00:00 GMT+0100 (Central European Standard Time)", "January 31, 2026 at 1 p.m."],
    ...["31/Jan/2026:13:00:00 +0000", "[31/Jan/2026:06:00:00 -0700]", "31-JAN-26 01.00.00.000000 PM"],
    ...[1769864400, 1769864400000, 1769864400000000, 1769864400000000000n, " 1769864400 ", "1.7698644e9"],
    ...[new Date(1769864400000), runInNewContext("new Date(1769864400000)")],
  ],
  "2026-01-31T12:00:00.120Z": [
    ...["2026-01-31T12:00:00.12Z", "2026-01-31T12:00:00,12", "2026-01-31T13:00:00.120999999999+01:00"],
    ...["20260131T120000.1209", "1/31/2026 12:00:00.12 PM", 1769860800.12, "1769860800120999", "1769860800120000001"],
  ],
  "1970-01-01T00:00:00.000Z": [0, "0", 0n],
  "1970-01-01T00:00:01.001Z": [1.001],
  "1969-12-31T23:59:00.000Z": [-60, "31 Dec 69 23:59"],
  "2000-02-29T00:00:00.000Z": ["2000-02-29"],
  "2026-03-03T00:00:00.000Z": ["03/03/2026"],
  "0001-01-01T00:00:00.000Z": ["0001-01-01"],
};

test.each(Object.entries(FORMS))("reads the forms of %s", (expected, values) => {
  for (const value of values) expect(iso(value), String(value)).toBe(expected);
});

test.each<[unknown, DateOrder, string]>([
  ["03/04/2026", "dmy", "2026-04-03T00:00:00"],
  ["03/04/2026", "mdy", "2026-03-04T00:00:00"],
  ["03/04/26", "ymd", "2003-04-26T00:00:00"],
  ["26-Jan-31", "ymd", "2026-01-31T00:00:00"],
  ["2026/03/04", "dmy", "2026-03-04T00:00:00"],
  ["4 Mar 26", "mdy", "2026-03-04T00:00:00"],
  [20260131, "ymd", "2026-01-31T00:00:00"],
  ["202601311305", "ymd", "2026-01-31T13:05:00"],
  [20260131130509n, "ymd", "2026-01-31T13:05:09"],
  ["20260131130509", undefined, "2026-01-31T13:05:09"],
  [1769864400, "ymd", "2026-01-31T13:00:00"],
  [20260131, "dmy", "1970-08-23T11:48:51"],
])("reads %s in the order %s", (value, order, expected) => {
  expect(iso(value, order)).toBe(`${expected}.000Z`);
});

test.each<[RegExp, unknown[], DateOrder?]>([
  [/is missing/, [undefined, null, Number.NaN, "", "  "]],
  [/cannot be read/, ["soon", "10:00", "2026-01", "31 Foo 2026", "Jan 31", "1.2.3", "10.0.0.1", "0x10", true, {}, [1]]],
  [/cannot be read/, ["2026-01-31T", "2026-01-31T10:00:00.Z", "2026-01-31T10:00:00+24:00", "2026-01-31 10:00 IST"]],
  [/cannot be read/, ["2026-01-31T10:00:00Zx", "20x6-01-31", "2026-01-31T1x:00:00", "2026-01-311"]],
  [/too long/, ["1".repeat(1e6), `2026-01-31T10:00:00.${"0".repeat(1e6)}`]],
  [/too large/, [1e20, Number.POSITIVE_INFINITY, 10n ** 30n]],
  [/invalid date/, [new Date(Number.NaN)]],
  [/no such date$/, ["2026-02-29", "1900-02-29", "2026-13-01T00:00:00Z", "0000-00-00", "31 Apr 2026", "13/13/2026"]],
  [/no such date$/, [20260230], "ymd"],
  [/no such time/, ["2026-01-31T24:00:01Z", "2026-01-31 10:60", "1/31/2026 13:00 PM", 202601312500], "ymd"],
  [/dateOrder.*--date-order, to dmy or mdy$/, ["03/04/2026", "3.4.2026 10:00"]],
  [/to dmy or ymd$/, ["26/01/31"]],
  [/no such date in the order dmy/, ["1/31/2026"], "dmy"],
  [/no such date in the order mdy/, ["31/01/2026"], "mdy"],
  [/no such date in the order ymd/, ["31/01/2026"], "ymd"],
])("refuses with %s", (cause, values, order) => {
  for (const value of values) {
    const read = (): number => readTime(value, "at", order);
    expect(read, String(value).slice(0, 40)).toThrow(Refusal);
    expect(read, String(value).slice(0, 40)).toThrow(cause);
    expect(read).toThrow(/^field "at" .{1,200}$/);
  }
});

test("reads back any time, however it was printed", () => {
  const times = fc.integer({ min: Date.UTC(1974, 0), max: Date.UTC(2100, 0) });
  const property = fc.property(times, (time) => {
    const date = new Date(time);
    const text = date.toISOString();
    const [year, month, day, clock] = text.split(/[-T]/);
    for (const value of [text, ` ${text}`, text.replace(/[-:]/g, ""), time, time / 1000, time * 1e3, time * 1e6]) {
      expect(readTime(value, "at", undefined)).toBe(time);
    }
    expect(readTime(`${day}/${month}/${year} ${clock}`, "at", "dmy")).toBe(time);
    expect(readTime(`${month}/${day}/${year} ${clock}`, "at", "mdy")).toBe(time);
    for (const value of [date.toUTCString(), date.toString()]) {
      expect(readTime(value, "at", undefined)).toBe(time - (time % 1000));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("reads durations, and nothing else", () => {
  expect(["90s", "15m", "1.5h", "7d", "0s", "1.1s"].map(readDuration)).toEqual([9e4, 9e5, 54e5, 6048e5, 0, 1100]);
  for (const text of ["", "7", "d", "-1d", "7w", "1M", "1h30m", `${"9".repeat(20)}d`]) {
    expect(readDuration(text), text).toBeUndefined();
  }
});
