import { EventClassifier } from "../events/event-classifier.js";
import { type LogReplay, type Replayable, START_REPLAY } from "../events/replay-port.js";
import type { Classifier, Row } from "../index.js";
import type { RowBatch } from "../streams/read-rows.js";
import type { Delay } from "./event-flags.js";
import type { Model } from "./model.js";
import { ReplayWarnings } from "./replay-warnings.js";
import { atLines } from "./row-lines.js";

/** Gives a model the rows of one file. */
export interface Learning {
  add(batch: RowBatch): void;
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

  add({ rows, labels, lines, weights }: RowBatch): void {
    const labelled = <Item>(items: readonly Item[]): Item[] => items.filter((_, index) => labels[index] !== null);
    const known = labels.filter((label) => label !== null);
    const options = { weights: weights && labelled(weights) };
    atLines(this.file, labelled(lines), () => this.model.learnMany(labelled<Row>(rows), known, options));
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

  add({ rows, labels, lines, weights }: RowBatch): void {
    const { times } = atLines(this.file, lines, () => this.#replay.push(rows, labels, weights));
    for (const time of times) this.#warnings.add(time);
  }

  finish(): string[] {
    this.#replay.finish();
    return this.#warnings.list();
  }
}
