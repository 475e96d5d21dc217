import type { Classifier, Label, Prediction } from "../../index.js";
import { labelledRows, type Rows, rowObjects } from "../../streams/table.js";
import type { ScoreSheet } from "../score-sheet.js";

/** What the chunk protocol needs of a learner. A Classifier has it all, and is called directly. */
export interface Entrant extends Pick<Classifier, "learnMany" | "predictMany" | "observe"> {
  readonly options: Pick<Classifier["options"], "learner" | "chunkSize" | "observeEvery" | "positive">;
  /** Whether the predictions of one call may list different classes. */
  readonly classesVary?: boolean;
}

export interface Chunk {
  /** The position of its first row in the stream. */
  readonly start: number;
  readonly rows: Rows;
  readonly labels: readonly (Label | null)[];
}

/** What a model predicted for a slice of a chunk. Rows count from the slice's start. */
export interface Answers {
  score(sheet: ScoreSheet, row: number, actual: Label): void;
  prediction(row: number): Prediction;
}

/** How the chunk protocol calls a model. */
export interface Runner {
  /** Predicts a slice, and then observes it. A chunk's slices come in order. A `RowError` counts from `from`. */
  answer(chunk: Chunk, from: number, to: number): Answers;
  /** The labels and weights are those of the rows that have a label, among which a `RowError` counts. */
  learn(chunk: Chunk, labels: readonly Label[], weights: readonly unknown[] | undefined): void;
  /** No more chunks will be learned. */
  abandon?(): void;
}

/** Calls a model's public methods, with an object for each row and each prediction. */
export class PublicRunner implements Runner {
  constructor(private readonly model: Entrant) {}

  answer({ rows }: Chunk, from: number, to: number): Answers {
    const slice = rowObjects(rows, from, to);
    const predictions = this.model.predictMany(slice);
    this.model.observe(slice);
    // A Classifier does not change within a call, so its predictions all list the same classes.
    const sharedNames = this.model.classesVary ? undefined : Object.keys(predictions[0].probabilities);
    return {
      score(sheet, row, actual) {
        const { label, probabilities } = predictions[row];
        sheet.add(actual, label, probabilities, sharedNames ?? Object.keys(probabilities));
      },
      prediction: (row) => predictions[row],
    };
  }

  learn(chunk: Chunk, labels: readonly Label[], weights: readonly unknown[] | undefined): void {
    const rows = rowObjects(labelledRows(chunk.rows, chunk.labels));
    this.model.learnMany(rows, labels, weights && { weights: weights as number[] });
  }
}
