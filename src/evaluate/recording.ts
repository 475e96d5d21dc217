import type { Classifier } from "../index.js";
import { type DriftGroup, logDrifts } from "./drift-log.js";
import { Timeline } from "./timeline.js";

/** Drift is tested on no fewer rows at a time, so asking more often would only cost time. */
const MIN_ROWS_BETWEEN_CHECKS = 100;

/** What a report needs besides the scores. Its size depends on the number of classes, not of rows. */
export class Recording {
  readonly timeline: Timeline;
  /** By the index of the actual class, then of the predicted one. */
  readonly confusion: Map<number | null, number>[] = [];
  drifts = 0;
  readonly driftLog: DriftGroup[] = [];
  /** The position of the first scored row. */
  start: number | undefined;
  /** Of the last predicted row. */
  private position = 0;
  private readonly checkEvery: number;
  /** No property, so that a copy for another thread goes without it. */
  readonly #model: Pick<Classifier, "status">;

  constructor(model: Pick<Classifier, "options" | "status">) {
    this.#model = model;
    const { chunkSize } = model.options;
    this.timeline = new Timeline(chunkSize);
    this.checkEvery = chunkSize * Math.ceil(MIN_ROWS_BETWEEN_CHECKS / chunkSize);
  }

  scored(position: number, actual: number, predicted: number | null): void {
    this.start ??= position;
    this.timeline.at(position).tally.add(actual, predicted);
    this.confusion[actual] ??= new Map();
    const counts = this.confusion[actual];
    counts.set(predicted, (counts.get(predicted) ?? 0) + 1);
  }

  /** For every predicted row, scored or not. */
  predicted(position: number): void {
    this.position = position;
    if (position % this.checkEvery === 0) this.checkDrift(position);
  }

  /** After the model has learned its last labels. */
  finish(): void {
    this.checkDrift(this.position);
  }

  private checkDrift(position: number): void {
    const span = this.timeline.at(position);
    const { events, last } = this.#model.status().drift;
    if (events === this.drifts || last === null) return;
    logDrifts(this.driftLog, { from: position, to: position, drifts: events - this.drifts, fields: last.fields });
    this.drifts = events;
    span.drift ??= position;
  }
}
