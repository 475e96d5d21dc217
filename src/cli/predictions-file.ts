import { closeSync, openSync, writeFileSync } from "node:fs";
import type { Label, Prediction } from "../index.js";
import { checkSparesInput } from "./same-file.js";
import { printable } from "./terminal.js";

const BUFFER_CHARACTERS = 1 << 16;

/** A JSON line a prediction. Writes are synchronous, so a slow disk holds the learner back and nothing piles up. */
export class PredictionsFile {
  private readonly descriptor: number;
  private pending = "";

  constructor(path: string, inputPaths: readonly string[]) {
    checkSparesInput("--predictions", path, inputPaths);
    this.descriptor = openSync(path, "w");
  }

  write({ label, probabilities }: Prediction, actual: Label | null): void {
    this.pending += `${printable(JSON.stringify({ actual, label, probabilities }))}\n`;
    if (this.pending.length >= BUFFER_CHARACTERS) this.flush();
  }

  close(): void {
    this.flush();
    closeSync(this.descriptor);
  }

  private flush(): void {
    writeFileSync(this.descriptor, this.pending);
    this.pending = "";
  }
}
