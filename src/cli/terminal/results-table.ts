import type { EvaluationResult, Metrics } from "../../evaluate/index.js";
import { quote } from "../../streams/file-error.js";

type Column = readonly [heading: string, metric: keyof Metrics];

const METRIC_COLUMNS: Column[] = [
  ["accuracy", "accuracy"],
  ["kappa", "kappa"],
  ["G-mean", "gMean"],
  ["precision", "precision"],
  ["recall", "recall"],
  ["F1", "f1"],
  ["ROC AUC", "rocAuc"],
  ["avg prec", "averagePrecision"],
  ["log loss", "logLoss"],
  ["Brier", "brier"],
];
export const FLAGGED_HEADING = "flagged";
/** Shown only where the rows had times. */
const DAILY_COLUMNS: Column[] = [
  ["daily prec", "dailyPrecision"],
  ["daily recall", "dailyRecall"],
];

/** Not `toLocaleString`, whose first call loads locale data for longer than a small file takes to read. */
export const count = (value: number) => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");

/** Why most metrics have no value, where every scored row is of one class. */
export function whyUndefined({ classes }: EvaluationResult): string | undefined {
  const names = Object.keys(classes);
  if (names.length !== 1) return undefined;
  return `every scored row is of the class ${quote(names[0])}, so the figures that compare classes are undefined`;
}

/** What was scored, and which class the metrics describe. */
export function summaryLine(result: EvaluationResult): string {
  const { rows, scored, unlabelled, classes, positive } = result;
  const counts = `${count(rows)} rows, ${count(scored)} scored${unlabelled ? `, ${count(unlabelled)} unlabelled` : ""}`;
  const why = whyUndefined(result);
  if (why !== undefined) return `${counts}; ${why}`;
  const positives = Object.entries(classes).find(([name]) => name === positive)?.[1] ?? 0;
  return positive === null
    ? `${counts}; means over ${Object.keys(classes).length} classes`
    : `${counts}; positive class ${JSON.stringify(positive)} (${count(positives)} scored)`;
}

/** What the daily metrics picked, where there are any. */
export function dailyLine(results: readonly EvaluationResult[], topK: number): string | undefined {
  if (results.every(({ metrics }) => metrics.dailyPrecision === null)) return undefined;
  return `daily figures are for the top ${count(topK)} rows of each UTC day`;
}

/** The headings, then a row a learner. */
export function tableCells(results: readonly EvaluationResult[]): string[][] {
  // These follow the speed, so that a script that counts columns finds the others in their places.
  const lastColumns: Column[] = [
    [FLAGGED_HEADING, "flaggedShare"],
    ...DAILY_COLUMNS.filter(([, metric]) => results.some(({ metrics }) => metrics[metric] !== null)),
  ];
  const headings = (columns: Column[]): string[] => columns.map(([heading]) => heading);
  const noValue = results.some(whyUndefined) ? "undefined" : "-";
  const figures = (columns: Column[], metrics: Metrics): string[] =>
    columns.map(([, metric]) => metrics[metric]?.toFixed(4) ?? noValue);
  return [
    ["learner", ...headings(METRIC_COLUMNS), "rows/s", ...headings(lastColumns)],
    ...results.map(({ learner, metrics, rows, seconds }) => [
      learner,
      ...figures(METRIC_COLUMNS, metrics),
      count(rows / seconds),
      ...figures(lastColumns, metrics),
    ]),
  ];
}

export function jsonLine(result: EvaluationResult, topK: number): string {
  const { learner, rows, seconds, metrics } = result;
  const shown: Partial<Metrics> = { ...metrics };
  for (const [, metric] of DAILY_COLUMNS) if (shown[metric] === null) delete shown[metric];
  return JSON.stringify({
    learner,
    rows,
    seconds,
    topK: metrics.dailyPrecision === null ? undefined : topK,
    metrics: shown,
    note: whyUndefined(result),
  });
}

export function tableLines(results: readonly EvaluationResult[]): string[] {
  const table = tableCells(results);
  const widths = table[0].map((_, column) => Math.max(...table.map((cells) => cells[column].length)));
  return table.map((cells) =>
    cells.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]))).join("  "),
  );
}
