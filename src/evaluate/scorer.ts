import type { Label } from "../features/row.js";
import { refuseOthers } from "../features/unknown-options.js";
import { ScoreSheet, type Scores } from "./score-sheet.js";

export type { Metrics, Scores } from "./score-sheet.js";

/**
 * Scores any tool's predictions, a row at a time.
 *
 * @example
 * const scorer = new Scorer();
 * scorer.add("spam", "spam", { spam: 0.9, ham: 0.1 });
 * scorer.add("ham", "spam", { spam: 0.6, ham: 0.4 });
 * scorer.result().metrics.accuracy; // 0.5
 */
export class Scorer {
  readonly #sheet: ScoreSheet;

  /**
   * Of two classes, `positive` is the one that matters. It defaults to the rarer. `topK` is how many rows a day the
   * daily metrics pick, 100 by default.
   */
  constructor({ positive, topK, ...others }: { positive?: Label; topK?: number } = {}) {
    refuseOthers(others, "a Scorer", "positive and topK");
    this.#sheet = new ScoreSheet(positive, undefined, topK);
  }

  /**
   * A class that `probabilities` leaves out has probability 0. A `null` label counts as a mistake. After a label with
   * no `probabilities`, the metrics that need them are `null`. The daily metrics count the rows that have a `time`, in
   * Unix milliseconds.
   */
  add(actual: Label, label: Label | null, probabilities: Readonly<Record<string, number>> = {}, time?: number): void {
    this.#sheet.add(actual, label, probabilities, Object.keys(probabilities), time);
  }

  /** Ends a chunk, for `meanChunkAccuracy` and `meanChunkKappa`. Rows added since the last call count as one more. */
  endChunk(): void {
    this.#sheet.endChunk();
  }

  /** The scores so far. More rows may be added afterwards. */
  result(): Scores {
    return this.#sheet.result();
  }
}
