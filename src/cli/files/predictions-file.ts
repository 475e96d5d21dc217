import { accessSync, closeSync, constants, fstatSync, openSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Label, Prediction } from "../../index.js";
import { printable } from "../terminal/printable.js";
import { AtomicFile } from "./atomic-file.js";
import { fileFailure } from "./file-failure.js";
import { checkSparesInput } from "./same-file.js";
import { type Span, Spool } from "./spool.js";

const BUFFER_CHARACTERS = 1 << 16;
/** These stand for a file that is already open, which a rename would take away from its writer. */
const OPEN_FILE = /^\/(dev\/(std(out|err)$|fd\/)|proc\/)/;

interface Sink {
  write(text: string): void;
  save(): void;
  close(): void;
}

/** A JSON line a prediction. Writes are synchronous, so a slow disk holds the learner back and nothing piles up. */
export class PredictionsFile {
  private readonly sink: Sink;
  private pending = "";

  constructor(path: string, inputPaths: readonly string[]) {
    checkSparesInput("--predictions", path, inputPaths);
    try {
      const isStream = OPEN_FILE.test(resolve(path)) || statSync(path, { throwIfNoEntry: false })?.isFile() === false;
      this.sink = isStream ? streamTo(path) : holdFor(path);
    } catch (error) {
      throw fileFailure(error, path, "written");
    }
  }

  write({ label, probabilities }: Prediction, actual: Label | null): void {
    this.pending += `${printable(JSON.stringify({ actual, label, probabilities }))}\n`;
    if (this.pending.length >= BUFFER_CHARACTERS) this.flush();
  }

  flush(): void {
    this.sink.write(this.pending);
    this.pending = "";
  }

  /** Until this, a regular file is as it was. */
  save(): void {
    this.flush();
    this.sink.save();
    this.sink.close();
  }
}

function streamTo(path: string): Sink {
  // Opened again, a file that standard output goes to would be emptied, and then overwritten by the table.
  const isShared = path === "/dev/stdout" && fstatSync(1).isFile();
  const descriptor = isShared ? 1 : openSync(path, "w");
  return {
    write: (text) => writeFileSync(descriptor, text),
    save() {},
    close: () => isShared || closeSync(descriptor),
  };
}

function holdFor(path: string): Sink {
  // A file in a folder that is closed to us can be written, but not replaced.
  const file = isWritable(path) && !isWritable(dirname(path)) ? undefined : new AtomicFile(path);
  const spool = new Spool<string>(file && dirname(file.target));
  const spans: Span[] = [];
  function* pieces(): Generator<string> {
    for (const span of spans) yield spool.get(span);
  }
  return {
    write: (text) => spans.push(spool.add(text)),
    save() {
      if (file) return AtomicFile.replace(new Map([[file, pieces()]]));
      const stream = streamTo(path);
      for (const piece of pieces()) stream.write(piece);
      stream.close();
    },
    close: () => spool.close(),
  };
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
