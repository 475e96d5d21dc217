import type { EventClassifier } from "../../src/events/index.js";
import type { Log } from "./logs.js";
import { cpuSecondsOf, type Run } from "./measures.js";
import { BATCH_EVENTS, modelFor } from "./ours.js";

/** Its times are shares of the log's own delay. */
interface LabelPattern {
  readonly name: string;
  readonly labelAfter: number;
  /** When an event takes the default label. With it, only the rare labels are sent. */
  readonly expireAfter?: number;
}

export const LABEL_PATTERNS: readonly LabelPattern[] = [
  { name: "one delay for all", labelAfter: 1 },
  { name: "rare early, the rest on expiry", labelAfter: 0.25, expireAfter: 1 },
  { name: "rare as corrections", labelAfter: 1, expireAfter: 0.5 },
];

interface Step {
  /** The rows whose labels come first. */
  readonly labelled: number[];
  /** The rows that are then scored. */
  readonly start: number;
  readonly end: number;
}

/** A batch ends where a label falls due, unless it is shorter than `leastEvents`. So no label is ever early. */
export function* stepsOf(log: Log, { labelAfter, expireAfter }: LabelPattern, leastEvents = 1): Generator<Step> {
  const { times, labels, positive, delay } = log;
  const sent = [...labels.keys()].filter((row) => expireAfter === undefined || labels[row] === positive);
  let next = 0;
  const isDueBefore = (row: number) => sent[next] < row && times[sent[next]] + labelAfter * delay <= times[row];
  for (let start = 0, end = 0; start < times.length; start = end) {
    const labelled: number[] = [];
    while (isDueBefore(start)) labelled.push(sent[next++]);
    const last = Math.min(times.length, start + BATCH_EVENTS);
    end = Math.min(last, start + leastEvents);
    while (end < last && !isDueBefore(end)) end++;
    yield { labelled, start, end };
  }
}

/** Through the public `scoreMany` and `labelMany`. A row's id is its number plus `firstId`. */
export function playSteps(model: EventClassifier, log: Log, steps: Iterable<Step>, firstId = 0): Run {
  const { events, labels, positive } = log;
  const scores = new Float64Array(events.length);
  const cpuSeconds = cpuSecondsOf(() => {
    for (const { labelled, start, end } of steps) {
      if (labelled.length > 0) {
        model.labelMany(
          labelled.map((row) => firstId + row),
          labelled.map((row) => labels[row]),
        );
      }
      const batch = events.slice(start, end);
      model.scoreMany(batch, { ids: batch.map((_, row) => firstId + start + row) }).forEach((prediction, row) => {
        scores[start + row] = prediction.probabilities[positive] ?? 0;
      });
    }
  });
  return { scores, cpuSeconds };
}

export function runPattern(log: Log, pattern: LabelPattern, seed: number): Run & { readonly corrected: number } {
  const { expireAfter } = pattern;
  const defaultLabel = log.labels.find((label) => label !== log.positive);
  const feedback = expireAfter === undefined ? {} : { defaultLabel, maxAgeSeconds: (expireAfter * log.delay) / 1000 };
  const model = modelFor(log, { seed, feedback });
  const run = playSteps(model, log, stepsOf(log, pattern));
  const { corrected } = model.status();
  model.dispose();
  return { ...run, corrected };
}
