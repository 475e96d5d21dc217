import type { EventClassifier } from "../../events/event-classifier.js";
import { type LogReplay, type Replayable, type Replayed, START_REPLAY } from "../../events/replay-port.js";
import { type Label, type Row, RowError } from "../../index.js";
import { type Rows, rowObjects } from "../../streams/table.js";
import { ScoreSheet } from "../score-sheet.js";
import type { EvaluationResult } from "./protocol.js";
import { checkBatch, knownLabel, type Protocol, type ProtocolOptions, rowDelay } from "./protocol.js";

/** Replays a log to an `EventClassifier`: each event is scored as it comes, and its label follows after the delay. */
export class ReplayProtocol implements Protocol {
  readonly sheet: ScoreSheet;
  private readonly replay: LogReplay;
  private readonly learner: string;
  private readonly chunkSize: number;
  private rows = 0;
  /** Of the row being scored. */
  private position = 0;
  private unlabelled = 0;
  private milliseconds = 0;
  private ended = false;

  /** No row before the position `scoredFrom` is scored. */
  constructor(
    model: EventClassifier & Replayable,
    private readonly options: ProtocolOptions,
    private readonly scoredFrom: number,
  ) {
    const { delay, topK, onScored } = options;
    const { learner, chunkSize, positive } = model.options;
    this.learner = learner;
    this.chunkSize = chunkSize;
    this.sheet = new ScoreSheet(
      positive,
      onScored && ((actual, predicted) => onScored(this.position, actual, predicted)),
      topK,
    );
    this.replay = model[START_REPLAY](typeof delay === "string" ? { duration: delay } : { rows: rowDelay(delay) });
  }

  push(rows: Rows, labels: readonly (Label | null | undefined)[], weights?: ArrayLike<unknown>): void {
    checkBatch(this.ended, rows, labels, weights);
    // Calls end where chunks do, so that the figures by chunk do not depend on the size of the batches.
    for (let from = 0; from < rows.length; ) {
      const to = Math.min(rows.length, from + this.chunkSize - (this.rows % this.chunkSize));
      const slice = <Item>(items: ArrayLike<Item>): Item[] => Array.prototype.slice.call(items, from, to);
      try {
        this.play(rowObjects(rows, from, to), Array.from(slice(labels), knownLabel), weights && slice(weights));
      } catch (error) {
        this.ended = true;
        throw error;
      }
      from = to;
    }
  }

  finish(): void {
    if (this.ended) return;
    this.ended = true;
    this.timed(() => this.replay.finish());
  }

  result(): EvaluationResult {
    const { learner, rows, unlabelled } = this;
    return { learner, rows, unlabelled, seconds: this.milliseconds / 1000, ...this.sheet.result() };
  }

  private play(rows: Row[], labels: (Label | null)[], weights: unknown[] | undefined): void {
    const replayed = this.timed(() => this.replay.push(rows, labels, weights));
    this.score(replayed, labels);
    this.rows += rows.length;
    if (this.rows % this.chunkSize === 0) this.sheet.endChunk();
  }

  private score({ predictions, times, beforeLabels }: Replayed, labels: readonly (Label | null)[]): void {
    const { sheet, options } = this;
    predictions.forEach((prediction, row) => {
      const actual = labels[row];
      this.position = this.rows + row;
      if (actual === null) this.unlabelled++;
      // Until labels come there is no model to judge, and its empty answers would swamp the log loss.
      else if (row >= beforeLabels && this.position >= this.scoredFrom) {
        const { label, probabilities } = prediction;
        sheet.add(actual, label, probabilities, Object.keys(probabilities), times[row]);
      }
      if (sheet.pooled.rows > 0) options.onPrediction?.(prediction, actual);
      options.onPredicted?.(this.position, times[row]);
    });
  }

  private timed<T>(call: () => T): T {
    const start = performance.now();
    try {
      return call();
    } catch (error) {
      throw error instanceof RowError ? new RowError(error.reason, this.rows + error.row, error.field) : error;
    } finally {
      this.milliseconds += performance.now() - start;
    }
  }
}
