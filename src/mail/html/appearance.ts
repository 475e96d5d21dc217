import type { Style } from "./styles.js";

/** What an element passes on to those inside it. Only `isRemoved` cannot be undone there. */
export interface Appearance {
  readonly isRemoved: boolean;
  readonly isInvisible: boolean;
  readonly fontPixels: number;
  readonly colour: string;
  readonly background: string;
}

const NORMAL_PIXELS = 16;
const LEGIBLE_PIXELS = 2;
const LEGIBLE_OPACITY = 0.05;
/** Of 255, in red, green or blue. */
const LEGIBLE_CONTRAST = 12;
const OFF_SCREEN_PIXELS = -999;
const PIXELS_BY_UNIT: Record<string, number | undefined> = { "": 1, px: 1, pt: 4 / 3, rem: NORMAL_PIXELS };

export const BLANK_PAGE: Appearance = {
  isRemoved: false,
  isInvisible: false,
  fontPixels: NORMAL_PIXELS,
  colour: "000000",
  background: "ffffff",
};

export function inherit(parent: Appearance, style: Style): Appearance {
  const { visibility, color, background } = style;
  const size = style["font-size"];
  const fontPixels = isOwn(size) ? pixels(size, parent.fontPixels) : parent.fontPixels;
  return {
    isRemoved: parent.isRemoved || removes(style),
    isInvisible: isOwn(visibility) ? visibility === "hidden" || visibility === "collapse" : parent.isInvisible,
    fontPixels: fontPixels >= 0 ? fontPixels : NORMAL_PIXELS,
    colour: isOwn(color) ? colourOf(color) : parent.colour,
    background: isOwn(background) && colourOf(background) !== "transparent" ? colourOf(background) : parent.background,
  };
}

/** @param knowsColours Whether nothing but the elements' own styles can have set a colour. */
export function showsText(appearance: Appearance, knowsColours: boolean): boolean {
  const { isRemoved, isInvisible, fontPixels, colour, background } = appearance;
  if (isRemoved || isInvisible || fontPixels < LEGIBLE_PIXELS || colour === "transparent") return false;
  return !knowsColours || standsOut(colour, background);
}

function standsOut(colour: string, background: string): boolean {
  if (![colour, background].every((each) => /^[\da-f]{6}$/.test(each))) return colour !== background;
  const level = (hex: string, at: number): number => Number.parseInt(hex.slice(at, at + 2), 16);
  return [0, 2, 4].some((at) => Math.abs(level(colour, at) - level(background, at)) >= LEGIBLE_CONTRAST);
}

function isOwn(value: string | undefined): value is string {
  return Boolean(value) && value !== "inherit";
}

function removes(style: Style): boolean {
  const lengths = (...properties: string[]): number[] => properties.map((name) => pixels(style[name], NORMAL_PIXELS));
  const isPositioned = style.position === "absolute" || style.position === "fixed";
  return (
    style.display === "none" ||
    Number.parseFloat(style.opacity ?? "") / (style.opacity?.endsWith("%") ? 100 : 1) < LEGIBLE_OPACITY ||
    (style.overflow === "hidden" && lengths("height", "max-height", "width", "max-width").includes(0)) ||
    lengths("text-indent", ...(isPositioned ? ["left", "top"] : [])).some((length) => length <= OFF_SCREEN_PIXELS)
  );
}

/** `NaN` for what is no length. A unit that is not listed is a large one. */
function pixels(length: string | undefined, em: number): number {
  const [, amount, unit] = /^(-?[\d.]+)([a-z%]{0,4})$/.exec(length ?? "") ?? [];
  return Number(amount) * (unit === "em" ? em : unit === "%" ? em / 100 : (PIXELS_BY_UNIT[unit] ?? NORMAL_PIXELS));
}

/** One spelling for the usual ways to write a colour. */
function colourOf(value: string): string {
  const [, red, green, blue, alpha] = /^rgba?\((\d+)[, ]+(\d+)[, ]+(\d+)(?:[, /]+([\d.]+))?\)$/.exec(value) ?? [];
  if (Number(alpha) === 0) return "transparent";
  if (red && !alpha) return [red, green, blue].map((level) => Number(level).toString(16).padStart(2, "0")).join("");
  if (/^#[\da-f]{3}$/.test(value)) return value.slice(1).replace(/./g, "$&$&");
  return value === "white" ? "ffffff" : value === "black" ? "000000" : value.replace("#", "");
}
