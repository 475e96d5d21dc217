import { MAIL_LIMITS } from "../../mail/limits.js";

export interface RawMail {
  /** Cut short once it is past the limit, so that it is refused without being held whole. */
  bytes: Buffer;
  /** Its first line in an mbox. */
  line?: number;
}

/** Writers that do not quote are common, so a line of prose that starts with "From " must not pass. */
const SEPARATOR = /^(?:\xef\xbb\xbf)?From (?:-?\s*$|.*\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*\d:\d\d)/;
const QUOTED_FROM = /^>+From /;
/** The longest line that mail allows. Only this much of a line is looked at. */
const LINE_LENGTH = 1000;

/** Holds a mail's bytes as Latin-1 text, which keeps each one. */
class MailBuffer {
  #text = "";

  get isFull(): boolean {
    return this.#text.length > MAIL_LIMITS.bytes;
  }

  add(text: string): void {
    if (!this.isFull) this.#text += text;
  }

  take(): Buffer {
    const bytes = Buffer.from(this.#text, "latin1");
    this.#text = "";
    return bytes;
  }
}

/** The input as one mail, whatever its lines say: a sender must not be able to split it. */
export async function* wholeMail(chunks: AsyncIterable<Buffer>): AsyncGenerator<RawMail> {
  const mail = new MailBuffer();
  for await (const chunk of chunks) {
    mail.add(chunk.toString("latin1"));
    if (mail.isFull) break;
  }
  yield { bytes: mail.take() };
}

/** The mails of an mbox, with `>From` unquoted. Input that does not start as an mbox is one mail. */
export async function* splitMbox(chunks: AsyncIterable<Buffer>): AsyncGenerator<RawMail> {
  const mail = new MailBuffer();
  let line: number | undefined;
  let linesRead = 0;
  let isAtLineStart = true;
  let hasContent = false;
  for await (const pieces of linePieces(chunks)) {
    for (const piece of pieces) {
      const start = isAtLineStart ? piece.slice(0, LINE_LENGTH) : "";
      if (isAtLineStart) linesRead++;
      isAtLineStart = piece.endsWith("\n");
      if ((line !== undefined || !hasContent) && SEPARATOR.test(start)) {
        if (hasContent) yield { bytes: mail.take(), line };
        [line, hasContent] = [linesRead, false];
      } else if (hasContent || piece.trim() !== "") {
        mail.add(line !== undefined && QUOTED_FROM.test(start) ? piece.slice(1) : piece);
        hasContent = true;
        if (mail.isFull && line === undefined) return yield { bytes: mail.take() };
      }
    }
  }
  if (hasContent) yield { bytes: mail.take(), line };
}

/** Lines with their ends. A long line comes in pieces, of which the first has at least `LINE_LENGTH` bytes. */
async function* linePieces(chunks: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  let rest = "";
  let endsLinesInCr: boolean | undefined;
  for await (const chunk of chunks) {
    const text = chunk.toString("latin1");
    // As old Mac programs wrote an mbox.
    endsLinesInCr ??= /^From [^\r\n]*\r[^\r\n]/.test(text);
    const pieces: string[] =
      (rest + (endsLinesInCr ? text.replaceAll("\r", "\n") : text)).match(/[^\n]*\n|[^\n]+/g) ?? [];
    const last = pieces.at(-1) ?? "";
    rest = last.length < LINE_LENGTH && !last.endsWith("\n") ? (pieces.pop() ?? "") : "";
    yield pieces;
  }
  yield [rest];
}
