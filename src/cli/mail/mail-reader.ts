import { arrivalTime } from "../../mail/arrival-time.js";
import { type MailRow, mailRow } from "../../mail/mail-row.js";
import { parseMail } from "../../mail/parse-mail.js";
import { readBytes } from "../../streams/file-bytes.js";
import { FileError } from "../../streams/file-error.js";
import { displayName } from "../flags/file-flags.js";
import type { Progress } from "../terminal/progress.js";
import { isInMaildir, type MailFile, mailFiles } from "./mail-files.js";
import { mailFormat } from "./mail-flags.js";
import { type RawMail, splitMbox, wholeMail } from "./split-mail.js";

export interface Mail {
  row: MailRow;
  time: number;
  path: string;
  line: number | undefined;
}

/** A file with none of these is something else, such as a mail program's index. */
const MAIL_HEADERS = new Set(["from", "to", "subject", "date", "received", "message-id", "content-type"]);

/** Reads the mail under some paths. What cannot be read is skipped with a warning, unless it is all that a path holds. */
export class MailReader {
  readonly #files: ReadonlyMap<string, MailFile[]>;
  readonly #totalBytes: number;
  #bytesDone = 0;

  /** Lists the files at once, so that a wrong path is refused before any mail is read. */
  constructor(
    paths: readonly string[],
    private readonly format: string | undefined,
    private readonly progress: Progress,
  ) {
    this.#files = new Map(paths.map((path) => [path, [...mailFiles(path, (error) => this.#skip(error))]]));
    this.#totalBytes = [...this.#files.values()].flat().reduce((sum, { size }) => sum + size, 0);
  }

  async *read(path: string): AsyncGenerator<Mail> {
    let isEmpty = true;
    for (const file of this.#files.get(path) ?? []) {
      try {
        for await (const mail of this.#readFile(file)) {
          isEmpty = false;
          yield mail;
        }
      } catch (error) {
        if (!(error instanceof FileError && file.isFound)) throw error;
        this.#skip(error);
      }
      this.#bytesDone += file.size;
    }
    if (isEmpty) throw new FileError("it holds no mail that can be read", displayName(path));
  }

  async *#readFile({ path, isFound }: MailFile): AsyncGenerator<Mail> {
    const format = mailFormat(path, this.format) ?? (path === "-" || isInMaildir(path) ? "eml" : undefined);
    for await (const raw of (format === "eml" ? wholeMail : splitMbox)(this.#chunks(path))) {
      try {
        yield await read(raw, path, format === "eml" && !isFound);
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        const refusal = new FileError(error.message, displayName(path), raw.line);
        if (raw.line === undefined) throw refusal;
        this.#skip(refusal);
      }
    }
  }

  async *#chunks(path: string): AsyncGenerator<Buffer> {
    for await (const { bytes, bytesRead } of readBytes(path, displayName(path))) {
      this.progress.update(this.#bytesDone + bytesRead, this.#totalBytes);
      yield bytes;
    }
  }

  #skip({ message }: FileError): void {
    this.progress.warn(`skipped ${message}`);
  }
}

async function read({ bytes, line }: RawMail, path: string, isKnownMail: boolean): Promise<Mail> {
  if (bytes.length === 0) throw new FileError("it is empty", displayName(path));
  const email = await parseMail(bytes);
  if (!isKnownMail && line === undefined && !email.headers.some(({ key }) => MAIL_HEADERS.has(key))) {
    throw new FileError("it has none of a mail's headers", displayName(path));
  }
  return { row: mailRow(email), time: arrivalTime(email), path, line };
}
