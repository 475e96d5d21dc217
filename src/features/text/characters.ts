import { scramble } from "../../math/scramble.js";
import LOOK_ALIKES from "./look-alikes.json";

/** The ways to disguise a word, as bits. assembly/text/tokens.ts adds spacing, and makes a feature of each. */
export const INVISIBLE = 1;
export const STACKED_MARKS = 2;
const OTHER_SCRIPT = 4;
const STYLED = 8;

export const SEPARATOR = /[^\p{L}\p{N}\p{M}\p{S}]|\p{Variation_Selector}/gu;
/** Symbols, emoji, and the scripts that are written without spaces: each character is a token. */
export const STANDALONE =
  /[\p{S}\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]/gu;
const UNSEEN = /(?!\s)[\p{DI}\p{Cf}\p{Cc}]|\ufeff/u;
/** An accent belongs to no script. The vowel signs of Hindi or Thai do, and are letters to those who read them. */
const ACCENT = /\p{sc=Zinh}/u;
const FLAGS = /\p{RI}{2,100}/gu;
const MARK = /\p{M}/u;
/** A character that stands for more than this is a word or a phrase, and stays whole. */
const LONGEST_EXPANSION = 4;
/** The most bytes that one character folds to. */
export const LONGEST_FOLD = 24;
const MOST_CACHED = 20_000;

/** What one character comes to. */
export interface Folded {
  /** In UTF-8. An accent or an invisible character has none. */
  readonly bytes: Uint8Array;
  /** A hash of what was folded away and may yet matter, such as an accent or the script. */
  readonly spelling: number;
  readonly disguise: number;
}

const utf8 = new TextEncoder();
/** Encoding into this and copying is several times quicker than `encode`, which allocates a buffer. */
const encoded = new Uint8Array(LONGEST_FOLD);
const cache = new Map<number, Folded>();

/** In a Latin word, any mark is decoration, and any letter of another script is a disguise. */
export function foldCharacter(code: number, inLatinWord: boolean): Folded {
  const key = 2 * code + Number(inLatinWord);
  let folded = cache.get(key);
  if (folded === undefined) {
    if (cache.size === MOST_CACHED) cache.clear();
    folded = fold(String.fromCodePoint(code), inLatinWord);
    cache.set(key, folded);
  }
  return folded;
}

function fold(character: string, inLatinWord: boolean): Folded {
  // U+FE0F asks for the emoji form of a character, as in a keycap, and hides nothing.
  if (UNSEEN.test(character))
    return { bytes: new Uint8Array(), spelling: 0, disguise: character === "\ufe0f" ? 0 : INVISIBLE };
  const plain = decompose(character);
  let text = "";
  let spelling = 0;
  let disguise = /^[a-z]$/i.test(plain) ? STYLED : 0;
  for (const part of plain) {
    // Greek has two small sigmas for one capital.
    const lower = part === "ς" ? "σ" : part.toLowerCase();
    // Greek's Η passes for H, and its η for n.
    const twin = (inLatinWord && latinTwin(part)) || latinTwin(lower);
    if (twin || (inLatinWord ? MARK : ACCENT).test(part)) spelling += scramble(lower.charCodeAt(0));
    else text += lower < "\x80" ? lower : lower.replace(SEPARATOR, " ").replace(STANDALONE, " $& ");
    if (!twin) continue;
    text += twin;
    // Latin letters below this one are everyday ones, such as ø and ł.
    if (/\p{sc=Latn}/u.test(part)) disguise |= part < "ɐ" ? 0 : STYLED;
    else if (inLatinWord) disguise |= OTHER_SCRIPT;
  }
  return { bytes: encoded.slice(0, utf8.encodeInto(text, encoded).written), spelling, disguise };
}

/** Two of the letters that make flags are a flag, but a run of them may also spell a word. This gives both readings. */
export function spellFlags(text: string): string {
  return text.replace(FLAGS, (run) => {
    const letters = run.replace(/./gu, decompose);
    return ` ${letters} ${letters.replace(/../g, "flag$& ")} `;
  });
}

function decompose(character: string): string {
  const code = character.codePointAt(0) as number;
  // Unicode decomposes neither the letters on black discs and squares nor those that make flags.
  const boxed = code >= 0x1f1e6 ? code - 0x1f1e6 : code >= 0x1f150 && code < 0x1f190 ? (code - 0x1f150) % 32 : 26;
  if (boxed < 26) return String.fromCharCode(97 + boxed);
  const parts = character.normalize("NFKD").replace(/^\((.)\)$/, "$1");
  const isWord =
    parts.length > LONGEST_EXPANSION || (parts.match(STANDALONE)?.length ?? 0) > 1 + Number(/\p{L}/u.test(character));
  return isWord ? character : parts;
}

/** In the table, the look-alikes of each letter come just before it. */
function latinTwin(letter: string): string {
  const place = letter < "\x80" ? -1 : LOOK_ALIKES.indexOf(letter);
  return place < 0 ? "" : (LOOK_ALIKES.slice(place).match(/[a-z]/) as string[])[0];
}
