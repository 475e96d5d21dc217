import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { scoredAt, type Verdict, verdictOf, withVerdict } from "../ledger/records.js";
import { type Entry, restoreEntries, saveEntries } from "../ledger/saved-records.js";

/** A labelled event that the classifier has yet to learn. */
export interface Example {
  readonly id: string;
  readonly record: Uint8Array;
  verdict: Verdict;
  /** The label that the classifier has learned it with, if this is a correction. */
  readonly mistake?: Verdict;
}

/**
 * Labelled events on their way to the classifier. A rare label that comes early is held until the common events of its
 * time have theirs. The latest stretch would otherwise be all rare, and whatever moves with time would give it away.
 */
export class ExampleQueue {
  ready: Example[] = [];
  /** In the order in which they were scored. */
  private held: Example[] = [];

  get size(): number {
    return this.ready.length + this.held.length;
  }

  hold(example: Example): void {
    // A copy, so that it does not keep its page of the ledger alive.
    this.held.splice(this.heldUpTo(scoredAt(example.record)), 0, { ...example, record: example.record.slice() });
  }

  /** The held event that was scored first, if that was by `time` or more than `most` are held. */
  takeDue(time: number, most: number): Example | undefined {
    const { held } = this;
    return held.length > most || (held.length > 0 && scoredAt(held[0].record) <= time) ? held.shift() : undefined;
  }

  find(id: string, record: Uint8Array): Example | undefined {
    const { ready, held } = this;
    for (let at = ready.length - 1; at >= 0; at--) if (ready[at].id === id) return ready[at];
    const time = scoredAt(record);
    for (let at = this.heldUpTo(time) - 1; at >= 0 && scoredAt(held[at].record) === time; at--) {
      if (held[at].id === id) return held[at];
    }
    return undefined;
  }

  save(): State {
    const entriesOf = (examples: readonly Example[]): State =>
      saveEntries(function* (): Generator<Entry> {
        for (const { id, record, verdict } of examples) yield [id, withVerdict(record, verdict)];
      });
    const mistakes = this.ready.flatMap(({ mistake }, place) =>
      mistake ? [{ place, ...mistake, position: undefined }] : [],
    );
    return { ready: entriesOf(this.ready), held: entriesOf(this.held), mistakes };
  }

  restore(saved: Saved, isValid: (record: Uint8Array, verdict: Verdict) => boolean): void {
    [this.ready, this.held] = ["ready", "held"].map((key) =>
      Array.from(
        restoreEntries(saved.at(key), COUNT[1], (record) => isValid(record, verdictOf(record))),
        ([id, record]): Example => ({ id, record, verdict: verdictOf(record) }),
      ),
    );
    for (const item of saved.at("mistakes").list([0, this.ready.length])) {
      const place = item.at("place").integer([0, this.ready.length - 1]);
      const [weight, time] = ["weight", "time"].map((key) => item.at(key).number(COUNT));
      const mistake = { label: item.at("label").integer(COUNT), weight, time, position: 0 };
      item.check(isValid(this.ready[place].record, mistake), "is no label");
      this.ready[place] = { ...this.ready[place], mistake };
    }
  }

  /** How many held events were scored by that time. */
  private heldUpTo(time: number): number {
    let [low, high] = [0, this.held.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (scoredAt(this.held[middle].record) <= time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
