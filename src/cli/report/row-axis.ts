import type { ScoredClass } from "../../evaluate/score-sheet.js";
import type { Tally } from "../../evaluate/tally.js";
import { sum } from "../../math/arithmetic.js";
import { type Axis, axis, place, SIDE } from "./chart.js";
import { type Html, html } from "./html.js";
import type { Run } from "./run.js";

export function rowAxis({ result }: Run): Axis {
  const short = (rows: number) => (rows >= 1e6 ? `${rows / 1e6}M` : rows >= 1e3 ? `${rows / 1e3}k` : String(rows));
  const { ticks, ...range } = axis(0, result.rows, short);
  return { ...range, ticks: ticks.filter(([value]) => Number.isInteger(value)) };
}

/** The spans from the first scored row on, each with the rows that it covers. */
export function spansOf({
  recording: { timeline, start = 0 },
  result,
}: Run): { from: number; to: number; tally: Tally }[] {
  return timeline.spans
    .map(({ tally }, i) => ({
      from: Math.max(start, i * timeline.spanRows),
      to: Math.min(result.rows, (i + 1) * timeline.spanRows),
      tally,
    }))
    .filter(({ from, to }) => from < to);
}

export const rowsIn = (tally: Tally, classes: readonly ScoredClass[]): number =>
  sum(classes.map(({ index }) => tally.rowsOf(index)));

export const unscored = (run: Run, x: Axis): Html =>
  html`<rect class="unscored" width="${place(x, run.recording.start ?? 0)}" height="${SIDE}"/>`;
