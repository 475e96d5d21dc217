import type { EventClassifier } from "../events/event-classifier.js";
import { refuseOthers } from "../features/unknown-options.js";
import type { Classifier, Label, Row } from "../index.js";
import { checkedBatches, type Stream } from "../streams/generators/batches.js";
import type { CustomLearner } from "./custom-learner.js";
import type { EvaluationOptions, EvaluationResult } from "./evaluation.js";
import { startProtocols } from "./protocols/start-protocols.js";

/**
 * Evaluates each model over one pass of a stream of batches, which may be of any size.
 *
 * @example
 * const [result] = await evaluate([{ rows, labels }], [new Classifier({ learner: "cfim" })]);
 * const model = new EventClassifier({ time: "created", entities: ["card"] });
 * const [replayed] = await evaluate([{ rows: payments, labels }], [model], { delay: "7d" });
 */
export async function evaluate(
  batches: Stream<Row, Label | null | undefined>,
  models: readonly (Classifier | EventClassifier | CustomLearner)[],
  { chunkSize, delay, topK, ...others }: Omit<EvaluationOptions, "onPrediction"> = {},
): Promise<EvaluationResult[]> {
  refuseOthers(others, "an evaluation", "chunkSize, delay and topK");
  const read = checkedBatches(batches, "the stream");
  if (!Array.isArray(models)) throw new TypeError("the learners must be given as an array");
  if (new Set(models).size < models.length) {
    throw new TypeError("a model is listed twice, so it would be scored on rows that it has learned");
  }
  const evaluations = startProtocols(models, chunkSize, () => ({ delay, topK }));
  for await (const { rows, labels, weights } of read()) {
    for (const evaluation of evaluations) evaluation.push(rows, labels, weights);
  }
  for (const evaluation of evaluations) evaluation.finish();
  return evaluations.map((evaluation) => evaluation.result());
}
