import type { MailRow } from "../../mail/mail-row.js";
import type { RowBatch, RowSource } from "../../streams/read-rows.js";
import { type Span, Spool } from "../files/spool.js";
import type { Progress } from "../terminal/progress.js";
import { type Dated, mergeByDate } from "./date-order.js";
import type { MailClass } from "./mail-flags.js";
import type { MailReader } from "./mail-reader.js";

export interface MailBatch extends RowBatch {
  /** Each mail's path, and its line in an mbox. A lone mail on standard input has neither. */
  places?: (string | undefined)[];
}

/** The mail of all classes, in the order in which it came. */
export async function openClasses(
  classes: readonly MailClass[],
  format: string | undefined,
  ignore: readonly string[],
  progress: Progress,
): Promise<RowSource> {
  const reader = await createReader(
    classes.map(([, path]) => path),
    format,
    progress,
  );
  async function* batches(): AsyncGenerator<RowBatch> {
    const spool = new Spool<MailRow>();
    try {
      const groups: (Dated & Span & { label: string })[][] = [];
      for (const [label, path] of classes) {
        const group: (typeof groups)[number] = [];
        for await (const { row, time } of reader.read(path)) group.push({ label, time, ...spool.add(row) });
        groups.push(group);
      }
      let position = 0;
      for (const entry of mergeByDate(groups)) {
        const row = spool.get(entry);
        for (const field of ignore) delete row[field as keyof MailRow];
        yield { rows: [row], labels: [entry.label], lines: [++position] };
      }
    } finally {
      spool.close();
    }
  }
  return { labelColumn: undefined, [Symbol.asyncIterator]: batches };
}

/** The mail under one path, in the order in which it is stored. */
export async function openUnlabelled(path: string, format: string | undefined, progress: Progress): Promise<RowSource> {
  const reader = await createReader([path], format, progress);
  async function* batches(): AsyncGenerator<MailBatch> {
    for await (const { row, path: file, line } of reader.read(path)) {
      const place = line !== undefined ? `${file}:${line}` : file === "-" ? undefined : file;
      yield { rows: [row], labels: [null], lines: [line ?? 1], places: [place] };
    }
  }
  return { labelColumn: undefined, [Symbol.asyncIterator]: batches };
}

/** The parsers are slow to import, so a run with no mail goes without them. */
async function createReader(paths: string[], format: string | undefined, progress: Progress): Promise<MailReader> {
  const { MailReader } = await import("./mail-reader.js");
  return new MailReader(paths, format, progress);
}
