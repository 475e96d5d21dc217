import { type Point, spanMetrics } from "../../evaluate/curves.js";
import { Tally } from "../../evaluate/tally.js";
import { count } from "../terminal/results-table.js";
import { chart, line, roundAxis } from "./chart.js";
import { driftPath } from "./drifts.js";
import { type Html, html, theClass } from "./html.js";
import { type Pool, poolSpans } from "./pooling.js";
import { rowAxis, spansOf, unscored } from "./row-axis.js";
import type { Run } from "./run.js";
import { layers, legend } from "./series.js";

type Metric = keyof ReturnType<typeof spanMetrics>;

/** `focus` is the class that precision and recall describe, or `null` for means over the classes. */
export function metricCharts(runs: readonly Run[], focus: string | null): Html[] {
  const [first] = runs;
  const x = rowAxis(first);
  const drift = runs.length === 1 && html`<path class="drift" d="${driftPath(first, x)}"/>`;
  const draw = (
    metric: Metric,
    title: string,
    about: Html | string,
    pools: readonly Pool[],
    pooling: Html | false,
  ): Html => {
    const lines = runs.map((run) => pointsOf(run, metric, focus, pools));
    const values = lines.flat().map(([, value]) => value);
    const y = roundAxis(Math.min(0.99, ...values.filter(Number.isFinite)), 1);
    const paths = layers(lines.map((points) => html`<path d="${line(points, x, y)}"/>`));
    return chart(
      title,
      html`${about} ${pooling}`,
      x,
      "row",
      y,
      html`${unscored(first, x)}${drift}${paths}`,
      legend(runs),
    );
  };

  const spans = spansOf(first).map((_, start) => ({ start, end: start + 1, rows: 0 }));
  const subject = focus === null ? "The mean over the classes that have rows there." : html`Of ${theClass(focus)}.`;
  const byFocus = pooledBy(first, focus);
  return [
    draw("accuracy", "Accuracy", "The plotting accuracy: the share of correct labels at each time.", spans, false),
    draw("kappa", "Kappa", "Agreement beyond chance. Guessing scores 0.", ...pooledBy(first, null)),
    draw("precision", "Precision", subject, ...byFocus),
    draw("recall", "Recall", subject, ...byFocus),
  ];
}

/** Pools by the rows of the named class, or with `null` by those outside the commonest. All learners score the same rows. */
function pooledBy(run: Run, name: string | null): [pools: Pool[], note: Html | false] {
  const present = run.sheet.present();
  const rare = name === null ? present.slice(0, -1) : present.filter((each) => each.name === name);
  const pools = poolSpans(
    spansOf(run).map(({ tally }) => rare.reduce((sum, { index }) => sum + tally.rowsOf(index), 0)),
  );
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
function pointsOf(run: Run, metric: Metric, focus: string | null, pools: readonly Pool[]): Point[] {
  const present = run.sheet.present();
  const classes = present.filter(({ name }) => present.length > 1 && (focus === null || name === focus));
  const indices = classes.map(({ index }) => index);
  const spans = spansOf(run);
  return pools.flatMap(({ start, end }) => {
    const pooled = spans.slice(start, end);
    const sum = new Tally();
    for (const { tally } of pooled) sum.absorb(tally);
    const value = spanMetrics(sum, indices)[metric];
    const ends = pooled.filter((_, i) => i === 0 || i === pooled.length - 1);
    return ends.map(({ from, to }): Point => [(from + to) / 2, value]);
  });
}
