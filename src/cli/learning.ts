import { EventClassifier } from "../events/event-classifier.js";
import { type LogReplay, type Replayable, START_REPLAY } from "../events/replay-port.js";
import type { Classifier } from "../index.js";
import { internalsOf } from "../model/classifier.js";
import { SLICE_ROWS } from "../model/slices.js";
import type { FileBatch } from "../streams/format-reader.js";
import { joinRanges, labelledRows, rowObjects, sourceOf } from "../streams/table.js";
import type { Delay } from "./event-flags.js";
import type { Model } from "./model.js";
import { ReplayWarnings } from "./replay-warnings.js";
import { atLines } from "./row-lines.js";

/** Gives a model the rows of one file. */
export interface Learning {
  add(batch: FileBatch): void;
  /** Returns warnings. It never flushes: a part-filled chunk is saved as it is, and the next file fills it. */
  finish(): string[];
}

export function startLearning(model: Model, file: string, delay: Delay = 0): Learning {
  return model instanceof EventClassifier ? new EventLearning(model, file, delay) : new RowLearning(model, file);
}

/** Rows with no label are skipped. */
class RowLearning implements Learning {
  constructor(
    private readonly model: Classifier,
    private readonly file: string,
  ) {}

  add({ rows, labels, lines, weights }: FileBatch): void {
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

  finish(): string[] {
    return [];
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
