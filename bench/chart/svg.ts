import { COLOURS, heading, MIDDLE, nameOf, OURS, picture, styleOf, text } from "./drawing.js";
import { placeLabels } from "./labels.js";
import type { Panel } from "./panels.js";

const WIDTH = 450;
const HEIGHT = 380;
const FRAME = { left: 68, right: WIDTH - 22, top: 72, bottom: HEIGHT - 58 };

export function drawChart(panels: readonly Panel[]): string {
  if (panels.length === 0) throw new Error("no table or text stream was finished by every tool, so there is no chart");
  const drawn = panels.flatMap((panel, i) => [`<g transform="translate(${i * WIDTH})">`, ...drawPanel(panel), "</g>"]);
  const title = "Average precision against rows a second, for Skewstream and other tools";
  return picture(title, WIDTH * panels.length, HEIGHT, drawn);
}

function drawPanel({ title, streams, points }: Panel): string[] {
  const { left, right, top, bottom } = FRAME;
  const speeds = points.map(({ rowsPerSecond }) => Math.log10(rowsPerSecond));
  const qualities = points.map(({ averagePrecision }) => averagePrecision);
  const spread = Math.max(...qualities) - Math.min(...qualities);
  const across = axisOver(speeds, 1, left, right);
  const up = axisOver(qualities, [0.01, 0.02, 0.05, 0.1].find((step) => spread <= 5 * step) ?? 0.2, bottom, top);
  const marks = points.map(({ tool }, i) => ({
    x: across.place(speeds[i]),
    y: up.place(qualities[i]),
    label: nameOf(tool),
  }));
  const labels = placeLabels(marks, { ...FRAME, top: top - 12, right: WIDTH - 4 });
  return [
    ...heading(title, streams.length > 5 ? `${streams.length} streams` : streams.join(", ")),
    ...across.ticks.flatMap((tick) => [
      `<path d="M${across.place(tick)} ${top}V${bottom}" stroke="${COLOURS.grid}"/>`,
      text(across.place(tick), bottom + 15, (10 ** tick).toLocaleString("en-US", { notation: "compact" }), MIDDLE),
    ]),
    ...up.ticks.flatMap((tick) => [
      `<path d="M${left} ${up.place(tick)}H${right}" stroke="${COLOURS.grid}"/>`,
      text(left - 8, up.place(tick), tick.toFixed(2), 'text-anchor="end"'),
    ]),
    text((left + right) / 2, bottom + 37, "rows a second, predict and learn (geometric mean)", MIDDLE),
    text(0, 0, "mean average precision", `${MIDDLE} transform="translate(20 ${(top + bottom) / 2}) rotate(-90)"`),
    ...marks.flatMap(({ x, y, label }, i) => {
      const ours = points[i].tool === OURS;
      return [
        `<circle cx="${x}" cy="${y}" r="${ours ? 7 : 5}" fill="${ours ? COLOURS.ours : COLOURS.muted}" stroke="#fff"/>`,
        text(labels[i].x, labels[i].y, label, `text-anchor="${labels[i].anchor}" ${styleOf(points[i].tool)}`),
      ];
    }),
  ];
}

/** The multiples of `step` that enclose the values, laid out between two pixels. */
function axisOver(values: readonly number[], step: number, from: number, to: number) {
  const first = Math.floor(Math.min(...values) / step);
  const steps = Math.max(1, Math.ceil(Math.max(...values) / step) - first);
  return {
    ticks: Array.from({ length: steps + 1 }, (_, i) => (first + i) * step),
    place: (value: number) => Math.round(from + ((to - from) * (value / step - first)) / steps),
  };
}
