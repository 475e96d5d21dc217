import { SERVER_LIMITS } from "../limits.js";
import type { ModelVersion } from "../service.js";
import type { HostedMachine } from "./hosted-machine.js";

/** A model's earlier states, oldest first. Each is named by the position in the log that it covers. */
export class Versions {
  /** The saves that the next checkpoint must store. */
  readonly unsaved = new Map<number, Uint8Array>();

  constructor(public list: readonly ModelVersion[] = []) {}

  /** Whether the model is to be kept before it takes more labels. `since` is when it was installed. */
  isDue(time: number, since: number): boolean {
    const last = this.list.at(-1);
    return last === undefined || last.version < since || time - last.time >= 1000 * SERVER_LIMITS.versionSeconds;
  }

  keep(hosted: HostedMachine, version: number, time: number): void {
    if (this.list.at(-1)?.version === version) return;
    this.unsaved.set(version, hosted.save(false));
    const list = [...this.list, { version, time, learned: hosted.status().learned }];
    for (const dropped of list.splice(0, list.length - SERVER_LIMITS.versions)) this.unsaved.delete(dropped.version);
    this.list = list;
  }
}
