import { EventClassifier, type EventClassifierOptions } from "../../src/events/index.js";
import { type Replayable, START_REPLAY } from "../../src/events/replay-port.js";
import type { Log } from "./logs.js";
import { cpuSecondsOf, type Run } from "./measures.js";

export const BATCH_EVENTS = 1_000;

/** It is told what the peer is told, and has its defaults otherwise. */
export function modelFor({ time, entities, positive }: Log, options: EventClassifierOptions = {}): EventClassifier {
  return new EventClassifier({ time, entities, positive, ...options } as EventClassifierOptions);
}

/** Through the replay port, as `skewstream evaluate --time` does: each label comes exactly when it is due. */
export function replayTo(model: EventClassifier, { events, labels, delay, positive, name }: Log): Run {
  if (delay >= 1000 * model.options.feedback.maxAgeSeconds) {
    throw new Error(`the events of ${name} would expire before their labels came`);
  }
  const scores = new Float64Array(events.length);
  const cpuSeconds = cpuSecondsOf(() => {
    const replay = (model as unknown as Replayable)[START_REPLAY]({ milliseconds: delay });
    for (let start = 0; start < events.length; start += BATCH_EVENTS) {
      const end = start + BATCH_EVENTS;
      replay.push(events.slice(start, end), labels.slice(start, end)).predictions.forEach((prediction, row) => {
        scores[start + row] = prediction.probabilities[positive] ?? 0;
      });
    }
  });
  return { scores, cpuSeconds };
}

export function runOurs(log: Log, seed: number): Run {
  const model = modelFor(log, { seed });
  const run = replayTo(model, log);
  model.dispose();
  return run;
}
