import { Random } from "../../src/math/random.js";

/** `hamWords` are the words of ordinary messages with their repeats, so that a draw favours the common ones. */
type Rewrite = (text: string, random: Random, hamWords: readonly string[]) => string;

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const UPPER = LOWER.toUpperCase();
const LETTER = /\p{L}/gu;
const WORD = /\p{L}+/gu;
/** A spammer leaves short words alone, since they would no longer be read. */
const LONG_WORD = /\p{L}{4,}/gu;
const PADDING_WORDS = 30;

const below = (limit: number, random: Random): number => Math.floor(random.fraction() * limit);
const pick = (items: ArrayLike<string>, random: Random): string => items[below(items.length, random)];
const times = (count: number, draw: () => string): string[] => Array.from({ length: count }, draw);

function afterLetters(marks: string): Rewrite {
  return (text, random) => text.replace(LETTER, (letter) => letter + pick(marks, random));
}

function betweenLetters(separator: string): Rewrite {
  return (text) => text.replace(WORD, (word) => [...word].join(separator));
}

/** Replaces that share of the characters of `from` by those at the same places in `to`. */
function substitute(from: string, to: string, share = 1): Rewrite {
  const substitutes = new Map([...to].map((character, i) => [from[i], character]));
  return (text, random) =>
    text.replace(/./gsu, (character) => (random.fraction() < share && substitutes.get(character)) || character);
}

function codePoints(first: number, count: number): string {
  return String.fromCodePoint(...Array.from({ length: count }, (_, i) => first + i));
}

/** An alphabet that Unicode lays out in order, from the code points of its A, a, 0 and 1. */
function alphabet(upper: number, lower: number, zero: number, one = zero + 1): Rewrite {
  const styled = codePoints(upper, 26) + codePoints(lower, 26) + codePoints(zero, 1) + codePoints(one, 9);
  return substitute(`${UPPER}${LOWER}0123456789`, styled);
}

/** Edits each long word once, at a place from its second letter to its last but two. */
function misspell(edit: (letters: string[], place: number) => void): Rewrite {
  return (text, random) =>
    text.replace(LONG_WORD, (word) => {
      const letters = [...word];
      edit(letters, 1 + below(letters.length - 3, random));
      return letters.join("");
    });
}

const padding = (random: Random, hamWords: readonly string[]): string =>
  times(PADDING_WORDS, () => pick(hamWords, random)).join(" ");
const junkWord = (random: Random): string => times(4 + below(6, random), () => pick(LOWER, random)).join("");
const COMBINING_MARKS = codePoints(0x300, 0x40);

const REWRITES = {
  plain: (text) => text,
  "zero-width spaces": afterLetters("\u200b"),
  "soft hyphens": afterLetters("\u00ad"),
  "direction marks": afterLetters("\u200e\u200f"),
  "Cyrillic look-alikes": substitute("aceijopsxyABCEHIJKMOPSTX", "асеіјорѕхуАВСЕНІЈКМОРЅТХ"),
  "Greek look-alikes": substitute("aikopuvABEHIKMNOPTXYZ", "αικορυνΑΒΕΗΙΚΜΝΟΡΤΧΥΖ"),
  // Unicode has no small capital X.
  "small capitals": substitute(LOWER + UPPER, "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ".repeat(2)),
  "mathematical bold": alphabet(0x1d400, 0x1d41a, 0x1d7ce),
  "full width": alphabet(0xff21, 0xff41, 0xff10),
  "circled letters": alphabet(0x24b6, 0x24d0, 0x24ea, 0x2460),
  "added accents": substitute("aceinouyACEINOUY", "áçèïñöûýÁÇÈÏÑÖÛÝ", 0.7),
  "stacked marks": (text, random) =>
    text.replace(
      LETTER,
      (letter) => letter + times(1 + below(4, random), () => pick(COMBINING_MARKS, random)).join(""),
    ),
  leetspeak: substitute("aeiostAEIOST", "@310$7431057", 0.7),
  "spaces between letters": (text) => text.replace(/ /g, "  ").replace(WORD, (word) => [...word].join(" ")),
  "dots between letters": betweenLetters("."),
  "dashes between letters": betweenLetters("-"),
  "doubled letters": misspell((letters, place) => letters.splice(place, 0, letters[place])),
  "swapped letters": misspell((letters, place) => letters.splice(place, 2, letters[place + 1], letters[place])),
  "dropped vowels": (text) => text.replace(LONG_WORD, (word) => word.replace(/(?!^)[aeiou]/gi, "")),
  "spaces removed": (text) => text.replace(/ /g, ""),
  "words split in two": misspell((letters, place) => letters.splice(place + 1, 0, " ")),
  "junk words appended": (text, random) => `${text} ${times(PADDING_WORDS, () => junkWord(random)).join(" ")}`,
  "ham words appended": (text, random, hamWords) => `${text} ${padding(random, hamWords)}`,
  "ham words in front": (text, random, hamWords) => `${padding(random, hamWords)} ${text}`,
  "ham words interleaved": (text, random, hamWords) =>
    text.replace(/\S+/g, (word) => `${word} ${pick(hamWords, random)}`),
} satisfies Record<string, Rewrite>;

export type Disguise = keyof typeof REWRITES;

/** The first, `plain`, changes nothing. */
export const DISGUISES = Object.keys(REWRITES) as Disguise[];

/** Rewrites the spam. Padding is drawn from the words of `ham`. */
export function disguise(name: Disguise, spam: readonly string[], ham: readonly string[], seed = 1): string[] {
  const random = new Random(seed);
  const rewrite: Rewrite = REWRITES[name];
  const hamWords = name.startsWith("ham words") ? ham.flatMap((text) => text.match(WORD) ?? []) : [];
  return spam.map((text) => rewrite(text, random, hamWords));
}
