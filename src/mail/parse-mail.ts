import type { Email } from "postal-mime";
import { MAIL_LIMITS, type MailLimit, pastLimit } from "./limits.js";
import { mailBytes } from "./mail-bytes.js";
import { PartsParser, type TextPart } from "./parts-parser.js";

export type ParsedMail = Omit<Email, "text" | "html"> & { parts: TextPart[] };

const LIMIT_BY_CODE: Record<string, MailLimit | undefined> = {
  EMAXHEADERSIZE: "bytes of headers",
  EMAXPARTCOUNT: "parts",
  EMAXNESTINGDEPTH: "levels of parts",
  EMAXFORWARDEDADDRESSES: "addresses in forwarded mail",
};

/** A mail's headers and decoded parts, within the limits. */
export async function parseMail(mail: string | Uint8Array | ArrayBuffer): Promise<ParsedMail> {
  const bytes = mailBytes(mail);
  const email = await parseMime(bytes);
  if (email.attachments.some((part) => part.rfc822DepthExceeded)) throw pastLimit("levels of forwarded mail");
  const type = typeToReadAs(email);
  if (type === undefined) return email;
  // The first of two such headers counts.
  const header = new TextEncoder().encode(`Content-Type: ${type}\n`);
  const retyped = new Uint8Array(header.length + bytes.length);
  retyped.set(header);
  retyped.set(bytes, header.length);
  return parseMime(retyped);
}

/** A mail whose type is misspelt, or whose boundary never comes, still has text that a mail program shows. */
function typeToReadAs({ parts, attachments, headers }: ParsedMail): string | undefined {
  if (parts.some(({ text }) => text) || attachments.some(({ disposition }) => disposition === "attachment"))
    return undefined;
  const declared = headers.find(({ key }) => key === "content-type")?.value ?? "";
  if (/^text\/html/i.test(declared)) return "text/html";
  return /^text/i.test(declared) || (/^multipart/i.test(declared) && attachments.length === 0)
    ? "text/plain"
    : undefined;
}

async function parseMime(bytes: Uint8Array): Promise<ParsedMail> {
  try {
    const parser = new PartsParser({
      maxHeadersSize: MAIL_LIMITS["bytes of headers"],
      maxPartCount: MAIL_LIMITS.parts,
      maxNestingDepth: MAIL_LIMITS["levels of parts"],
      maxRfc822NestingDepth: MAIL_LIMITS["levels of forwarded mail"],
      maxForwardedAddresses: MAIL_LIMITS["addresses in forwarded mail"],
    });
    return { ...(await parser.parse(bytes)), parts: parser.parts };
  } catch (error) {
    const limit = LIMIT_BY_CODE[(error as { code?: string }).code ?? ""];
    throw limit ? pastLimit(limit) : error;
  }
}
