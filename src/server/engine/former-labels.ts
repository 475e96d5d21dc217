import type { IdQueue } from "../../events/ledger/id-queue.js";
import { scoredAt, verdictOf } from "../../events/ledger/records.js";
import type { EventMachine } from "../../events/machine.js";
import type { Label } from "../../features/row.js";

/** It stood from one position in the log until another. `delay` is the time since its event was scored. */
type Former = [id: string, label: Label, weight: number, delay: number, from: number, until: number];

/**
 * Labels that a kept version has learned, and that have since been corrected or undone. Restoring that version makes them
 * stand again, or their events would wait and be learned twice.
 */
export class FormerLabels {
  constructor(private readonly queue: IdQueue) {}

  /** `record` is the labelled one that gives way at the position `until`, and `classes` are those that it refers to. */
  add(id: string, record: Uint8Array, classes: readonly Label[], until: number): void {
    const { label, weight, time, position } = verdictOf(record);
    const former: Former = [id, classes[label], weight, time - scoredAt(record), position, until];
    this.queue.add(`${until} ${id}`, Buffer.from(JSON.stringify(former)));
  }

  /** Forgets those that no version from `oldest` on has. */
  trim(oldest: number): void {
    const { queue } = this;
    for (let key = queue.oldestId(); key !== undefined && Number.parseInt(key, 10) <= oldest; key = queue.oldestId()) {
      queue.take(key);
    }
  }

  /** The machine has been restored to `version`, at `position`. */
  reinstate({ ledger, trainer, clock }: EventMachine, version: number, position: number): void {
    for (const [, bytes] of this.queue.entries()) {
      const [id, name, weight, delay, from, until]: Former = JSON.parse(Buffer.from(bytes).toString());
      if (version < from || version >= until || ledger.hasLabel(id)) continue;
      const [record, label] = [ledger.waiting.take(id), trainer.classes.find(name)];
      if (record === undefined || label === undefined) ledger.settle(id);
      else
        ledger.keepLabelled(id, record, {
          label,
          weight,
          time: Math.min(clock.now, scoredAt(record) + delay),
          position,
        });
    }
  }
}
