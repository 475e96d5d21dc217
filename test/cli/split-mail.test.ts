import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { splitMbox } from "../../src/cli/mail/split-mail.js";

test("an mbox whose lines end in CR alone is split", async () => {
  const mbox = Buffer.from("From a Mon Jan  5 10:00:00 2026\rSubject: hi\r\rbody\r".repeat(2));
  const mails = [];
  for await (const { bytes, line } of splitMbox(Readable.from([mbox]))) mails.push([bytes.toString(), line]);
  expect(mails).toEqual([1, 5].map((line) => ["Subject: hi\n\nbody\n", line]));
});
