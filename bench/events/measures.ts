import { Scorer } from "../../src/evaluate/index.js";
import type { Log } from "./logs.js";

const UNSCORED_SHARE = 0.4;

/** One tool's pass over a log. */
export interface Run {
  /** Each row's probability of the positive class. */
  readonly scores: Float64Array;
  readonly cpuSeconds: number;
}

/** Over the last 60% of the rows. */
export function averagePrecision({ labels, positive }: Log, scores: Float64Array): number {
  const scorer = new Scorer({ positive: "rare" });
  for (let row = Math.floor(UNSCORED_SHARE * labels.length); row < labels.length; row++) {
    const probabilities = { rare: scores[row], common: 1 - scores[row] };
    scorer.add(labels[row] === positive ? "rare" : "common", "common", probabilities);
  }
  return scorer.result().metrics.averagePrecision ?? Number.NaN;
}

/** Of the whole process, so the compiler's and the collector's threads count. */
export function cpuSecondsOf(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

export function mean(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0) / values.length;
}
