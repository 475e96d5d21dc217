import type { DriftGroup } from "../../evaluate/drift-log.js";
import { sum } from "../../math/arithmetic.js";
import { count } from "../terminal/results-table.js";
import { type Axis, place, SIDE, stripChart } from "./chart.js";
import { type Html, html, nameOf } from "./html.js";
import { rowAxis } from "./row-axis.js";
import type { Run } from "./run.js";

const LISTED_FIELDS = 3;
const UNFOLDED_LINES = 5;

export function driftPath({ recording }: Run, x: Axis): string {
  return recording.timeline.spans
    .map(({ drift }) => (drift === undefined ? "" : `M${place(x, drift)},0V${SIDE}`))
    .join("");
}

export function driftChart(runs: readonly Run[]): Html {
  if (runs.every(({ recording }) => recording.drifts === 0)) {
    return html`<figure><h3>Drift</h3><p>No learner reported a change.</p></figure>`;
  }
  const x = rowAxis(runs[0]);
  const strips = runs.map((run, i) => ({
    label: html`${run.result.learner} (${count(run.recording.drifts)})`,
    marks: html`<path class="marks s${i}" d="${driftPath(run, x)}"/>`,
  }));
  return stripChart("Drift", "Where each learner reported a change, and how often.", x, strips);
}

export function driftList({ recording: { driftLog } }: Run): Html {
  if (driftLog.length === 0) return html`<p>No drift was reported.</p>`;
  const [first, later] = [driftLog.slice(0, UNFOLDED_LINES), driftLog.slice(UNFOLDED_LINES)];
  const more = sum(later.map(({ drifts }) => drifts));
  return html`<ul>${first.map(driftLine)}</ul>
    ${more > 0 && html`<details><summary>${count(more)} more</summary><ul>${later.map(driftLine)}</ul></details>`}`;
}

function driftLine({ from, to, drifts, fields }: DriftGroup): Html {
  const names = fields.slice(0, LISTED_FIELDS).map((field, i) => html`${i > 0 && ", "}“${nameOf(field)}”`);
  const cause = fields.length === 0 ? "the loss rose" : html`${names}${fields.length > LISTED_FIELDS && ", …"} moved`;
  const where = from === to ? `near row ${count(from)}` : `in rows ${count(from)} to ${count(to)}`;
  return html`<li>${drifts === 1 ? "Drift" : `${count(drifts)} drifts`} ${where}: ${cause}</li>`;
}
