import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type * as Core from "../../src/index.js";
import type { Stream } from "../suite.js";

export const THIS_BUILD = fileURLToPath(new URL("../../build/package", import.meta.url));

/** What a process of ours is to time. */
export interface Job {
  /** The folder that holds the index.js to time. */
  readonly build: string;
  readonly stream: Stream;
}

export function coreOf({ build }: Job): Promise<typeof Core> {
  return import(pathToFileURL(join(build, "index.js")).href);
}
