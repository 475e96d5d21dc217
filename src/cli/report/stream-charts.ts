import { type Point, spanMetrics } from "../../evaluate/curves.js";
import type { ScoredClass } from "../../evaluate/score-sheet.js";
import type { Tally } from "../../evaluate/tally.js";
import { count } from "../terminal/results-table.js";
import { type Axis, axis, chart, line, place, roundAxis, SIDE, stretched, xTicks } from "./chart.js";
import { type Html, html, nameOf, theClass } from "./html.js";
import type { Run } from "./run.js";
import { COLOURS, layers } from "./series.js";

const LISTED_FIELDS = 3;

function rowAxis({ result }: Run): Axis {
  const short = (rows: number) => (rows >= 1e6 ? `${rows / 1e6}M` : rows >= 1e3 ? `${rows / 1e3}k` : String(rows));
  const { ticks, ...range } = axis(0, result.rows, short);
  return { ...range, ticks: ticks.filter(([value]) => Number.isInteger(value)) };
}

/** The spans that hold scored rows, each with the rows that it covers. */
function spansOf({ recording: { timeline, start = 0 }, result }: Run): { from: number; to: number; tally: Tally }[] {
  return timeline.spans.map(({ tally }, i) => ({
    from: Math.max(start, i * timeline.spanRows),
    to: Math.min(result.rows, (i + 1) * timeline.spanRows),
    tally,
  }));
}

const unscored = (run: Run, x: Axis): Html =>
  html`<rect class="unscored" width="${place(x, run.recording.start ?? 0)}" height="${SIDE}"/>`;

function driftPath({ recording }: Run, x: Axis): string {
  return recording.timeline.spans
    .map(({ drift }) => (drift === undefined ? "" : `M${place(x, drift)},0V${SIDE}`))
    .join("");
}

/** `focus` is the class that precision and recall describe, or `null` for means over the classes. */
export function metricCharts(runs: readonly Run[], focus: string | null): Html[] {
  const x = rowAxis(runs[0]);
  const series = runs.map((run) => {
    const present = run.sheet.present();
    const classes = present.filter(({ name }) => present.length > 1 && (focus === null || name === focus));
    const indices = classes.map(({ index }) => index);
    return spansOf(run).map(({ from, to, tally }) => ({ row: (from + to) / 2, ...spanMetrics(tally, indices) }));
  });
  const subject = focus === null ? "The mean over the classes that have rows there." : html`Of ${theClass(focus)}.`;
  const drift = runs.length === 1 && html`<path class="drift" d="${driftPath(runs[0], x)}"/>`;
  const metrics = [
    ["accuracy", "Accuracy", "The plotting accuracy: the share of correct labels at each time."],
    ["kappa", "Kappa", "Agreement beyond chance. Guessing scores 0."],
    ["precision", "Precision", subject],
    ["recall", "Recall", subject],
  ] as const;
  return metrics.map(([metric, title, note]) => {
    const lines = series.map((spans) => spans.map((span): Point => [span.row, span[metric]]));
    const values = lines.flat().map(([, value]) => value);
    const y = roundAxis(Math.min(0.99, ...values.filter(Number.isFinite)), 1);
    const paths = layers(lines.map((points) => html`<path d="${line(points, x, y)}"/>`));
    return chart(title, note, x, "row", y, html`${unscored(runs[0], x)}${drift}${paths}`);
  });
}

/** Stacked, with the class in focus at the bottom. Of two classes one is enough, and a small share gets the whole height. */
export function sharesChart(run: Run, focus: string | null): Html {
  const present = run.sheet.present();
  const byWeight = [...present].reverse().sort((a, b) => Number(b.name === focus) - Number(a.name === focus));
  const named = byWeight.slice(0, present.length === 2 ? 1 : COLOURS);
  const rest = present.length > 2 ? byWeight.slice(COLOURS) : [];
  const bands = named.map((each, i) => ({ style: `c${i}`, label: nameOf(each.name), classes: [each] }));
  if (rest.length > 0) bands.push({ style: "rest", label: html`${rest.length} more`, classes: rest });

  const shareIn = (tally: Tally, classes: readonly ScoredClass[]) =>
    classes.reduce((sum, { index }) => sum + tally.rowsOf(index), 0) / Math.max(1, tally.rows);
  const spans = spansOf(run).filter(({ from, to }) => from < to);
  const tops = bands.map((_, i) => {
    const below = bands.slice(0, i + 1).flatMap(({ classes }) => classes);
    return spans.map(({ tally }) => shareIn(tally, below));
  });
  const x = rowAxis(run);
  const y = roundAxis(0, Math.max(...tops.flat()), percent);
  const areas = tops.map((shares, i) => {
    const steps = spans.map(({ to }, k) => `V${SIDE - place(y, shares[k])}H${place(x, to)}`).join("");
    return html`<path class="area ${bands[i].style}" d="M${place(x, spans[0].from)},${SIDE}${steps}V${SIDE}z"/>`;
  });
  const key = bands.map(
    ({ style, label, classes }) =>
      html`<span class="key ${style}">${label} (${percent(shareIn(run.sheet.pooled, classes))})</span> `,
  );
  return chart("Class shares", html`${key}`, x, "row", y, html`${unscored(run, x)}${areas.reverse()}`);
}

const percent = (share: number): string => `${Number((100 * share).toPrecision(3))}%`;

export function driftChart(runs: readonly Run[]): Html {
  if (runs.every(({ recording }) => recording.drifts === 0)) {
    return html`<figure><h3>Drift</h3><p>No learner reported a change.</p></figure>`;
  }
  const x = rowAxis(runs[0]);
  const strips = runs.map(
    (run, i) =>
      html`<div class="strip s${i}"><span>${run.result.learner} (${count(run.recording.drifts)})</span>
      <svg aria-hidden="true">${stretched(html`<path d="${driftPath(run, x)}"/>`)}</svg></div>`,
  );
  return html`<figure><figcaption><h3>Drift</h3><p>Where each learner reported a change, and how often.</p></figcaption>
    <div class="strips">${strips}<svg class="ruler" aria-hidden="true">${xTicks(x)}</svg></div></figure>`;
}

export function driftList({ recording: { drifts, firstDrifts } }: Run): Html {
  if (drifts === 0) return html`<p>No drift was reported.</p>`;
  const items = firstDrifts.map(({ position, event: { fields } }) => {
    const names = fields.slice(0, LISTED_FIELDS).map((field, i) => html`${i > 0 && ", "}${nameOf(field)}`);
    const cause = fields.length === 0 ? "the loss rose" : html`${names}${fields.length > LISTED_FIELDS && ", …"} moved`;
    return html`<li>Drift near row ${count(position)}: ${cause}</li>`;
  });
  const more = drifts - items.length;
  return html`<ul>${items}${more > 0 && html`<li>and ${count(more)} more</li>`}</ul>`;
}
