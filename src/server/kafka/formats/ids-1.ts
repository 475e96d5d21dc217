import type { Command, RecalledRow } from "../../engine/commands.js";
import type { Outgoing } from "../broker/sending.js";
import type { Manifest } from "./snapshots.js";

// Version 1 kept a model's ids as JSON lines, in parts: `[id, ...details]` added one, and `id` removed it. This step must
// never change.

/** The command that gives a model those ids, and the messages that delete them. */
export function readIds1(
  name: string,
  ranges: NonNullable<Manifest["ids"]>,
  stored: ReadonlyMap<string, Buffer>,
): { command: Command; deletions: Outgoing[] } {
  const deletions: Outgoing[] = [];
  const [waiting, learned] = (["remembered", "learned"] as const).map((queue) => {
    const parts: Buffer[] = [];
    for (let part = ranges[queue][0]; part < ranges[queue][1]; part++) {
      const key = `${name}/${queue}/${part}`;
      const bytes = stored.get(key);
      if (bytes === undefined) throw new Error(`the ids topic lacks ${key}`);
      parts.push(bytes);
      deletions.push({ key, value: null });
    }
    return liveEntries(Buffer.concat(parts));
  });
  return { command: { type: "recall", learned: [...learned.keys()], waiting: [...waiting.values()] }, deletions };
}

function liveEntries(lines: Buffer): Map<string, RecalledRow> {
  const live = new Map<string, RecalledRow>();
  for (let at = 0, end = lines.indexOf("\n"); end >= 0; at = end + 1, end = lines.indexOf("\n", at)) {
    const line: string | RecalledRow = JSON.parse(lines.toString("utf8", at, end));
    live.delete(typeof line === "string" ? line : line[0]);
    if (typeof line !== "string") live.set(line[0], line);
  }
  return live;
}
