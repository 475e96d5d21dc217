import type { EventClassifier } from "../events/event-classifier.js";
import { refuseOthers } from "../features/unknown-options.js";
import type { Classifier, Label, LearnManyOptions, Row } from "../index.js";
import { resolveLearnManyOptions } from "../model/options.js";
import type { CustomLearner } from "./custom-learner.js";
import type { EvaluationOptions, EvaluationResult, Protocol } from "./protocols/protocol.js";
import { startProtocols } from "./protocols/start-protocols.js";

export type { EvaluationOptions, EvaluationResult };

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
