import type { SingleBar } from "cli-progress";
import { printNotice } from "./print.js";

const MAX_REMEMBERED_WARNINGS = 1000;

/** Shows how much of a file has been read, on standard error, and only if that is a terminal. */
export class Progress {
  private readonly warned = new Set<string>();

  private constructor(private readonly bar?: SingleBar) {}

  /** cli-progress is slow to import, so a run with no terminal goes without it. */
  static async create(): Promise<Progress> {
    if (!process.stderr.isTTY) return new Progress();
    const { SingleBar } = await import("cli-progress");
    return new Progress(new SingleBar({ format: "{bar} {percentage}%", clearOnComplete: true }));
  }

  /** A pipe has no size, and so no bar. */
  update(bytesRead: number, totalBytes: number | undefined): void {
    if (!totalBytes || !this.bar) return;
    if (this.bar.isActive) this.bar.update(bytesRead);
    else this.bar.start(totalBytes, bytesRead);
  }

  /** Prints a warning clear of the bar. A file and a model can each give cause for the same one. */
  readonly warn = (message: string): void => {
    if (this.warned.has(message)) return;
    if (this.warned.size < MAX_REMEMBERED_WARNINGS) this.warned.add(message);
    this.clear();
    printNotice(`warning: ${message}`);
  };

  /** Frees the line for other output. The next update draws the bar again. */
  clear(): void {
    this.bar?.stop();
  }
}
