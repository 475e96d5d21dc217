import type { EvaluationResult } from "../../evaluate/evaluation.js";
import type { Recording } from "../../evaluate/recording.js";
import type { ScoreSheet } from "../../evaluate/score-sheet.js";
import type { Classifier } from "../../index.js";
import type { Delay } from "../flags/event-flags.js";

/** One learner's finished evaluation. */
export interface Run {
  readonly result: EvaluationResult;
  readonly options: Classifier["options"];
  readonly sheet: ScoreSheet;
  readonly recording: Recording;
}

export interface Setting {
  readonly file: string;
  readonly labelColumn: string | undefined;
  readonly ignored: readonly string[];
  /** The column of times, if the file was replayed as a log of events. */
  readonly time: string | undefined;
  readonly entities: readonly string[];
  readonly chunkSize: number;
  readonly delay: Delay;
  readonly seed: number;
  /** The class that the user named, if any. */
  readonly positive: string | undefined;
  /** Whether the file is sorted by its label. */
  readonly isSorted: boolean;
}
