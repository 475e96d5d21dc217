import { type EvaluationResult, Scorer } from "../src/evaluate/index.js";
import type { Classifier } from "../src/index.js";
import type { Schedule } from "./label-schedule.js";
import type { StreamRows } from "./suite.js";

export type Replay = Pick<EvaluationResult, "metrics" | "rows" | "seconds">;

/** Predicts and observes as `evaluate` does, but learns by the schedule, which `evaluate`'s one delay cannot express. */
export function replay(model: Classifier, { rows, labels }: StreamRows, schedule: Schedule, observe = true): Replay {
  const { observeEvery, positive } = model.options;
  const immediate = schedule.regime === "immediate";
  const step = immediate ? 1 : observeEvery;
  const scorer = new Scorer({ positive });
  let milliseconds = 0;

  function predictChunk(index: number): void {
    const end = Math.min(rows.length, (index + 1) * schedule.chunk);
    for (let from = index * schedule.chunk; from < end; from += step) {
      const slice = rows.slice(from, Math.min(end, from + step));
      const began = performance.now();
      const predictions = model.predictMany(slice);
      if (observe) model.observe(slice);
      if (immediate) model.learnMany(slice, [labels[from]]);
      milliseconds += performance.now() - began;
      if (index < schedule.firstScored) continue;
      for (const [i, { label, probabilities }] of predictions.entries()) {
        scorer.add(labels[from + i], label, probabilities);
      }
    }
    scorer.endChunk();
  }

  for (const [index, arrived] of schedule.arrivals.entries()) {
    if (index > 0) predictChunk(index);
    if (arrived.length === 0 || (immediate && index > 0)) continue;
    const arrivedRows = arrived.map((row) => rows[row]);
    const arrivedLabels = arrived.map((row) => labels[row]);
    const began = performance.now();
    model.learnMany(arrivedRows, arrivedLabels);
    milliseconds += performance.now() - began;
  }
  return { metrics: scorer.result().metrics, rows: rows.length, seconds: milliseconds / 1000 };
}
