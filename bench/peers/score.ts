import { Scorer } from "../../src/evaluate/index.js";
import { AdaptiveThreshold } from "../../src/model/decision/adaptive-threshold.js";
import type { Input } from "./input.js";
import type { Figures } from "./outcome.js";
import type { Run } from "./run.js";

/** Scores a peer twice: by its own labels, and by those that our online threshold draws from its probabilities. */
export function scoreRun({ predictions, chunks, seconds }: Run, { labels, schedule }: Input): Figures {
  const { classes, indices } = labels;
  const { chunk, arrivals, firstScored } = schedule;
  const rows = Math.min(indices.length, chunks * chunk);
  const firstRow = firstScored * chunk;
  const placeOf = (row: number) => (row - firstRow) * (1 + classes.length);
  const scoresOf = (row: number) => predictions.subarray(placeOf(row) + 1, placeOf(row + 1));
  const own = new Scorer();
  const thresholded = new Scorer();
  const threshold = new AdaptiveThreshold();

  for (let index = firstScored; index < chunks; index++) {
    for (let row = index * chunk; row < Math.min(rows, (index + 1) * chunk); row++) {
      const scores = scoresOf(row);
      const named = Object.fromEntries(classes.map((name, k) => [name, scores[k]]));
      own.add(classes[indices[row]], classes[predictions[placeOf(row)]] ?? null, named);
      thresholded.add(classes[indices[row]], classes[threshold.choose(scores, 0, classes.length)], {});
    }
    // The threshold learns of a score only when its row's label arrives.
    const arrived = arrivals[index].filter((row) => row >= firstRow);
    const probabilities = new Float64Array(arrived.length * classes.length);
    for (const [i, row] of arrived.entries()) probabilities.set(scoresOf(row), i * classes.length);
    threshold.update({
      probabilities,
      labels: Int32Array.from(arrived, (row) => indices[row]),
      weights: new Float32Array(arrived.length).fill(1),
      count: arrived.length,
      classCount: classes.length,
    });
  }

  const { kappa, averagePrecision } = own.result().metrics;
  const thresholdKappa = thresholded.result().metrics.kappa;
  return { kappa, thresholdKappa, averagePrecision, rowsPerSecond: rows / seconds, reached: rows / indices.length };
}
