import { statSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import { type Format, formatByExtension } from "../../streams/formats.js";

export const MAIL_FORMATS = ["eml", "mbox"] as const;
export type MailFormat = (typeof MAIL_FORMATS)[number];

export type MailClass = [label: string, path: string];

export interface ClassFlags {
  class?: MailClass[];
  format?: Format | MailFormat;
}

const MAIL_KINDS = { subject: "text", body: "text", senderDomain: "category", replyToDomain: "category" } as const;

export function addClassFlag(command: Command): void {
  command.addOption(
    new Option("--class <label=path>", "in place of a file, mail of this class: .eml, mbox or a folder; repeatable")
      .argParser(addClass)
      .conflicts(["label", "weight", "time", "entity"]),
  );
}

function addClass(text: string, classes: MailClass[] = []): MailClass[] {
  const [, label, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!path) throw new InvalidArgumentError("Expected LABEL=PATH, as in spam=Junk.");
  return [...classes, [label, path]];
}

/** What a command learns from: its name in messages, and its paths. */
export function labelledInput(file: string | undefined, flags: ClassFlags): { file: string; paths: string[] } {
  if (flags.class) {
    if (file !== undefined) throw new Error("give either a file or --class, not both");
    if (flags.format && !mailFormat("", flags.format))
      throw new Error("--class reads mail, so --format must be eml or mbox");
    const paths = flags.class.map(([, path]) => path);
    return { file: paths.join(" and "), paths };
  }
  if (file === undefined) throw new Error("missing required argument 'file', or --class for mail");
  if (isMailInput(file, flags, [])) throw new Error(`mail has no label column; give it as --class LABEL=${file}`);
  return { file, paths: [file] };
}

/** The flags for a new model. Undeclared, a body would count as a category too. */
export function withMailKinds<Flags extends ClassFlags & { field?: unknown[] }>(flags: Flags): Flags {
  return flags.class ? { ...flags, field: [...Object.entries(MAIL_KINDS), ...(flags.field ?? [])] } : flags;
}

export function mailFormat(path: string, format: string | undefined): MailFormat | undefined {
  const name = format ?? /\.(\w+?)(?:\.gz)?$/i.exec(path)?.[1].toLowerCase();
  return MAIL_FORMATS.find((known) => known === name);
}

/** Where neither the flag nor the name tells, a model of mail is given mail. */
export function isMailInput(path: string, { format }: ClassFlags, modelFields: readonly string[]): boolean {
  if (mailFormat(path, format)) return true;
  if (format !== undefined || formatByExtension(path)) return false;
  const isMailModel = modelFields.includes("subject") || modelFields.includes("body");
  return isMailModel || (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false);
}
