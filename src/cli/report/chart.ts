import type { Point } from "../../evaluate/curves.js";
import { type Html, html } from "./html.js";

/** Marks are drawn in whole numbers on a square of this side, which is stretched to fit. Text is not stretched. */
export const SIDE = 1000;

export interface Axis {
  readonly min: number;
  readonly max: number;
  readonly ticks: readonly (readonly [value: number, label: string])[];
}

/** Ticks at round values within the range. */
export function axis(min: number, max: number, format: (value: number) => string = String): Axis {
  const step = roundStep(max - min);
  const first = Math.ceil(min / step - 1e-9);
  const length = Math.floor(max / step + 1e-9) - first + 1;
  const values = Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(12)));
  return { min, max, ticks: values.map((value) => [value, format(value)]) };
}

/** The range, widened to round values. */
export function roundAxis(min: number, max: number, format?: (value: number) => string): Axis {
  const step = roundStep(max - min);
  return axis(Math.floor(min / step + 1e-9) * step, Math.ceil(max / step - 1e-9) * step, format);
}

function roundStep(range: number): number {
  const power = 10 ** Math.floor(Math.log10(range / 6));
  return power * ([1, 2, 5].find((factor) => range / (factor * power) <= 6) ?? 10);
}

export const place = ({ min, max }: Axis, value: number): number => Math.round((SIDE * (value - min)) / (max - min));

/** A path through the points, broken where `y` is NaN. */
export function line(points: readonly Point[], x: Axis, y: Axis): string {
  const isGap = (i: number) => Number.isNaN(points[i]?.[1] ?? Number.NaN);
  return points
    .map(([px, py], i) => {
      if (isGap(i)) return "";
      const [left, top] = [place(x, px), SIDE - place(y, py)];
      if (!isGap(i - 1)) return ` ${left},${top}`;
      return isGap(i + 1) ? `M${left - 3},${top}h6` : `M${left},${top}`;
    })
    .join("");
}

const stretched = (marks: Html): Html =>
  html`<svg viewBox="0 0 ${SIDE} ${SIDE}" preserveAspectRatio="none">${marks}</svg>`;

function xTicks(x: Axis): Html[] {
  return x.ticks.map(
    ([value, label]) => html`<text class="x" x="${place(x, value) / 10}%" y="100%" dy="16">${label}</text>`,
  );
}

export function chart(
  title: string,
  note: Html | string,
  x: Axis,
  xName: string,
  y: Axis,
  marks: Html,
  legend: Html | false = false,
): Html {
  const yTicks = y.ticks.map(([value, label]) => {
    const top = `${(SIDE - place(y, value)) / 10}%`;
    return html`<line x2="100%" y1="${top}" y2="${top}"/><text class="y" x="-6" y="${top}" dy="4">${label}</text>`;
  });
  return html`<figure><figcaption><h3>${title}</h3><p>${note}</p></figcaption>${legend}<div class="plot">
    <svg role="img" aria-label="${title}">${yTicks}${xTicks(x)}
    <text class="x" x="50%" y="100%" dy="32">${xName}</text>${stretched(marks)}</svg></div></figure>`;
}

/** Thin charts above one axis of rows, each with its own label. */
export function stripChart(
  title: string,
  note: string,
  x: Axis,
  strips: readonly { label: Html; marks: Html }[],
): Html {
  const drawn = strips.map(
    ({ label, marks }) => html`<div class="strip">${label}<svg aria-hidden="true">${stretched(marks)}</svg></div>`,
  );
  return html`<figure><figcaption><h3>${title}</h3><p>${note}</p></figcaption><div class="strips">${drawn}
    <svg class="ruler" aria-hidden="true">${xTicks(x)}<text class="x" x="50%" dy="33">row</text></svg></div></figure>`;
}
