import type { Address, Attachment } from "postal-mime";
import { hostName, linkHosts } from "./hosts.js";
import { visibleContent } from "./html/visible-content.js";
import { checkLimit } from "./limits.js";
import type { ParsedMail } from "./parse-mail.js";
import type { TextPart } from "./parts-parser.js";

/** A mail as a row. The arrays are sets of categories, sorted. */
export type MailRow = {
  /** Without another filter's tag, such as `***SPAM***`. */
  subject: string;
  /** The text that a reader sees. */
  body: string;
  senderDomain: string | null;
  replyToDomain: string | null;
  linkHosts: string[];
  /** Media types, such as `application/pdf`, and the extensions of file names, such as `.pdf`. */
  attachmentTypes: string[];
};

const VERDICT = "(?:(?:possible|probable|probably|suspected|likely|maybe|not)[ _-]?)?(?:spam|junk|phish(?:ing)?)";
const SCORE = String.raw`[\s\d.,:=/%?!()*+-]{0,24}`;

/** As in `***SPAM***`, `[Spam 7.2]`, `{Spam?}` and a leading `SPAM:`, but not `[Spambayes]`. */
const VERDICT_TAG = new RegExp(
  String.raw`[[{(<]\*{0,8} ?${VERDICT}${SCORE}[\]})>]|[*+]{2,8} ?${VERDICT}${SCORE}[*+]{2}|^${VERDICT}:`,
  "gi",
);

const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

export function mailRow(email: ParsedMail): MailRow {
  const { text, links } = readParts(email.parts);
  return {
    subject: withoutVerdict(withPunctuation(email.subject ?? "")),
    body: withPunctuation(text),
    senderDomain: domainOf(email.from),
    replyToDomain: domainOf(email.replyTo?.[0]),
    linkHosts: linkHosts(links, text),
    attachmentTypes: [...new Set(email.attachments.flatMap(typesOf))].sort(),
  };
}

/** Each HTML part is a page of its own, but the limits are on the whole mail. */
function readParts(parts: readonly TextPart[]): { text: string; links: string[] } {
  let [text, elements] = ["", 0];
  const links: string[][] = [];
  for (const part of parts) {
    const page = part.kind === "html" ? visibleContent(part.text) : undefined;
    const shown = page?.text ?? (part.kind === "plain" ? part.text.trim() : withoutVerdict(part.text));
    text += text && shown ? `\n${shown}` : shown;
    elements += page?.elements ?? 0;
    links.push(page?.links ?? []);
    checkLimit("characters of text", text.length);
    checkLimit("HTML elements", elements);
  }
  return { text, links: links.flat() };
}

function withoutVerdict(subject: string): string {
  return subject.replace(VERDICT_TAG, "").trim();
}

/** Node 20 decodes Windows-1252's quotes and dashes as control characters, where a browser does not. */
function withPunctuation(text: string): string {
  return text.replace(/[\x80-\x9f]/g, (control) => WINDOWS_1252[control.charCodeAt(0) - 0x80]);
}

function domainOf(mailbox: Address | undefined): string | null {
  const address = (mailbox?.group?.[0] ?? mailbox)?.address ?? "";
  return address.includes("@") ? hostName(address) : null;
}

/** A program is usually sent as application/octet-stream, which says little without its extension. */
function typesOf({ mimeType, filename }: Attachment): string[] {
  const extension = /\.[a-z\d]{1,10}$/.exec(filename?.trim().toLowerCase() ?? "");
  return [mimeType, ...(extension ?? [])].filter(Boolean);
}
