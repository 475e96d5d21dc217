import { once } from "node:events";

/**
 * Names come from users' files, and a terminal obeys the control characters in them. The escapes are JSON's, so a
 * line of JSON keeps its meaning.
 */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Quotes text so that it can be pasted into a shell as one word, even after `printable`. */
export function shellWord(text: string): string {
  if (/^[\w@+:,./-]+$/.test(text)) return text;
  if (printable(text) === text) return `'${text.replaceAll("'", "'\\''")}'`;
  return `$'${printable(text.replace(/['\\]/g, "\\$&"))}'`;
}

/** One line of results. */
export function printLine(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

/** Many lines of results. Waiting for a slow reader keeps them from piling up in memory. */
export async function printLines(lines: readonly string[]): Promise<void> {
  if (!process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(""))) await once(process.stdout, "drain");
}

/** One line that is no result, such as a warning or an error. */
export function printNotice(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}
