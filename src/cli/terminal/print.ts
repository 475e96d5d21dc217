import { once } from "node:events";
import { printable } from "./printable.js";

/** One line of results. */
export function printLine(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

/** Many lines of results. Waiting for a slow reader keeps them from piling up in memory. */
export async function printLines(lines: readonly string[]): Promise<void> {
  if (!process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(""))) await once(process.stdout, "drain");
}

/** One line that is no result, such as a warning or an error, if there is one. */
export function printNotice(line: string | undefined): void {
  if (line !== undefined) process.stderr.write(`${printable(line)}\n`);
}
