import { calibrationCurve, type Point, precisionRecallCurve } from "../../evaluate/curves.js";
import { MIN_RANKED_ROWS } from "../../evaluate/score-sheet.js";
import { axis, chart, line, SIDE } from "./chart.js";
import { type Html, html, theClass } from "./html.js";
import type { Run } from "./run.js";
import { layers, legend } from "./series.js";

const UNIT = axis(0, 1);

export function probabilityCharts(runs: readonly Run[], focus: string | null): Html[] {
  if (runs[0].sheet.present().length < 2) return [html`<p>The curves are undefined for rows of one class.</p>`];
  if (runs[0].sheet.ranked(focus).length === 0) return [html`<p>Too few rows were scored to draw curves.</p>`];
  const subject = focus === null ? html`the classes with ${MIN_RANKED_ROWS} or more rows` : theClass(focus);
  const path = (points: Point[]) => html`<path d="${line(points, UNIT, UNIT)}"/>`;
  const dots = (points: Point[]) =>
    html`<path class="dots" d="${points.map((point) => line([point, point], UNIT, UNIT))}"/>`;
  const precisions = runs.map(({ sheet }) => path(precisionRecallCurve(sheet, focus)));
  const calibrations = runs
    .map(({ sheet }) => calibrationCurve(sheet, focus))
    .map((points) => html`${path(points)}${dots(points)}`);
  return [
    chart(
      "Precision by recall",
      html`${focus === null ? "The mean over" : "Of"} ${subject}, as the threshold falls.`,
      UNIT,
      "recall",
      UNIT,
      layers(precisions),
      legend(runs),
    ),
    chart(
      "Calibration",
      html`How often a probability given to ${subject} came true. The diagonal is ideal.`,
      UNIT,
      "predicted probability",
      UNIT,
      html`<path class="ideal" d="M0,${SIDE} ${SIDE},0"/>${layers(calibrations)}`,
      legend(runs),
    ),
  ];
}
