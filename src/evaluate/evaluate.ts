import { refuseOthers } from "../features/unknown-options.js";
import type { Classifier, Label, Row } from "../index.js";
import { checkedBatches, type Stream } from "../streams/generators/batches.js";
import type { CustomLearner } from "./custom-learner.js";
import { admit } from "./entrants.js";
import type { EvaluationOptions, EvaluationResult } from "./evaluation.js";
import { Protocol } from "./protocol.js";

/**
 * Evaluates each model over one pass of a stream of batches, which may be of any size.
 *
 * @example
 * const [result] = await evaluate([{ rows, labels }], [new Classifier({ learner: "cfim" })]);
 */
export async function evaluate(
  batches: Stream<Row, Label | null | undefined>,
  models: readonly (Classifier | CustomLearner)[],
  { chunkSize, delay, ...others }: Pick<EvaluationOptions, "chunkSize" | "delay"> = {},
): Promise<EvaluationResult[]> {
  refuseOthers(others, "an evaluation", "chunkSize and delay");
  const read = checkedBatches(batches, "the stream");
  if (!Array.isArray(models)) throw new TypeError("the learners must be given as an array");
  if (new Set(models).size < models.length) {
    throw new TypeError("a model is listed twice, so it would be scored on rows that it has learned");
  }
  const evaluations = admit(models, chunkSize).map((entrant) => new Protocol(entrant, { delay }));
  for await (const { rows, labels, weights } of read()) {
    for (const evaluation of evaluations) evaluation.push(rows, labels, weights);
  }
  for (const evaluation of evaluations) evaluation.finish();
  return evaluations.map((evaluation) => evaluation.result());
}
