import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { AtomicFile } from "../files/atomic-file.js";
import { checkSparesInput } from "../files/same-file.js";
import { reportPage } from "./page.js";
import type { Run, Setting } from "./run.js";

/** Making one checks the path, before any long work. Nothing is touched until `write`. */
export class ReportFile {
  private readonly file: AtomicFile;

  constructor(path: string, inputPaths: readonly string[], predictionsPath: string | undefined) {
    if (path === "" || path.startsWith("-")) throw new Error("--report needs the name of a file");
    this.file = new AtomicFile(path);
    checkSparesInput("--report", path, inputPaths);
    if (predictionsPath !== undefined && placeOf(predictionsPath) === placeOf(path)) {
      throw new Error("--report and --predictions name the same file");
    }
  }

  write(runs: readonly Run[], setting: Setting): void {
    AtomicFile.replace(new Map([[this.file, Buffer.from(reportPage(runs, setting))]]));
  }
}

function placeOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}
