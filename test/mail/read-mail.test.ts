import { describe, expect, test } from "vitest";
import { Classifier } from "../../src/index.js";
import { readMail } from "../../src/mail/index.js";
import { corpusMails } from "./corpus.js";

const html = (body) => `Content-Type: text/html\n\n${body}`;
const multipart = (type, parts, boundary = "b") =>
  `Content-Type: multipart/${type}; boundary=${boundary}\n\n${parts.map((part) => `--${boundary}\n${part}\n`).join("")}--${boundary}--\n`;

test("the row holds what a reader sees, and no other filter's verdict", async () => {
  const headers = [
    "X-Spam-Flag: YES",
    'From: "bank@good.test" <a@Bad.Test>',
    "Reply-To: team: b@other.test;",
    "Subject: ***SPAM*** =?iso-8859-1?Q?Caf=E9?=",
  ];
  const links = '<a href="https://bank.test@ev%69l.test:8/x">Pay</a> (www.shop.test), <a href="mailto:a@b.test">us</a>';
  const attachment = 'Content-Type: application/octet-stream; name="bill.PDF.exe"\n\nMZ';
  const mail = multipart("mixed", [multipart("alternative", ["\nA decoy", html(links)], "c"), attachment]);
  expect(await readMail(`${headers.join("\n")}\n${mail}`)).toEqual({
    subject: "Café",
    body: "Pay (www.shop.test), us",
    senderDomain: "bad.test",
    replyToDomain: "other.test",
    linkHosts: ["evil.test", "www.shop.test"],
    attachmentTypes: [".exe", "application/octet-stream"],
  });
});

test.each([
  ["[SPAM 7.2] Hi", "Hi"],
  ["Re: {Spam?} Hi", "Re:  Hi"],
  ["*****SPAM***** Hi", "Hi"],
  ["SPAM: Hi", "Hi"],
  ["[Spambayes] on spam", "[Spambayes] on spam"],
])("the subject %s is %s", async (subject, expected) => {
  expect((await readMail(`Subject: ${subject}\n\n`)).subject).toBe(expected);
});

test.each([
  ["f<b>r</b><!-- x -->&#101;<x>e &amp;&nbsp;\n easy", "free & easy"],
  ["<title>x</title><style>p{}</style><script>x</script><p>a<p>b<br>c", "a\nb\nc"],
  ['fr<div style="DISPLAY: /**/ none !important">x<b>x</b></div><i hidden>x</i>ee', "free"],
  ['<p style="font-size:0">x<i style="font-size:2em">x</i><i style="font:9pt serif">a</i>', "a"],
  ['<p style="visibility:hidden">x<i style="visibility:visible">a</i>', "a"],
  ['<i style="opacity:0">x</i><p style="max-height:0;overflow:hidden">x<p>a', "a"],
  ['a<font color=#FFF>x</font>b<table bgcolor=navy><td style="color:white">c', "a b\nc"],
  ["a<i class='b c'>x</i><style>.c,#d{display:none}@media print{i{display:none}}</style><i>b</i>", "ab"],
  ["<table><td hidden>x<td>a<td>b</table>c<td>d</div>e", "a\nb\ncde"],
  ["<style>@import url(a);p.b{display:none}</style><p class=b>x</p><i class=b>a", "a"],
  ['<style>i{display:none!important}</style><i style="display:block">x</i>a', "a"],
  ['<p style="display:none!important;display:block">x<p hidden style="display:block">a', "a"],
  ['<p style="opacity:.01">x<p style="opacity:2%">x<p style="color:#fefffd">x<p style="color:#ccc;opacity:.5">a', "a"],
  [`${"<font>".repeat(5000)}a`, "a"],
])("HTML %# gives its visible text", async (markup, body) => {
  expect((await readMail(html(markup))).body).toBe(body);
});

test.each(["<div hidden>x", "<!--", "<script>", '<a href="', "<style>p,div{display:none}</style>"])(
  "%s in one part hides nothing in the next",
  async (markup) => {
    expect((await readMail(multipart("mixed", [html(`a${markup}`), html("<p>b"), "\n<c>"]))).body).toBe("a\nb\n<c>");
  },
);

test("a forwarded mail gives its subject and text, without a verdict", async () => {
  const forwarded = "Content-Type: message/rfc822\n\nSubject: [SPAM] b\nDate: 1 Jan 2001 10:00 +0000\n\nc";
  expect((await readMail(multipart("mixed", ["\na", forwarded]))).body).toBe("a\nb\nc");
});

test("a form's host counts, and so does each of two links with no space between", async () => {
  const { linkHosts } = await readMail(html("<form action=//a.test>http://b.test,https://c.test"));
  expect(linkHosts).toEqual(["a.test", "b.test", "c.test"]);
});

test("real spam in base64, quoted-printable or HTML is scored as its plain text is", async () => {
  const read = (group, count) => Promise.all(corpusMails(group, count).map(readMail));
  const [spam, ham] = [await read("spam-1", 90), await read("easy-ham-1", 70)];
  const model = new Classifier({ chunkSize: 20, fields: { body: "text" } });
  ham.forEach(({ body }, index) => {
    model.learnMany([{ body }, { body: spam[index].body }], ["ham", "spam"]);
  });
  let caught = 0;
  for (const mail of spam.slice(70)) {
    const body = mail.body.replace(/[\s\p{Cc}]+/gu, " ").trim();
    const bytes = Buffer.from(body);
    const markup = [...body].map((character) => `&#${character.codePointAt(0)};<!-- a --><b></b>`).join("");
    for (const raw of [
      `Content-Transfer-Encoding: base64\n\n${bytes.toString("base64").replace(/.{76}/g, "$&\r\n")}`,
      `Content-Transfer-Encoding: quoted-printable\n\n${bytes.toString("hex").replace(/../g, "=$&").replace(/.{75}/g, "$&=\n")}`,
      html(`${markup}<p hidden>${ham[0].body.replaceAll("<", "")}`),
    ]) {
      expect((await readMail(raw)).body).toBe(body);
    }
    if (model.predict({ body }).label === "spam") caught++;
  }
  expect(caught).toBeGreaterThan(15);
});

test("bytes and text give the same row, whatever the character set", async () => {
  const mail = "Content-Type: text/plain; charset=iso-8859-1\n\ncafé";
  const bytes = new Uint8Array(Buffer.from(mail, "latin1"));
  for (const form of [mail, bytes, bytes.buffer]) expect((await readMail(form)).body).toBe("café");
  await expect(readMail(undefined)).rejects.toThrow(/a mail must be a string/);
});

test.each([
  "Subject: a\nhello",
  "\ufeff\nSubject: a\n\nhello",
  "Subject: a\r\rhello",
  "Subject: a\nContent-Type: multipart/mixed; boundary=never\n\nhello",
  "Subject: a\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nhello",
  "Subject: a\nContent-Type: TEXT/PLAIN charset=US-ASCII\n\nhello",
  "Subject: a\nContent-Type: text/html; charset=unknown\n\nhello<a href='",
])("the malformed %j gives what can be read", async (mail) => {
  expect(await readMail(mail)).toMatchObject({ subject: "a", body: "hello" });
});

describe("limits", () => {
  const hosts = (length) => Array.from({ length }, (_, index) => `http://h${index}.test `).join("");
  const nested = (depth) => (depth === 0 ? "\na" : multipart("mixed", [nested(depth - 1)], `b${depth}x`));

  test.each([
    ["40000000 bytes", () => new Uint8Array(40_000_001)],
    ["1000000 lines", () => "a\n".repeat(1_000_001)],
    ["500000 bytes of headers", () => `To: ${"a@b.test,".repeat(60_000)}\n\n`],
    ["1000 parts", () => multipart("mixed", Array(1000).fill("\na"))],
    ["32 levels of parts", () => nested(33)],
    ["8 levels of forwarded mail", () => `${"Content-Type: message/rfc822\n\n".repeat(9)}a`],
    ["200000 HTML elements", () => html("<b>".repeat(200_001))],
    ["200000 HTML elements", () => multipart("mixed", Array(2).fill(html("<br>".repeat(100_001))))],
    ["4000000 characters of text", () => multipart("mixed", [html("a"), `\n${'"'.repeat(4_000_000)}`])],
    ["4000000 characters of text", () => `To: a\n\n${"a".repeat(4_000_001)}`],
    ["10000 link hosts", () => `To: a\n\n${hosts(10_001)}`],
  ])("a mail past %s is refused", async (limit, make) => {
    await expect(readMail(make())).rejects.toThrow(new RangeError(`the mail is past the limit of ${limit}`));
  });

  test("a row at the limit of hosts is one that a model takes", async () => {
    const model = new Classifier();
    model.learn(await readMail(`To: a\n\n${hosts(10_000)}`), "spam");
    expect(model.status().learned).toBe(1);
  });
});
