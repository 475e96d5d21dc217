import type { EvaluationResult } from "../../evaluate/evaluation.js";
import type { Protocol, ProtocolOptions } from "../../evaluate/protocols/protocol.js";
import { startProtocols } from "../../evaluate/protocols/start-protocols.js";
import { Recording } from "../../evaluate/recording.js";
import { EventClassifier } from "../../events/event-classifier.js";
import { RowError } from "../../index.js";
import { locate } from "../../streams/file-error.js";
import type { FileBatch } from "../../streams/format-reader.js";
import type { Delay } from "../flags/event-flags.js";
import type { Model } from "../models/model.js";
import type { Run } from "../report/run.js";

export interface Terms {
  file: string;
  delay: Delay;
  topK: number | undefined;
  /** Whether a report is wanted. */
  isRecorded: boolean;
}

/** Of the first learner. */
interface Listeners extends Pick<ProtocolOptions, "onPrediction"> {
  onTime?: (time: number | undefined) => void;
}

export interface Outcome {
  /** The learner's, among all. */
  place: number;
  result: EvaluationResult;
  details?: Pick<Run, "sheet" | "recording">;
}

export interface Failure {
  place: number;
  message: string;
}

/** The learners that one thread evaluates. */
export class Lane {
  readonly #evaluations: Protocol[];
  readonly #recordings: Recording[];
  /** A row can be refused until its label is learned, by when it is at most so much older than the batch in hand. */
  readonly #lag: number;
  #recentLines: number[] = [];
  #rowsRead = 0;

  constructor(
    all: readonly Model[],
    private readonly places: readonly number[],
    private readonly terms: Terms,
    { onPrediction, onTime }: Listeners = {},
  ) {
    const { delay, topK, isRecorded } = terms;
    const models = places.map((place) => all[place]);
    this.#lag = all[0] instanceof EventClassifier ? 1 : 2 * all[0].options.chunkSize + Number(delay);
    this.#recordings = isRecorded ? models.map((model) => new Recording(model)) : [];
    this.#evaluations = startProtocols(models, undefined, (i) => {
      const recording = this.#recordings.at(i);
      return {
        delay,
        topK,
        onScored: recording?.scored.bind(recording),
        onPrediction,
        onPredicted(position, time) {
          recording?.predicted(position);
          if (i === 0) onTime?.(time);
        },
      };
    });
  }

  get topK(): number {
    return this.#evaluations[0].sheet.topK;
  }

  /** `null` ends the stream. */
  take(batch: FileBatch | null): Failure | undefined {
    if (batch !== null) {
      this.#recentLines = this.#recentLines.slice(-this.#lag).concat(batch.lines);
      this.#rowsRead += batch.rows.length;
    }
    for (const [i, evaluation] of this.#evaluations.entries()) {
      try {
        if (batch === null) evaluation.finish();
        else evaluation.push(batch.rows, batch.labels, batch.weights);
      } catch (error) {
        return { place: this.places[i], message: this.#describe(error as Error) };
      }
    }
    return undefined;
  }

  outcomes(): Outcome[] {
    return this.#evaluations.map((evaluation, i) => {
      const recording = this.#recordings.at(i);
      recording?.finish();
      const details = recording && { sheet: evaluation.sheet, recording };
      return { place: this.places[i], result: evaluation.result(), details };
    });
  }

  #describe(error: Error): string {
    if (!(error instanceof RowError)) return error.message;
    return locate(error.reason, this.terms.file, this.#recentLines.at(error.row - this.#rowsRead), error.field);
  }
}
