import type { Settings } from "./grids.js";

/** Of one run. */
export interface Figures {
  readonly kappa: number | null;
  readonly thresholdKappa: number | null;
  readonly averagePrecision: number | null;
  readonly rowsPerSecond: number;
  /** The share of the stream's rows: below 1 where the run was capped. */
  readonly reached: number;
}

/** Of a tool on a stream that it can read. */
export interface Outcome {
  readonly stream: string;
  readonly tool: string;
  readonly ours: boolean;
  /** One for each seed. None if only cached runs were wanted, and there is none. */
  readonly runs: readonly Figures[];
  /** What a search chose. */
  readonly settings?: Settings;
}

/** An undefined figure is NaN. */
export type Metric = (run: Figures) => number;

/** A peer gets the better of its own labels and those of our online threshold. */
export const kappa: Metric = (run) => Math.max(run.kappa ?? Number.NaN, run.thresholdKappa ?? Number.NaN);
export const averagePrecision: Metric = (run) => run.averagePrecision ?? Number.NaN;

export const METRICS: Readonly<Record<string, Metric>> = { Kappa: kappa, "Average precision": averagePrecision };

export const finished = ({ runs }: Outcome): boolean => runs.length > 0 && runs.every(({ reached }) => reached === 1);

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export const meanOf = ({ runs }: Outcome, metric: Metric): number => mean(runs.map(metric));

/** The sample's standard deviation over seeds. */
export function spreadOf({ runs }: Outcome, metric: Metric): number {
  const values = runs.map(metric);
  const centre = mean(values);
  return Math.sqrt(values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / (values.length - 1));
}
