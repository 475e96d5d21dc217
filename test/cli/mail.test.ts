import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { readMail } from "../../src/mail/index.js";
import { cwd, expectRefusal, parseLines, read, run, succeed, write } from "./workspace.js";

const FROM = "From a@b.test Mon Jan  1 10:00:00 2001\n";
const isSpam = (minute) => minute % 3 === 0;
const mail = (minute) =>
  `Date: 1 Jan 2001 10:${minute}:00 +0000\nSubject: note ${minute}\n\n${isSpam(minute) ? "win a prize" : "lunch today"}\n`;
const minutes = Array.from({ length: 40 }, (_, index) => 10 + index);
const mbox = (mails) => mails.map((text) => `${FROM}${text}\n`).join("");
const TOO_DEEP = `${"Content-Type: message/rfc822\n\n".repeat(9)}a\n`;

beforeAll(() => {
  for (const folder of ["cur", "new", "tmp"]) mkdirSync(join(cwd, "junk/old", folder), { recursive: true });
  symlinkSync("..", join(cwd, "junk/old/up"));
  for (const minute of minutes.filter(isSpam)) write(`junk/old/cur/${99 - minute}`, mail(minute));
  for (const name of [".hidden", "old/tmp/1"]) write(`junk/${name}`, mail(10));
  write(
    "ham.mbox.gz",
    gzipSync(
      mbox(
        minutes
          .filter((minute) => !isSpam(minute))
          .map(mail)
          .reverse(),
      ),
    ),
  );
  succeed("train --class spam=junk --class ham=ham.mbox.gz --chunk 10 --model mail.model");
});

test("train learns each mail once, in date order", async () => {
  const trained = Classifier.load(read("mail.model"));
  const expected = new Classifier({ chunkSize: 10, fields: trained.options.fields });
  for (const minute of minutes) expected.learn(await readMail(mail(minute)), isSpam(minute) ? "spam" : "ham");
  const row = await readMail(mail(51));
  expect(trained.status().learned).toBe(40);
  expect(trained.predict(row)).toEqual(expected.predict(row));
});

test("predict takes standard input as one mail, whatever lines it holds", () => {
  expect(parseLines(succeed("predict --model mail.model", mbox([mail(51), "a"])))).toEqual([
    { label: "spam", probabilities: expect.anything() },
  ]);
});

test("predict --explain gives the library's reasons", async () => {
  const expected = Classifier.load(read("mail.model")).explain(await readMail(mail(51)));
  expect(expected.reasons).not.toEqual([]);
  expect(parseLines(succeed("predict --model mail.model --explain", mail(51)))).toEqual([expected]);
});

test("what cannot be read is named, and the rest is kept", () => {
  mkdirSync(join(cwd, "mixed"));
  write("mixed/1.eml", TOO_DEEP);
  write("mixed/2", mbox([mail(51), TOO_DEEP, mail(52)]));
  write("mixed/3", "mv a b\n");
  const { status, stdout, stderr } = run("predict mixed --model mail.model");
  expect(status).toBe(0);
  expect(parseLines(stdout).map(({ id, label }) => `${id} ${label}`)).toEqual(["mixed/2:1 spam", "mixed/2:28 ham"]);
  expect(stderr.trim().split("\n")).toEqual([
    "warning: skipped mixed/1.eml: the mail is past the limit of 8 levels of forwarded mail",
    "warning: skipped mixed/2, line 7: the mail is past the limit of 8 levels of forwarded mail",
    "warning: skipped mixed/3: it has none of a mail's headers",
  ]);
  expectRefusal("predict mixed/1.eml --model mail.model", /1\.eml: the mail is past the limit/);
});

test.each([
  ["train ham.mbox.gz --model m", /--class LABEL=ham\.mbox\.gz/],
  ["train --class spam=junk --class ham=absent --model m", /absent: cannot be read/],
  ["train --class spam=junk/old/new --model m", /new: it holds no mail/],
  ["evaluate --class ham=ham.mbox.gz --predictions ham.mbox.gz", /would overwrite the input/],
])("%s is refused", expectRefusal);
