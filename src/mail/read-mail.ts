import { type MailRow, mailRow } from "./mail-row.js";
import { parseMail } from "./parse-mail.js";

/**
 * Reads one raw mail as a row for a `Classifier`. A malformed mail gives what can be read, and one past a limit is
 * refused with a `RangeError`. Prefer bytes to text, since each part of a mail names its own character set.
 *
 * @example
 * model.learn(await readMail(await readFile("offer.eml")), "spam");
 */
export async function readMail(mail: string | Uint8Array | ArrayBuffer): Promise<MailRow> {
  return mailRow(await parseMail(mail));
}
