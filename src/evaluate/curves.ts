import type { ScoreBin } from "./ranking.js";
import { mean, type ScoreSheet } from "./score-sheet.js";
import type { Tally } from "./tally.js";

export type Point = readonly [x: number, y: number];

const RECALL_STEPS = 100;
const CALIBRATION_BINS = 10;

/** Precision by recall, for the named class. With `null`, the mean over the classes that the areas describe. */
export function precisionRecallCurve(sheet: ScoreSheet, name: string | null, steps = RECALL_STEPS): Point[] {
  const { pooled } = sheet;
  const curves = sheet
    .ranked(name)
    .map(({ index, ranking }) => ranking.precisions(pooled.rowsOf(index), pooled.rows - pooled.rowsOf(index), steps));
  return (curves.at(0) ?? []).map((_, i) => [(i + 1) / steps, mean(curves.map((curve) => curve[i])) as number]);
}

/** For each bin of probability that has rows: its mean, and the share that was of the class. `null` pools classes. */
export function calibrationCurve(sheet: ScoreSheet, name: string | null, binCount = CALIBRATION_BINS): Point[] {
  const { pooled } = sheet;
  const bins = Array.from({ length: binCount }, (): ScoreBin => ({ rows: 0, positives: 0, scoreSum: 0 }));
  for (const { index, ranking } of sheet.ranked(name)) {
    ranking.addTo(bins, pooled.rowsOf(index), pooled.rows - pooled.rowsOf(index));
  }
  return bins
    .filter(({ rows }) => rows > 0)
    .map(({ rows, positives, scoreSum }) => [scoreSum / rows, positives / rows]);
}

/** Precision and recall are those of the class of this index, if one is given. NaN is undefined. */
export function spanMetrics(tally: Tally, index?: number) {
  // False alarms in a span without the class are still worth seeing.
  const occurs = index !== undefined && (tally.rowsOf(index) > 0 || tally.predictionsOf(index) > 0);
  return {
    accuracy: tally.accuracy(),
    kappa: tally.kappa(),
    precision: occurs ? tally.precision(index) : Number.NaN,
    recall: occurs ? tally.recall(index) : Number.NaN,
  };
}
