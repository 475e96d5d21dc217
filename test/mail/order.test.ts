import { expect, test } from "vitest";
import { mergeByDate } from "../../src/cli/mail/date-order.js";
import { splitMbox } from "../../src/cli/mail/split-mail.js";
import { arrivalTime } from "../../src/mail/arrival-time.js";
import { parseMail } from "../../src/mail/parse-mail.js";

test.each([
  ["Received: by a; Tue, 2 Jan 2001 01:00:00 +0100\nDate: 1 Jan 1999 00:00 GMT", Date.UTC(2001, 0, 2)],
  ["Date: Tue, 2 Jan 2001 00:00:00", Date.UTC(2001, 0, 2)],
  ["Date: 2 Jan 2999 00:00:00 +0000", Number.NaN],
  ["Subject: no date", Number.NaN],
])("the time of %j", async (headers, time) => {
  expect(arrivalTime(await parseMail(`${headers}\n\n`))).toBe(time);
});

test("classes are merged by date, and spread evenly where dates are tied or missing", () => {
  const order = (...groups) =>
    mergeByDate(groups.map((times, group) => times.map((time) => ({ time, group })))).map(({ group }) => group);
  expect(order([4, 1], [2, 3, 5])).toEqual([0, 1, 1, 0, 1]);
  expect(order([1, 1], [1, 1])).toEqual([0, 1, 0, 1]);
  expect(order([1, 2, 3, 4], [Number.NaN, Number.NaN])).toEqual([0, 1, 0, 0, 1, 0]);
});

test.each([1, 7, 10_000])("an mbox is split and unquoted alike in chunks of %i bytes", async (size) => {
  const from = "From a@b.test Mon Jan  1 10:00:00 2001\r\n";
  const long = `${"x".repeat(1000)}${from}`;
  const bytes = Buffer.from(`${from}To: a\n\n>From é\n>>From b\nFrom now on\n${long}${from}To: b`);
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  }
  const mails = [];
  for await (const { bytes, line } of splitMbox(chunks())) mails.push([line, bytes.toString()]);
  expect(mails).toEqual([
    [1, `To: a\n\nFrom é\n>From b\nFrom now on\n${long}`],
    [8, "To: b"],
  ]);
});
