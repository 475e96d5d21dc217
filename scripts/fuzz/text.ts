import { Random } from "../../src/math/random.js";

/** First and last code points. The last three reach every script. */
const RANGES = [
  [0x20, 0x7e],
  [0x00, 0xff],
  [0x300, 0x36f], // combining marks
  [0x590, 0x6ff], // Hebrew and Arabic
  [0x900, 0xfff], // Indic scripts, Thai and Tibetan
  [0x1100, 0x11ff], // Hangul letters, which compose
  [0x200b, 0x200f], // joiners
  [0x3300, 0x33ff], // squared words, which grow when normalised
  [0xd800, 0xdfff], // lone surrogates
  [0xfdfa, 0xfe0f], // the longest ligatures, and variation selectors
  [0x1d400, 0x1d7ff], // mathematical letters
  [0x1f1e6, 0x1f9ff], // emoji
  [0xe0000, 0xe01ef], // tags
  [0, 0xffff],
  [0x10000, 0x1ffff],
  [0, 0x10ffff],
];

export const below = (random: Random, bound: number): number => Math.floor(random.fraction() * bound);
export const pick = <Item>(random: Random, items: readonly Item[]): Item => items[below(random, items.length)];
export const repeatTo = (length: number, unit: string): string => unit.repeat(Math.ceil(length / unit.length));

/** Runs of characters from one range after another. */
export function randomText(random: Random, mostCharacters: number): string {
  let text = "";
  let [first, last] = pick(random, RANGES);
  for (let left = below(random, mostCharacters + 1); left > 0; left--) {
    if (random.fraction() < 0.2) [first, last] = pick(random, RANGES);
    text += random.fraction() < 0.1 ? " " : String.fromCodePoint(first + below(random, last - first + 1));
  }
  return text;
}

const run = (unit: string) => (length: number) => `a${repeatTo(length, unit)}`;

function everyScript(length: number): string {
  const random = new Random(1);
  let text = "";
  while (text.length < length) text += randomText(random, 100);
  return text;
}

export const TEXT_SHAPES: Record<string, (length: number) => string> = {
  "every script": everyScript,
  "one word": run("b"),
  "spaced letters": run(" b"),
  "one combining mark": run("\u0301"),
  "combining marks out of order": run("\u0301\u0316"),
  "marks that decompose": run("\u0f73\u0344"),
  "U+FDFA": run("\ufdfa"),
  joiners: run("\u200d\u200c"),
  "joined emoji": run("\u{1f469}\u200d"),
  "lone surrogates": run("\ud800"),
  "Hangul letters": run("\u1100\u1161\u11a8"),
  Chinese: run("免费中奖"),
  Thai: run("รางวัล"),
  "dotted names": run(".b"),
  addresses: run("@b"),
  links: run("http://"),
  digits: run("1,"),
};
