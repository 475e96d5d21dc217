import { type Point, spanMetrics } from "../../evaluate/curves.js";
import { mean, type ScoredClass } from "../../evaluate/score-sheet.js";
import { Tally } from "../../evaluate/tally.js";
import { count } from "../terminal/results-table.js";
import { chart, line, roundAxis } from "./chart.js";
import { driftPath } from "./drifts.js";
import { type Html, html, theClass } from "./html.js";
import { type Pool, poolSpans } from "./pooling.js";
import { rowAxis, rowsIn, spansOf, unscored } from "./row-axis.js";
import type { Run } from "./run.js";
import { layers, legend } from "./series.js";

type Metric = keyof ReturnType<typeof spanMetrics>;

const MEAN_CAPTION =
  "The mean over the classes that occur around then. A rare class is measured over a longer stretch.";

/** `focus` is the class that precision and recall describe, or `null` for means over the classes. */
export function metricCharts(runs: readonly Run[], focus: string | null): Html[] {
  const [first] = runs;
  const x = rowAxis(first);
  const drift = runs.length === 1 && html`<path class="drift" d="${driftPath(first, x)}"/>`;
  const draw = (title: string, about: Html | string, pointsIn: (run: Run) => Point[]): Html => {
    const lines = runs.map(pointsIn);
    const values = lines.flat().map(([, value]) => value);
    const y = roundAxis(Math.min(0.99, ...values.filter(Number.isFinite)), 1);
    const paths = layers(lines.map((points) => html`<path d="${line(points, x, y)}"/>`));
    return chart(title, about, x, "row", y, html`${unscored(first, x)}${drift}${paths}`, legend(runs));
  };

  const spans = spansOf(first).map((_, start) => ({ start, end: start + 1, rows: 0 }));
  const drawPooled = (metric: Metric, title: string, about: Html | string, name: string | null): Html => {
    const [pools, note] = pooledBy(first, name);
    return draw(title, html`${about} ${note}`, (run) => pointsOf(run, metric, name, pools));
  };
  const drawClasses = (metric: Metric, title: string): Html =>
    focus === null
      ? draw(title, MEAN_CAPTION, (run) => meanPointsOf(run, metric))
      : drawPooled(metric, title, html`Of ${theClass(focus)}.`, focus);
  return [
    draw("Accuracy", "The share of correct labels at each time.", (run) => pointsOf(run, "accuracy", null, spans)),
    drawPooled("kappa", "Kappa", "Agreement beyond chance. Guessing scores 0.", null),
    drawClasses("precision", "Precision"),
    drawClasses("recall", "Recall"),
  ];
}

/** Pools by the rows of the named class, or with `null` by those outside the commonest. All learners score the same rows. */
function pooledBy(run: Run, name: string | null): [pools: Pool[], note: Html | false] {
  const present = run.sheet.present();
  const rare = name === null ? present.slice(0, -1) : present.filter((each) => each.name === name);
  const pools = poolSpans(spansOf(run).map(({ tally }) => rowsIn(tally, rare)));
  const steps = pools.filter(({ start, end, rows }) => end - start > 1 && rows > 0).map(({ rows }) => rows);
  if (steps.length === 0) return [pools, false];
  const range = [...new Set([Math.min(...steps), Math.max(...steps)])].map(count).join(" to ");
  const whose = rare.length === 1 ? html`of ${theClass(rare[0].name)}` : "outside the commonest class";
  return [
    pools,
    html`Sparse stretches are pooled into level steps, each with ${range} ${range === "1" ? "row" : "rows"} ${whose}.`,
  ];
}

/** A pool of several spans is a level step from its first to its last. */
function pointsOf(run: Run, metric: Metric, name: string | null, pools: readonly Pool[]): Point[] {
  const index = comparedClasses(run).find((each) => each.name === name)?.index;
  const spans = spansOf(run);
  return pools.flatMap(({ start, end }) => {
    const pooled = spans.slice(start, end);
    const value = spanMetrics(sumOf(pooled), index)[metric];
    const ends = pooled.filter((_, i) => i === 0 || i === pooled.length - 1);
    return ends.map(({ from, to }): Point => [(from + to) / 2, value]);
  });
}

/** Each class is pooled by its own rows, so that the mean does not jump whenever a span lacks a rare one. */
function meanPointsOf(run: Run, metric: Metric): Point[] {
  const spans = spansOf(run);
  const values = spans.map((): number[] => []);
  for (const { index } of comparedClasses(run)) {
    for (const { start, end, rows } of poolSpans(spans.map(({ tally }) => tally.rowsOf(index)))) {
      if (rows === 0) continue;
      const value = spanMetrics(sumOf(spans.slice(start, end)), index)[metric];
      for (const ofSpan of values.slice(start, end)) ofSpan.push(value);
    }
  }
  return spans.map(({ from, to }, at): Point => [(from + to) / 2, mean(values[at]) ?? Number.NaN]);
}

/** A lone class has no precision or recall worth a line. */
function comparedClasses({ sheet }: Run): ScoredClass[] {
  const present = sheet.present();
  return present.length > 1 ? present : [];
}

function sumOf(spans: readonly { tally: Tally }[]): Tally {
  const sum = new Tally();
  for (const { tally } of spans) sum.absorb(tally);
  return sum;
}
