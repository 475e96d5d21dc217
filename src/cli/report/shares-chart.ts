import type { ScoredClass } from "../../evaluate/score-sheet.js";
import type { Tally } from "../../evaluate/tally.js";
import { type Axis, chart, place, roundAxis, SIDE, stripChart } from "./chart.js";
import { type Html, html, nameOf, theClass } from "./html.js";
import { rowAxis, rowsIn, spansOf, unscored } from "./row-axis.js";
import type { Run } from "./run.js";

const TITLE = "Class shares";
const MAX_STRIPS = 8;

const percent = (share: number): string => `${Number((100 * share).toPrecision(3))}%`;

const shareIn = (tally: Tally, classes: readonly ScoredClass[]): number =>
  rowsIn(tally, classes) / Math.max(1, tally.rows);

/** Colour stands for a learner, so classes are told apart by name, each on a strip. Of two classes one is enough. */
export function sharesChart(run: Run, focus: string | null): Html {
  const classes = run.sheet
    .present()
    .reverse()
    .sort((a, b) => Number(b.name === focus) - Number(a.name === focus));
  const [x, spans] = [rowAxis(run), spansOf(run)];
  const overall = (group: readonly ScoredClass[]): string => percent(shareIn(run.sheet.pooled, group));
  const peak = (group: readonly ScoredClass[]): number => Math.max(...spans.map(({ tally }) => shareIn(tally, group)));
  const area = (group: readonly ScoredClass[], y: Axis): Html => {
    const steps = spans.map(({ to, tally }) => `V${SIDE - place(y, shareIn(tally, group))}H${place(x, to)}`);
    return html`${unscored(run, x)}<path class="area" d="M${place(x, spans[0].from)},${SIDE}${steps}V${SIDE}z"/>`;
  };

  if (classes.length <= 2) {
    const group = classes.slice(0, 1);
    const y = roundAxis(0, peak(group), percent);
    return chart(
      TITLE,
      html`Of ${theClass(group[0].name)}, which has ${overall(group)} of the scored rows.`,
      x,
      "row",
      y,
      area(group, y),
    );
  }
  const named = classes.length > MAX_STRIPS ? MAX_STRIPS - 1 : classes.length;
  const groups = [...classes.slice(0, named).map((each) => [each]), classes.slice(named)];
  const strips = groups
    .filter((group) => group.length > 0)
    .map((group) => {
      const name = group.length === 1 ? nameOf(group[0].name) : `${group.length} other classes`;
      const y = { min: 0, max: peak(group), ticks: [] };
      return { label: html`${name}: ${overall(group)}, peak ${percent(y.max)}`, marks: area(group, y) };
    });
  return stripChart(TITLE, "Each class's share of the scored rows. A strip runs from zero to its own peak.", x, strips);
}
