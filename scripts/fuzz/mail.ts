import type { Random } from "../../src/math/random.js";
import { below, pick, randomText, repeatTo } from "./text.js";

const MARKUP = [
  ...["<p>", "</p>", "<b>", "</b>", "<table>", "<td>", "</table>", "<li>", "<br>", "<svg>", "<script>", "<title>"],
  ...["<!--", "-->", "<![CDATA[", "<", "</", ">", '"', "&amp;", "&#x", "&#xd800;", "&#99999999;", "{", "}", "/*"],
  ...["<style>", "</style>", ".a{display:none}", "<i class=a>", '<i style="font:', "<a href=http://", "www.", "@"],
];
const CHARSETS = ["utf-8", "utf-16", "iso-8859-1", "iso-2022-jp", "gb2312", "utf-7", "unknown", ""];

function randomPart(random: Random, depth: number): string {
  const some = (most: number, make: () => string): string => Array.from({ length: below(random, most) }, make).join("");
  const text = (): string => randomText(random, 12);
  const headers = `From: ${text()}@${text()}\nSubject: =?${pick(random, CHARSETS)}?Q?${text()}?=\nContent-Type: `;
  const kind = below(random, depth > 0 ? 4 : 2);
  if (kind === 3) return `${headers}message/rfc822\n\n${randomPart(random, depth - 1)}`;
  if (kind === 2) {
    const parts = some(4, () => `\n--b${depth}\n${randomPart(random, depth - 1)}`);
    return `${headers}multipart/${pick(random, ["mixed", "alternative"])}; boundary=b${depth}\n${parts}\n--b${depth}--\n`;
  }
  const type = pick(random, ["text/html", "text/html", "text/plain", `image/png; name="${text()}"`, text()]);
  const encoding = pick(random, ["8bit", "8bit", "base64", "quoted-printable"]);
  const body = some(40, () => (random.fraction() < 0.7 ? pick(random, MARKUP) : text()));
  const content = encoding === "base64" ? Buffer.from(body).toString("base64") : body;
  return `${headers}${type}; charset=${pick(random, CHARSETS)}\nContent-Transfer-Encoding: ${encoding}\n\n${content}`;
}

/** A tree of parts, as text or as bytes that are damaged and may be cut short. */
export function randomMail(random: Random): string | Uint8Array {
  const mail = randomPart(random, 4);
  if (random.fraction() < 0.3) return mail;
  const bytes = Buffer.from(mail);
  for (let left = below(random, 6); left > 0; left--) bytes[below(random, bytes.length)] = below(random, 256);
  return bytes.subarray(0, below(random, 4 * bytes.length));
}

type Shape = (length: number) => string;

const around =
  (before: string, unit: string, after = ""): Shape =>
  (length) =>
    before + repeatTo(length, unit) + after;
const header = (start: string, unit: string): Shape => around(start, unit, "x\n\nhello");
const html = (before: string, unit: string, after = ""): Shape =>
  around(`Content-Type: text/html\n\n${before}`, unit, after);
const numbered = (length: number, make: (index: number) => string): string =>
  Array.from({ length: length / make(0).length }, (_, index) => make(index)).join("");
const multipart = (boundary: string): string =>
  `Content-Type: multipart/mixed; boundary=${boundary}\n\n--${boundary}\n`;

export const MAIL_SHAPES: Record<string, Shape> = {
  "many headers": header("", "To: a@b.test\n"),
  "a folded header": header("Subject: a", "\n b"),
  "a header of spaces": header("Subject: a", " "),
  "encoded words": header("Subject: ", "=?utf-8?B?YQ==?= "),
  "unclosed encoded words": header("Subject: ", "=?a?Q?"),
  "subject tags": header("Subject: ", "***[spam "),
  addresses: header("Reply-To: ", "a@b.test, "),
  "address groups": header("From: ", "a:"),
  "address comments": header("From: ", "(<"),
  "at signs": header("From: ", "a@"),
  "a long domain": header("From: a@", "é中."),
  parameters: (length) => `Content-Type: text/plain${numbered(length, (index) => `; name*${index}=a`)}\n\nhello`,
  "many parts": around(multipart("b"), `\n${"word ".repeat(40)}\n--b\n`),
  "deep parts": around(Array.from({ length: 30 }, (_, depth) => multipart(`b${depth}`)).join(""), "\n--b"),
  forwards: around("Content-Type: message/rfc822\n\n".repeat(8), "\nword"),
  "broken base64": around("Content-Transfer-Encoding: base64\n\n", "YQ=\n="),
  "soft line breaks": around("Content-Transfer-Encoding: quoted-printable\n\n", "a=\n= "),
  "trailing spaces": around("Content-Transfer-Encoding: quoted-printable\n\n", " ", "x"),
  "flowed text": around("Content-Type: text/plain; format=flowed; delsp=yes\n\n", "a \n"),
  "HTML beside plain text": around(
    `${multipart("b")}\nhello\n--b\nContent-Type: text/html\n\n`,
    "<a href=<!-- <style ",
  ),
  "quotes beside HTML": around(`${multipart("b")}Content-Type: text/html\n\na\n--b\n\n`, '"'),
  "unclosed elements": html("", "<div>a"),
  "unmatched end tags": html("", "<b></i>"),
  "unclosed foreign elements": html("", "<b><svg></b>"),
  "unclosed tables": html("", "<table><td><p>"),
  "unclosed comments": html("", "<!--"),
  entities: html("", "&amp;&am&#1"),
  "white space": html("a", " \t", "b"),
  attributes: (length) => `Content-Type: text/html\n\n<p ${numbered(length, (index) => `a${index}=b `)}>`,
  "a long style": html('<p style="', " ", 'x">'),
  "a sheet with no rule": html("<style>", "a /", "</style>"),
  "rules and their elements": html("", "<style>.a{color:red}</style><p class=a>b"),
  "many links": (length) => `To: a\n\n${numbered(length, (index) => `http://host${index}.example.test/ `)}`,
  "a long link": html('<a href="', "/", '">'),
  "a link of dots": around("To: a\n\nhttp://", ".", "a"),
};
