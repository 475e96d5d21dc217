import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import type { Feedback } from "../options.js";
import type { IdQueue } from "./id-queue.js";
import { labelledAt, scoredAt, type Verdict, verdictOf, withScoredAt, withVerdict } from "./records.js";
import { type Entry, restoreEntries, saveEntries } from "./saved-records.js";

/** An id is unknown, or its event waits for a label, or it has one that can still be corrected. */
export class Ledger {
  // No record of each queue is older than these, which saves looking at every event.
  private waitingSince = Number.NEGATIVE_INFINITY;
  private labelledSince = Number.NEGATIVE_INFINITY;

  constructor(
    readonly waiting: IdQueue,
    readonly labelled: IdQueue,
    private readonly feedback: Feedback,
  ) {}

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
    const { labelled } = this;
    labelled.add(id, withVerdict(record, verdict));
    if (labelled.size > this.feedback.maxRows) labelled.take(labelled.oldestId() as string);
  }

  forgetOldLabels(now: number): void {
    const { labelled } = this;
    const deadline = now - this.feedback.correctionSeconds;
    while (this.labelledSince < deadline && labelled.size > 0) {
      const id = labelled.oldestId() as string;
      this.labelledSince = labelledAt(labelled.get(id) as Uint8Array);
      if (this.labelledSince < deadline) labelled.take(id);
    }
  }

  save(): State {
    return { waiting: saveEntries(() => this.waiting.entries()), labelled: saveEntries(() => this.labelled.entries()) };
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
}
