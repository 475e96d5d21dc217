import { LIMITS } from "../../features/limits.js";
import type { Label } from "../../features/row.js";
import type { History } from "../history/history.js";
import type { Ledger } from "../ledger/ledger.js";
import { type Records, scoredAt, servingOf, type Verdict, verdictOf } from "../ledger/records.js";
import type { StreamClock } from "../stream-clock.js";
import type { Example } from "./example-queue.js";
import type { Trainer } from "./trainer.js";

/** A label is early if it took less than this share of the time that the common ones take. */
const EARLY = 0.9;

interface Parts {
  readonly clock: StreamClock;
  readonly ledger: Ledger;
  readonly records: Records;
  readonly trainer: Trainer;
}

/** Carries a label that has found its event into history, the ledger and the trainer's examples. */
export class Labeller {
  /** A host sets it to the place in its log of the command at hand. Labels keep it, so that they can be undone. */
  position = 0;

  /** `handOver` has the ready examples learned now. */
  constructor(
    private readonly parts: Parts,
    private readonly history: History | undefined,
    private readonly handOver: () => void,
  ) {}

  /** Without an id, it cannot be corrected. `due` is how long the label took, if the clock may have leapt past that. */
  accept(id: string | undefined, record: Uint8Array, label: Label, weight: number, due?: number): void {
    const { history } = this;
    const { ledger, records, trainer } = this.parts;
    const verdict = this.verdictOn(label, weight, record);
    const delay = due ?? verdict.time - scoredAt(record);
    const place = history?.label(records.keysOf(record), trainer.classes.names[verdict.label], verdict.time, delay);
    if (id !== undefined) ledger.keepLabelled(id, record, verdict);
    trainer.count(verdict.label, 1);
    const example = { id: id ?? "", record, verdict };
    if (place !== history?.roles.reference && delay < EARLY * this.commonDelay) {
      trainer.examples.hold(example);
      this.release(Number.NEGATIVE_INFINITY);
      return;
    }
    // The held events before a common one go first, so that a batch of labels is learned in the stream's order.
    if (place === history?.roles.reference) this.release(scoredAt(record));
    this.teach(example);
  }

  correct(id: string, record: Uint8Array, label: Label, weight: number): void {
    const { ledger, records, trainer } = this.parts;
    const { names } = trainer.classes;
    const [mistake, verdict] = [verdictOf(record), this.verdictOn(label, weight, record)];
    const old = { name: names[mistake.label], time: mistake.time };
    this.history?.label(records.keysOf(record), names[verdict.label], verdict.time, 0, old);
    ledger.labelled.take(id);
    ledger.keepLabelled(id, record, verdict);
    trainer.count(mistake.label, -1);
    trainer.count(verdict.label, 1);
    trainer.correct(id, record, mistake, verdict);
    if (trainer.isDue) this.handOver();
  }

  /** Lets go of the held labels whose common neighbours should have had theirs by now. */
  releaseDue(): void {
    this.release(this.parts.clock.now - this.commonDelay);
  }

  /** How long the commonest class's labels take. */
  private get commonDelay(): number {
    const { defaultLabel, maxAgeSeconds } = this.parts.ledger.feedback;
    return this.history?.roles.commonDelay ?? (defaultLabel === undefined ? 0 : maxAgeSeconds);
  }

  private verdictOn(label: Label, given: number, record: Uint8Array): Verdict {
    const { clock, trainer } = this.parts;
    const weight = Math.fround(Math.min(LIMITS.mostWeight, given * servingOf(record).standsFor));
    return { label: trainer.classes.admit(label), weight, time: clock.now, position: this.position };
  }

  private release(scoredBy: number): void {
    const { examples } = this.parts.trainer;
    const { maxRows } = this.parts.ledger.feedback;
    for (let due = examples.takeDue(scoredBy, maxRows); due; due = examples.takeDue(scoredBy, maxRows)) this.teach(due);
  }

  private teach(example: Example): void {
    const { trainer } = this.parts;
    trainer.examples.ready.push(example);
    if (trainer.isDue) this.handOver();
  }
}
