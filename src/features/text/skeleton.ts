import { type Bytes, scratch } from "../../wasm/heap.js";
import { foldCharacter, INVISIBLE, LONGEST_FOLD, STACKED_MARKS, spellFlags } from "./characters.js";

const SPACE = 0x20;
const STAR = 0x2a;
/** Text that is written backwards, and shown forwards by a right-to-left override. */
const OVERRIDDEN = /\u202e([^\u202c\n]*)/g;
const EMOJI_JOINER = 0x200d;
/** Vietnamese puts two marks on a letter, and classical Greek three. */
const MOST_MARKS = 3;

const isLatin = (code: number): boolean => ((code | 0x20) - 0x61) >>> 0 < 26;
const isJoiner = (code: number): boolean => code >> 1 === 0x200c >> 1;
/** From Arabic to the scripts of India, a joiner parts the pieces of a word. */
const usesJoiners = (code: number): boolean => code >= 0x600 && code < 0xe00;

/**
 * Text without its decoration, in the terms that the kernel knows: ASCII's letters and separators, and other letters as
 * UTF-8. Characters are folded one at a time, since normalising a whole string takes quadratic time on a run of marks.
 */
export class Skeleton {
  /** Beside each byte, a hash of the accents and the script that it lost, or 0. */
  readonly spellings = scratch.block(Uint16Array);
  disguises = 0;

  constructor(private readonly bytes: Bytes) {}

  /** Returns its length in bytes. */
  write(given: string): number {
    const text = spellFlags(given).replace(OVERRIDDEN, (_, run: string) => [...run, "\u200b"].reverse().join(""));
    let length = 0;
    let inLatinWord = false;
    let previous = 0;
    let marks = 0;
    this.disguises = 0;
    for (let index = 0; index < text.length; ) {
      // Room for the rest at a byte a character, and a half again for each time that this has proved too little.
      const room = length + (length >> 1) + text.length - index + 2 * LONGEST_FOLD;
      this.bytes.reserve(room);
      const spellings = this.spellings.reserve(room).view.fill(0, length, room);
      const bytes = this.bytes.view;
      for (; index < text.length && length < room - LONGEST_FOLD; index++) {
        let code = text.charCodeAt(index);
        if (code < 0x80) {
          bytes[length++] = code;
          inLatinWord = isLatin(code);
          previous = marks = 0;
          continue;
        }
        code = text.codePointAt(index) as number;
        if (code > 0xffff) index++;
        if (isJoiner(code) && usesJoiners(previous)) {
          bytes[length++] = SPACE;
          continue;
        }
        const folded = foldCharacter(
          code,
          inLatinWord || (index + 1 < text.length && isLatin(text.charCodeAt(index + 1))),
        );
        const added = folded.bytes;
        // A symbol between single letters parts them as a star would.
        const isSpacer = inLatinWord && added[0] === SPACE && (length < 2 || !isLatin(bytes[length - 2]));
        if (isSpacer && isLatin(text.charCodeAt(index + 1)) && !isLatin(text.charCodeAt(index + 2))) {
          bytes[length++] = STAR;
          continue;
        }
        for (let at = 0; at < added.length; at++) bytes[length++] = added[at];
        // A kana's voicing mark, or an emoji's joiner, comes after the space that sets it apart.
        const isApart = length === 0 || bytes[length - 1] === SPACE;
        const spelling = isApart && code === EMOJI_JOINER ? code : folded.spelling;
        if (length > Number(isApart)) spellings[length - 1 - Number(isApart)] += spelling;
        if (isApart) {
          inLatinWord = false;
          continue;
        }
        this.disguises |= folded.disguise;
        if (added.length > 0) {
          inLatinWord = folded.spelling === 0 || !isLatin(added[0]) ? isLatin(added[0]) : inLatinWord;
          previous = code;
          marks = 0;
        } else if (folded.disguise !== INVISIBLE && ++marks > MOST_MARKS) this.disguises |= STACKED_MARKS;
      }
    }
    return length;
  }
}
