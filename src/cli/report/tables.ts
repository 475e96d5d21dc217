import type { ScoredClass } from "../../evaluate/score-sheet.js";
import { count, FLAGGED_HEADING, tableCells } from "../terminal/results-table.js";
import { type Html, html, nameOf, shorten } from "./html.js";
import type { Run } from "./run.js";
import { swatch } from "./series.js";
import { type Table, widthOf } from "./table-layout.js";

const LOWER_IS_BETTER = ["log loss", "Brier"];
const MATRIX_CLASSES = 10;
/** With many learners the matrices shrink, to keep the page small. */
const MATRIX_CELLS = 1800;
/** Names that need more than this, side by side, are numbered above the columns. */
const HEADING_CHARACTERS = 40;
/** A longer name is left to wrap beside its line, and its number stands for it in a cell. */
const NAME_CHARACTERS = 16;
const SWATCH_WIDTH = 4;
const CORNER = "predicted →";
const LISTED_MISTAKES = 3;

export function resultsTable(runs: readonly Run[]): Table {
  const [headings, ...rows] = tableCells(runs.map(({ result }) => result));
  const numberIn = (cell: string) => Number(cell.replaceAll(",", ""));
  const best = headings.map((heading, column) => {
    const values = rows.map((cells) => numberIn(cells[column])).filter(Number.isFinite);
    // Flagging more is neither better nor worse.
    if (heading === FLAGGED_HEADING || new Set(values).size < 2) return undefined;
    return LOWER_IS_BETTER.includes(heading) ? Math.min(...values) : Math.max(...values);
  });
  const lines = rows.map(([learner, ...figures], i) => {
    const cells = figures.map((figure, k) => {
      const shown = numberIn(figure) === best[k + 1] ? html`<b>${figure}</b>` : figure;
      return html`<td data-heading="${headings[k + 1]}">${shown}</td>`;
    });
    return html`<tr><th scope="row">${swatch(i)}${learner}</th>${cells}</tr>`;
  });
  const content = html`<div class="room"><table class="results">
    <tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr>${lines}</table></div>`;
  const columns = headings.map((heading, column) => [...heading.split(" "), ...rows.map((cells) => cells[column])]);
  return { content, width: SWATCH_WIDTH + widthOf(columns) };
}

export function speedTable(runs: readonly Run[]): Html {
  const speeds = runs.map(({ result }) => result.rows / result.seconds);
  const lines = runs.map(({ result }, i) => {
    const width = ((100 * speeds[i]) / Math.max(...speeds)).toFixed(2);
    return html`<tr><th scope="row">${result.learner}</th>
      <td class="bar"><svg class="s${i}" aria-hidden="true"><rect width="${width}%" height="100%"/></svg></td>
      <td>${count(speeds[i])} rows/s</td><td>${result.seconds.toFixed(2)} s</td></tr>`;
  });
  return html`<table class="speed">${lines}</table>`;
}

/** The commonest classes and the one in focus have a line each. The rest share one. */
export function confusionMatrix({ sheet, recording }: Run, focus: string | null, learners: number): Table {
  const present = sheet.present().reverse();
  const limit = Math.max(2, Math.min(MATRIX_CLASSES, Math.floor(Math.sqrt(MATRIX_CELLS / learners)) - 1));
  const others = present.filter(({ name }) => name !== focus);
  const rest = new Set(present.length > limit + 1 ? others.slice(limit - (present.length - others.length)) : []);
  const named = present.filter((each) => !rest.has(each));
  const places = new Map<number | null, number>(named.map(({ index }, i) => [index, i]));
  const [other, none] = [named.length, named.length + 1];
  places.set(null, none);

  const counts = Array.from({ length: other + 1 }, () => new Array<number>(none + 1).fill(0));
  for (const { index } of present) {
    for (const [predicted, rows] of recording.confusion[index]) {
      counts[places.get(index) ?? other][places.get(predicted) ?? other] += rows;
    }
  }
  const numbered = named.some(({ name }) => name.length * named.length > HEADING_CHARACTERS);
  const names = [...named.map(({ name }) => shorten(name)), "other", "none"];
  const headings = names.map((name, i) => (numbered && i < other ? `#${i + 1}` : name));
  const cellHeadings = names.map((name, i) => `as ${name.length > NAME_CHARACTERS ? headings[i] : name}`);
  const isShown = (_: unknown, column: number) => column < other || counts.some((cells) => cells[column] > 0);
  const lines = counts.slice(0, rest.size > 0 ? undefined : other).map((cells, i) => {
    const total = cells.reduce((sum, rows) => sum + rows, 0);
    const shaded = cells.map((rows, column) => {
      if (rows === 0) return html`<td>0</td>`;
      const kind = column !== i ? "miss" : i === other ? "mixed" : "hit";
      return html`<td class="${kind} h${Math.round(4 * Math.sqrt(rows / total))}" data-heading="${cellHeadings[column]}">${count(rows)}</td>`;
    });
    const name = i === other ? `${rest.size} other classes` : names[i];
    const number = numbered && i < other && `#${i + 1} `;
    return html`<tr><th scope="row">${number}<bdi>${name}</bdi></th>${shaded.filter(isShown)}</tr>`;
  });
  const top = headings.filter(isShown).map((heading) => html`<th scope="col"><bdi>${heading}</bdi></th>`);
  const content = html`<div class="room"><table class="matrix"><tr><td>${CORNER}<br>actual ↓</td>${top}</tr>${lines}</table></div>
    ${rest.size > 0 && commonestMistakes(present, recording.confusion)}`;
  const side = [CORNER, ...names.map((name, i) => `${numbered ? headings[i] : ""} ${name}`.slice(0, NAME_CHARACTERS))];
  const columns = headings.map((heading, column) => [heading, ...counts.map((cells) => count(cells[column]))]);
  return { content, width: widthOf([side, ...columns.filter(isShown)]) };
}

/** Over all classes, since the matrix hides what happens among the rest. */
function commonestMistakes(present: readonly ScoredClass[], confusion: Run["recording"]["confusion"]): Html | false {
  const names = new Map<number | null, string>(present.map(({ index, name }) => [index, name]));
  const mistakes = present
    .flatMap(({ index, name }) =>
      [...confusion[index]].flatMap(([predicted, rows]) => {
        const taken = names.get(predicted);
        return predicted === index || taken === undefined ? [] : [{ name, taken, rows }];
      }),
    )
    .sort((a, b) => b.rows - a.rows)
    .slice(0, LISTED_MISTAKES)
    .map(({ name, taken, rows }, i) => html`${i > 0 && "; "}${nameOf(name)} as ${nameOf(taken)} (${count(rows)})`);
  return mistakes.length > 0 && html`<p>Commonest mistakes: ${mistakes}.</p>`;
}
