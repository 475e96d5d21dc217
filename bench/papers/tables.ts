import type { Metrics } from "../../src/evaluate/index.js";
import { sum } from "../../src/math/arithmetic.js";
import type { Experiment, Runs } from "./experiment.js";

const mean = (values: readonly number[]): number => sum(values) / values.length;

/** The mean, and the sample's standard deviation if there are several seeds. */
function withSpread(values: readonly number[]): string {
  const centre = mean(values);
  const deviation = Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
  return centre.toFixed(3) + (values.length > 1 ? ` ± ${deviation.toFixed(3)}` : "");
}

/** 1 for the highest. Equals share the mean of their places. */
function ranksOf(scores: readonly number[]): number[] {
  return scores.map((own) => 0.5 + sum(scores.map((other) => (other > own ? 1 : other === own ? 0.5 : 0))));
}

function transpose<Cell>(table: readonly Cell[][]): Cell[][] {
  return table[0].map((_, column) => table.map((row) => row[column]));
}

/** One metric as Markdown, with each stream's best in bold. An undefined metric is NaN, so that it shows. */
export function metricTable({ streams, contenders, tableRows }: Experiment, runs: Runs, metric: keyof Metrics): string {
  const scores = runs.map((stream) => stream.map((seeds) => seeds.map((run) => run[metric] ?? Number.NaN)));
  const means = scores.map((stream) => stream.map(mean));
  const ranks = means.map(ranksOf);
  const cellsOf = (stream: number): string[] =>
    scores[stream]
      .map(withSpread)
      .map((cell, index) => (means[stream][index] === Math.max(...means[stream]) ? `**${cell}**` : cell));
  const byStream = [
    [metric, ...Object.keys(contenders)],
    ...streams.map(({ name }, stream) => [name, ...cellsOf(stream)]),
    ["mean", ...transpose(means).map((own) => mean(own).toFixed(3))],
    ["mean rank", ...transpose(ranks).map((own) => mean(own).toFixed(2))],
  ];
  const [header, ...body] = tableRows === "streams" ? byStream : transpose(byStream);
  const rule = header.map((_, column) => (column === 0 ? "---" : "---:"));
  return [header, rule, ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
