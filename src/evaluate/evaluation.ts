import type { EventClassifier } from "../events/event-classifier.js";
import { refuseOthers } from "../features/unknown-options.js";
import type { Classifier, Label, LearnManyOptions, Prediction, Row } from "../index.js";
import { resolveLearnManyOptions } from "../model/options.js";
import type { CustomLearner } from "./custom-learner.js";
import type { Protocol } from "./protocol.js";
import type { Scores } from "./score-sheet.js";
import { startProtocols } from "./start-protocols.js";

export interface EvaluationOptions {
  /** Rows in a chunk, for a learner of your own. Default 500. A `Classifier` has its own, which this may only repeat. */
  chunkSize?: number;
  /**
   * Holds each label back until this many more rows have been predicted. Default 0. For an `EventClassifier` it may be a
   * time in `s`, `m`, `h` or `d`, such as `"7d"`.
   */
  delay?: number | string;
  /** How many rows a day the daily metrics pick. Default 100. */
  topK?: number;
  /**
   * Called for each predicted row, in order; for an `EventClassifier`, from the first that is scored. `actual` is `null`
   * for a row with no label.
   */
  onPrediction?: (prediction: Prediction, actual: Label | null) => void;
}

export interface EvaluationResult extends Scores {
  learner: string;
  /** All rows evaluated, the first chunk's and the unlabelled ones included. */
  rows: number;
  unlabelled: number;
  /** The time spent in the model's methods. */
  seconds: number;
}

/**
 * Interleaved chunks: each chunk is predicted and scored, and only then learned. The first is only learned. An
 * `EventClassifier` instead scores each event as it comes, and gets its label after the delay.
 *
 * @example
 * const evaluation = new Evaluation(new Classifier({ chunkSize: 300 }));
 * evaluation.push(rows, labels);
 * evaluation.finish();
 * evaluation.result().metrics.kappa;
 */
export class Evaluation {
  readonly #protocol: Protocol;

  /** The model is trained in place, and stays the caller's to dispose. */
  constructor(
    model: Classifier | EventClassifier | CustomLearner,
    { chunkSize, delay, topK, onPrediction, ...others }: EvaluationOptions = {},
  ) {
    refuseOthers(others, "an evaluation", "chunkSize, delay, topK and onPrediction");
    [this.#protocol] = startProtocols([model], chunkSize, () => ({ delay, topK, onPrediction }));
  }

  /**
   * Rows wait, uncopied, until they fill a chunk. A refused row ends the evaluation with a `RowError` whose `row`
   * counts from the start of the stream, since an earlier call may have pushed it.
   */
  push(rows: readonly Row[], labels: readonly (Label | null | undefined)[], options?: LearnManyOptions): void {
    this.#protocol.push(rows, labels, resolveLearnManyOptions(options).weights);
  }

  /** Ends the stream, so that a last, partial chunk counts. The model then gets the labels still held back. */
  finish(): void {
    this.#protocol.finish();
  }

  /** The result so far, without the rows that are still waiting. */
  result(): EvaluationResult {
    return this.#protocol.result();
  }
}
