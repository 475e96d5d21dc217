import { type Metrics, Scorer } from "../../../src/evaluate/index.js";
import { Classifier, type DriftEvent, type Prediction, type Row } from "../../../src/index.js";
import { LEARNERS, type LearnerName } from "../learners.js";
import { type Conditions, Payments } from "./payments.js";

const CHUNK = 500;
/** One chunk has too few rare rows for a steady score. */
const WINDOW_CHUNKS = 4;
/** A chunk takes about a millisecond, so one interruption would swamp a mean. */
const TIMED_CHUNKS = 15;
/** A drift shows only in learners that had something to lose, so these come before any. */
const OPENING_CHUNKS = 12;

export interface Standing {
  metrics: Metrics;
  rowsPerSecond: number;
}

export interface RacePoint {
  /** Rows so far. */
  rows: number;
  /** In the order of `LEARNERS`. */
  standings: Standing[];
  /** Of `auto`, by member. */
  weights: Record<string, number>;
  detected: DriftEvent[];
}

/** Follows the protocol of `Evaluation`, but keeps only a window of scores, since the race has no end. */
class Runner {
  readonly model: Classifier;
  readonly detected: DriftEvent[] = [];
  #window: { labels: string[]; predictions: Prediction[] }[] = [];
  #milliseconds: number[] = [];

  constructor(learner: LearnerName) {
    const onDrift = (event: DriftEvent): void => {
      if (learner === "auto") this.detected.push(event);
    };
    this.model = new Classifier({
      learner,
      chunkSize: CHUNK,
      positive: "fraud",
      fields: { shop: "category" },
      onDrift,
    });
  }

  run(rows: Row[], labels: string[]): Standing {
    const { model } = this;
    const start = performance.now();
    const predictions: Prediction[] = [];
    for (let from = 0; from < rows.length; from += model.options.observeEvery) {
      const slice = rows.slice(from, from + model.options.observeEvery);
      predictions.push(...model.predictMany(slice));
      model.observe(slice);
    }
    model.learnMany(rows, labels);
    this.#milliseconds = [...this.#milliseconds, performance.now() - start].slice(-TIMED_CHUNKS);
    this.#window = [...this.#window, { labels, predictions }].slice(-WINDOW_CHUNKS);
    return this.#standing();
  }

  #standing(): Standing {
    const scorer = new Scorer({ positive: "fraud" });
    for (const { labels, predictions } of this.#window) {
      for (const [row, { label, probabilities }] of predictions.entries())
        scorer.add(labels[row], label, probabilities);
    }
    const median = this.#milliseconds.toSorted((a, b) => a - b)[this.#milliseconds.length >> 1];
    return { metrics: scorer.result().metrics, rowsPerSecond: (1000 * CHUNK) / median };
  }
}

let race: { payments: Payments; runners: Runner[] };

/** Starts anew, and runs the opening chunks at once. */
export function openRace(conditions: Conditions): RacePoint[] {
  for (const { model } of race?.runners ?? []) model.dispose();
  race = { payments: new Payments(), runners: LEARNERS.map((learner) => new Runner(learner)) };
  // The first chunk is only learned.
  const { rows, labels } = race.payments.take(CHUNK, conditions);
  for (const { model } of race.runners) model.learnMany(rows, labels);
  return Array.from({ length: OPENING_CHUNKS - 1 }, () => raceChunk(conditions));
}

export function raceChunk(conditions: Conditions): RacePoint {
  const { rows, labels } = race.payments.take(CHUNK, conditions);
  const standings = race.runners.map((runner) => runner.run(rows, labels));
  const [auto] = race.runners;
  const { learned, members } = auto.model.status();
  const weights = Object.fromEntries(members.map(({ name, weight }) => [name, weight]));
  return { rows: learned, standings, weights, detected: auto.detected.splice(0) };
}
