import { Classes } from "../../features/classes.js";
import { LIMITS } from "../../features/limits.js";
import type { Label, Row } from "../../features/row.js";
import { type Classifier, internalsOf } from "../../model/classifier.js";
import type { Chunker } from "../../model/training/chunker.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import type { Records, Verdict } from "../ledger/records.js";
import { type Example, ExampleQueue } from "./example-queue.js";
import { unlearn } from "./unlearning.js";

/** Within its first chunk, a model is fitted anew for each hand-over. They come once it has grown by this share. */
const DRAFT_GROWTH = 1 / 8;

/** Takes labelled events to the classifier, and takes wrong labels back. */
export class Trainer {
  /** Every class that has been accepted, which the classifier may not have seen yet. */
  readonly classes: Classes;
  readonly examples = new ExampleQueue();
  private readonly chunker: Chunker;
  /** Events by the class of their latest label. */
  private counts: number[] = [];

  /** With `batchesLabels`, the classifier may lag behind the labels by a run of events. */
  constructor(
    private readonly model: Classifier,
    private readonly records: Records,
    private readonly batchesLabels: boolean,
  ) {
    this.chunker = internalsOf(model).chunker;
    this.classes = new Classes(model.options.classes);
    // The classifier may have learned by itself.
    for (const label of internalsOf(model).classes.labels) this.classes.admit(label);
    this.counts = [...this.chunker.tally.rows];
  }

  /** Whether the ready events may not wait for the end of the run. */
  get isDue(): boolean {
    const { pending, chunks } = this.chunker;
    const { length } = this.examples.ready;
    if (pending.count + length >= this.model.options.chunkSize) return true;
    return this.batchesLabels && chunks === 0 && length > DRAFT_GROWTH * pending.count;
  }

  /** Whether the ready events must be learned before the next prediction. */
  get isBehind(): boolean {
    return !this.batchesLabels && this.examples.ready.length > 0;
  }

  count(label: number, change: number): void {
    while (this.counts.length <= label) this.counts.push(0);
    this.counts[label] += change;
  }

  tally(): [Label, number][] {
    return this.counts.map((count, label): [Label, number] => [this.classes.labels[label], count]);
  }

  /** An event that the classifier has not had yet only changes its label. */
  correct(id: string, record: Uint8Array, mistake: Verdict, verdict: Verdict): void {
    const example = this.examples.find(id, record);
    if (example === undefined) this.examples.ready.push({ id, record, verdict, mistake });
    else example.verdict = verdict;
  }

  handOver(): void {
    const { ready } = this.examples;
    if (ready.length === 0) return;
    this.examples.ready = [];
    const { labels } = this.classes;
    const rows = ready.map(({ record }) => this.records.rowOf(record));
    ready.forEach(({ mistake }, place) => {
      if (mistake !== undefined) unlearn(this.model, rows[place], labels[mistake.label]);
    });
    const isWeighted = ready.some(({ verdict }) => verdict.weight !== 1);
    this.model.learnMany(
      rows as unknown as Row[],
      ready.map(({ verdict }) => labels[verdict.label]),
      isWeighted ? { weights: ready.map(weightOf) } : undefined,
    );
  }

  save(predictOnly: boolean): State {
    return { classes: this.classes.labels, counts: this.counts, lessons: predictOnly ? null : this.examples.save() };
  }

  /** The examples are restored apart, once records can be checked. */
  restore(saved: Saved): void {
    this.classes.rollBack(0);
    this.classes.restore(saved.at("classes"));
    this.counts = saved.at("counts").numbers([0, this.classes.count], [-COUNT[1], COUNT[1]]);
  }
}

/** A record holds an f32, which may have been rounded to below the limit. */
function weightOf({ verdict }: Example): number {
  return Math.max(LIMITS.leastWeight, verdict.weight);
}
