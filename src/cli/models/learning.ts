import { EventClassifier } from "../../events/event-classifier.js";
import { type LogReplay, type Replayable, START_REPLAY } from "../../events/replay-port.js";
import type { Classifier } from "../../index.js";
import { internalsOf } from "../../model/classifier.js";
import { SLICE_ROWS } from "../../model/slices.js";
import type { FileBatch } from "../../streams/format-reader.js";
import { joinRanges, labelledRows, rowObjects, sourceOf } from "../../streams/table.js";
import { atLines } from "../columns/row-lines.js";
import type { Delay } from "../flags/event-flags.js";
import { DiskShuffle } from "../sorted/disk-shuffle.js";
import { LabelRuns } from "../sorted/label-runs.js";
import { ReplayWarnings } from "../terminal/replay-warnings.js";
import type { Model } from "./model.js";

/** Gives a model the rows of one file. */
export interface Learning {
  add(batch: FileBatch): void;
  /** Returns warnings. It never flushes: a part-filled chunk is saved as it is, and the next file fills it. */
  finish(): string[];
}

export function startLearning(model: Model, file: string, delay: Delay = 0): Learning {
  return model instanceof EventClassifier ? new EventLearning(model, file, delay) : new RowLearning(model, file);
}

const SHUFFLED =
  "its rows are sorted by their label, so they were learned in shuffled order; evaluate on such a file misleads";

/**
 * Rows with no label are skipped. A model follows its latest rows, so a file sorted by its label would teach it the last
 * class alone. Rows therefore wait on disk until the file shows that it is not sorted, which most do at once.
 */
class RowLearning implements Learning {
  readonly #order = new LabelRuns();
  readonly #waiting = new DiskShuffle();

  constructor(
    private readonly model: Classifier,
    private readonly file: string,
  ) {}

  add(batch: FileBatch): void {
    this.#order.add(batch.labels);
    if (this.#order.mayBeSorted) this.#waiting.add(batch);
    else {
      for (const earlier of this.#waiting.takeInOrder()) this.#learn(earlier);
      this.#learn(batch);
    }
  }

  finish(): string[] {
    const { isSorted } = this.#order;
    const batches = isSorted ? this.#waiting.takeShuffled(this.model.options.seed) : this.#waiting.takeInOrder();
    for (const batch of batches) this.#learn(batch);
    this.#waiting.close();
    return isSorted ? [SHUFFLED] : [];
  }

  #learn({ rows, labels, lines, weights }: FileBatch): void {
    const { learnFrom } = internalsOf(this.model);
    // A longer call is encoded twice, so as to learn all or none. Here a refused row ends the run, which saves nothing.
    for (let from = 0; from < rows.length; from += SLICE_ROWS) {
      const to = Math.min(rows.length, from + SLICE_ROWS);
      const labelled = <Item>(items: readonly Item[]): Item[] =>
        items.slice(from, to).filter((_, index) => labels[from + index] !== null);
      const source = sourceOf(labelledRows(joinRanges([{ rows, from, to }]), labels.slice(from, to)));
      atLines(this.file, labelled(lines), () =>
        learnFrom(source, labelled(labels) as string[], weights && labelled(weights)),
      );
    }
  }
}

/** Every row joins history, and is learned with the history that it had before the labels still held back. */
class EventLearning implements Learning {
  readonly #replay: LogReplay;
  readonly #warnings: ReplayWarnings;

  constructor(
    model: EventClassifier,
    private readonly file: string,
    delay: Delay,
  ) {
    const start = (model as EventClassifier & Replayable)[START_REPLAY];
    this.#replay = start.call(model, typeof delay === "string" ? { duration: delay } : { rows: delay });
    this.#warnings = new ReplayWarnings(model);
  }

  add({ rows, labels, lines, weights }: FileBatch): void {
    const { times } = atLines(this.file, lines, () => this.#replay.push(rowObjects(rows), labels, weights));
    for (const time of times) this.#warnings.add(time);
  }

  finish(): string[] {
    this.#replay.finish();
    return this.#warnings.list();
  }
}
