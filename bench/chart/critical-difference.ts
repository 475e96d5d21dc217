import { ALPHA, cliquesOf } from "../peers/friedman.js";
import type { Ranking } from "../peers/standings.js";
import { COLOURS, heading, MIDDLE, nameOf, OURS, picture, styleOf, text } from "./drawing.js";

const WIDTH = 450;
const AXIS = { left: 30, right: WIDTH - 170, y: 90 };
const BAR_GAP = 8;
const LINE_GAP = 18;

/** A column of diagrams for each metric. */
export function drawRanks(rankings: readonly Ranking[]): string {
  if (rankings.length === 0) throw new Error("too few streams were finished by the same tools, so there are no ranks");
  const metrics = [...new Set(rankings.map(({ metric }) => metric))];
  const columns = metrics.map((name) => rankings.filter(({ metric }) => metric === name));
  const tops = [0];
  for (let row = 0; columns.some((column) => row < column.length); row++) {
    const diagrams = columns.flatMap((column) => column.at(row) ?? []);
    tops.push(tops[row] + Math.max(...diagrams.map((each) => firstLineOf(each) + LINE_GAP * each.tools.length)));
  }
  const diagrams = columns.flatMap((column, x) =>
    column.flatMap((each, y) => [`<g transform="translate(${x * WIDTH} ${tops[y]})">`, ...drawDiagram(each), "</g>"]),
  );
  const bottom = Math.max(...tops);
  const key = `Mean ranks, where 1 is best. A bar joins tools that Nemenyi's test does not tell apart at the ${100 * ALPHA}% level.`;
  const title = "Critical-difference diagrams of Skewstream and other tools";
  return picture(title, WIDTH * columns.length, bottom + 34, [
    ...diagrams,
    text(20, bottom + 12, key, 'font-size="11"'),
  ]);
}

const firstLineOf = (ranking: Ranking): number => AXIS.y + BAR_GAP * cliquesOf(ranking).length + 22;

function drawDiagram(ranking: Ranking): string[] {
  const { metric, tools, streams, meanRanks, p, criticalDifference } = ranking;
  const { left, right, y } = AXIS;
  const place = (rank: number) => Math.round(left + ((right - left) * (rank - 1)) / (tools.length - 1));
  // The worst tool's line is the highest, so that no two lines cross.
  const order = [...tools.keys()].sort((a, b) => meanRanks[b] - meanRanks[a]);
  const chance = p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
  return [
    ...heading(
      `${metric}, on ${streams.length} streams`,
      `Friedman's ${chance}; critical difference ${criticalDifference.toFixed(2)}`,
    ),
    `<path d="M${left} ${y}H${right}${tools.map((_, i) => `M${place(i + 1)} ${y}v-5`).join("")}" stroke="${COLOURS.ink}"/>`,
    ...tools.map((_, i) => text(place(i + 1), y - 16, String(i + 1), MIDDLE)),
    ...order.flatMap((i, line) => {
      const level = firstLineOf(ranking) + LINE_GAP * line;
      const colour = tools[i] === OURS ? COLOURS.ours : COLOURS.muted;
      return [
        `<path d="M${place(meanRanks[i])} ${y}V${level}H${right + 8}" fill="none" stroke="${colour}"/>`,
        text(right + 14, level, `${meanRanks[i].toFixed(2)} ${nameOf(tools[i])}`, styleOf(tools[i])),
      ];
    }),
    ...cliquesOf(ranking).map(
      ([first, last], i) =>
        `<path d="M${place(first) - 3} ${y + 3 + BAR_GAP * (i + 1)}H${place(last) + 3}" stroke="${COLOURS.ink}" stroke-width="4"/>`,
    ),
  ];
}
