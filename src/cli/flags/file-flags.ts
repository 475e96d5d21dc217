import { type Command, InvalidArgumentError, Option } from "commander";
import type { FieldKind } from "../../index.js";
import { quote } from "../../streams/file-error.js";
import type { BatchOptions, BatchSource } from "../../streams/parse-rows.js";
import { type Format, formatNames, type ReadOptions } from "../../streams/read-rows.js";
import { MAIL_FORMATS, type MailFormat } from "../mail/mail-flags.js";
import type { Progress } from "../terminal/progress.js";
import { readBatches } from "../threads/reader-thread.js";

export const FIELD_KINDS = ["number", "category", "text"] as const satisfies FieldKind[];

const ABSENT_COLUMN = /: there is no column .* to (ignore|give a kind to)$/;

export type Declaration = [name: string, kind: FieldKind];

export interface FileFlags extends Pick<ReadOptions, "header" | "encoding" | "decimal"> {
  format?: Format | MailFormat;
  label?: string;
  weight?: string;
  ignore?: string[];
  field?: Declaration[];
}

export function addFileFlags(
  command: Command,
  labelHelp = "the label column (default: class or label, else the last)",
): void {
  command
    .argument("[file]", "the rows, plain or gzipped; - reads standard input")
    .addOption(
      new Option("--format <name>", "the file's format (default: by its extension)").choices([
        ...formatNames,
        ...MAIL_FORMATS,
      ]),
    )
    .option("--label <column>", labelHelp)
    .option("--ignore <column>", "leave a column out; repeatable", (name, names: string[] = []) => [...names, name])
    .option("--field <name=kind>", `declare a column's kind: ${FIELD_KINDS.join(", ")}; repeatable`, addDeclaration)
    .option("--no-header", 'the first row is data; the columns are "column 1", "column 2", ...')
    .option("--encoding <name>", "the text's encoding, such as latin1 or utf-16le (default: utf-8)")
    .addOption(
      new Option("--decimal <mark>", "the decimal mark (default: as the file's numbers show)").choices([
        "point",
        "comma",
      ]),
    );
}

export function addWeightFlag(command: Command): void {
  command.option("--weight <column>", "the column that says how many rows each row counts as when it is learned");
}

export function displayName(file: string): string {
  return file === "-" ? "standard input" : file;
}

/** `columns` takes the place of the flags, to add what a model remembers. */
export function openFile(
  file: string,
  flags: FileFlags & { set?: [key: string, value: unknown][] },
  progress: Pick<Progress, "update" | "warn">,
  {
    label = flags.label,
    ignore = flags.ignore,
    weight,
    fields,
    learnedLabel,
  }: Pick<BatchOptions, "learnedLabel" | "label" | "weight" | "ignore" | "fields">,
): Promise<BatchSource> {
  const typed = [
    ...(flags.ignore ?? []),
    ...(flags.field ?? []).map(([name]) => name),
    ...(flags.set ?? []).flatMap(([key, value]) => (key === "fields" ? Object.keys(value ?? {}) : [])),
  ];
  return readBatches(file, displayName(file), {
    // Mail never comes this way.
    format: flags.format as Format | undefined,
    label,
    learnedLabel,
    weight,
    ignore,
    fields,
    // Commander makes it true when the flag is absent.
    header: flags.header && undefined,
    encoding: flags.encoding,
    decimal: flags.decimal,
    onProgress: (bytesRead, totalBytes) => progress.update(bytesRead, totalBytes),
    onWarning(message) {
      // An absent column suggests a slip only if its name was typed, not if a model remembered it.
      if (!ABSENT_COLUMN.test(message) || typed.some((name) => message.includes(quote(name)))) progress.warn(message);
    },
  });
}

function addDeclaration(text: string, declarations: Declaration[] = []): Declaration[] {
  // A column's name may hold "=", and a kind cannot.
  const equals = text.lastIndexOf("=");
  const kind = FIELD_KINDS.find((known) => known === text.slice(equals + 1));
  if (equals < 1 || kind === undefined) {
    throw new InvalidArgumentError(`Expected NAME=KIND, where KIND is one of ${FIELD_KINDS.join(", ")}.`);
  }
  return [...declarations, [text.slice(0, equals), kind]];
}
