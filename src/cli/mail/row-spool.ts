import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { MailRow } from "../../mail/mail-row.js";
import { fileFailure } from "../file-failure.js";

export interface Span {
  start: number;
  length: number;
}

/** Keeps rows on disk while they wait to be sorted, since a gzipped mbox or a pipe cannot be read out of order. */
export class RowSpool {
  readonly #descriptor: number;
  #end = 0;

  constructor() {
    const path = join(tmpdir(), `skewstream-${randomUUID()}`);
    this.#descriptor = writing(() => openSync(path, "wx+", 0o600));
    // With no name, the mail is left nowhere however the run ends.
    unlinkSync(path);
  }

  add(row: MailRow): Span {
    const bytes = Buffer.from(JSON.stringify(row));
    writing(() => writeFileSync(this.#descriptor, bytes));
    this.#end += bytes.length;
    return { start: this.#end - bytes.length, length: bytes.length };
  }

  get({ start, length }: Span): MailRow {
    const bytes = Buffer.alloc(length);
    readSync(this.#descriptor, bytes, 0, length, start);
    return JSON.parse(bytes.toString());
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

function writing<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw fileFailure(error, tmpdir(), "written");
  }
}
