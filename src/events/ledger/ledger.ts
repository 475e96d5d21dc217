import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import type { Feedback } from "../options.js";
import type { IdQueue } from "./id-queue.js";
import { MemoryQueue } from "./memory-queue.js";
import { labelledAt, scoredAt, type Verdict, verdictOf, withScoredAt, withVerdict } from "./records.js";
import { type Entry, restoreEntries, saveEntries } from "./saved-records.js";

export const QUEUES = ["waiting", "labelled", "settled"] as const;
export type Queues = Record<(typeof QUEUES)[number], IdQueue>;

const NO_RECORD = new Uint8Array(0);

/** An id is unknown, or its event waits for a label, or it has one that can still be corrected, or it is settled. */
export class Ledger implements Queues {
  waiting: IdQueue = new MemoryQueue();
  labelled: IdQueue = new MemoryQueue();
  /** Ids without their events. They are past correction, and are kept only so that none is learned twice. */
  settled: IdQueue = new MemoryQueue();
  private keptIds = 0;
  // No record of each queue is older than these, which saves looking at every event.
  private waitingSince = Number.NEGATIVE_INFINITY;
  private labelledSince = Number.NEGATIVE_INFINITY;

  constructor(public feedback: Feedback) {}

  /** Goes on with a host's queues in place of its own, and knows at least the latest `keptIds` labelled ids. */
  attach({ waiting, labelled, settled }: Queues, keptIds: number): void {
    [this.waiting, this.labelled, this.settled, this.keptIds] = [waiting, labelled, settled, keptIds];
    this.waitingSince = this.labelledSince = Number.NEGATIVE_INFINITY;
  }

  hasLabel(id: string): boolean {
    return this.labelled.get(id) !== undefined || (this.settled.size > 0 && this.settled.get(id) !== undefined);
  }

  /** The id must be in no queue. */
  settle(id: string): void {
    const { settled, keptIds } = this;
    if (keptIds > 0) settled.add(id, NO_RECORD);
    while (settled.size > Math.max(0, keptIds - this.labelled.size)) settled.take(settled.oldestId() as string);
  }

  /** When the oldest waiting event will be past its age. */
  get nextExpiry(): number {
    const id = this.waiting.oldestId();
    return id === undefined ? Infinity : scoredAt(this.waiting.get(id) as Uint8Array) + this.feedback.maxAgeSeconds;
  }

  takeOldest(): Entry {
    const id = this.waiting.oldestId() as string;
    return [id, this.waiting.take(id) as Uint8Array];
  }

  /** Takes out the oldest waiting event if it is past its age. */
  takeExpired(now: number): Entry | undefined {
    const deadline = now - this.feedback.maxAgeSeconds;
    if (this.waitingSince > deadline) return undefined;
    const id = this.waiting.oldestId();
    if (id === undefined) return undefined;
    this.waitingSince = scoredAt(this.waiting.get(id) as Uint8Array);
    return this.waitingSince > deadline ? undefined : [id, this.waiting.take(id) as Uint8Array];
  }

  /** Counts a waiting event's age from now. */
  restamp(id: string, now: number): void {
    const record = this.waiting.take(id);
    if (record !== undefined) this.waiting.add(id, withScoredAt(record, now));
  }

  /** The id must be in neither queue. */
  keepLabelled(id: string, record: Uint8Array, verdict: Verdict): void {
    this.labelled.add(id, withVerdict(record, verdict));
    this.trimLabelled();
  }

  trimLabelled(): void {
    while (this.labelled.size > this.feedback.maxRows) this.endCorrections(this.labelled.oldestId() as string);
  }

  forgetOldLabels(now: number): void {
    const { labelled } = this;
    const deadline = now - this.feedback.correctionSeconds;
    while (this.labelledSince < deadline && labelled.size > 0) {
      const id = labelled.oldestId() as string;
      this.labelledSince = labelledAt(labelled.get(id) as Uint8Array);
      if (this.labelledSince < deadline) this.endCorrections(id);
    }
  }

  /** A host stores its own queues. */
  save(): State {
    const entriesOf = (queue: IdQueue): State => saveEntries(() => (this.keptIds > 0 ? [] : queue.entries()));
    return { waiting: entriesOf(this.waiting), labelled: entriesOf(this.labelled) };
  }

  restore(saved: Saved, isValid: (record: Uint8Array, verdict?: Verdict) => boolean): void {
    const { waiting, labelled } = this;
    const fill = (queue: IdQueue, entries: Iterable<Entry>): void => {
      for (const [id, record] of entries) {
        saved.check(waiting.get(id) === undefined && labelled.get(id) === undefined, "repeats an id");
        queue.add(id, record);
      }
    };
    const { maxRows } = this.feedback;
    fill(waiting, restoreEntries(saved.at("waiting"), maxRows, isValid));
    fill(
      labelled,
      restoreEntries(saved.at("labelled"), maxRows, (record) => isValid(record, verdictOf(record))),
    );
  }

  private endCorrections(id: string): void {
    this.labelled.take(id);
    this.settle(id);
  }
}
