import { type Ints, scratch } from "../wasm/heap.js";
import { kernels } from "../wasm/instance.js";

const utf8 = new TextEncoder();
const bytes = scratch.block(Uint8Array);
const bounds = scratch.block(Int32Array);
const seen = scratch.block(Int32Array);

/** Up to this length, copying by hand is quicker than a call to TextEncoder. */
const SHORT_TEXT = 24;
const NON_ASCII_RUN = /\P{ASCII}+/gu;
const SEPARATOR = /[^\p{L}\p{N}\p{M}\p{S}]|\p{Variation_Selector}/gu;
/** Symbols, emoji, and the scripts that are written without spaces: each character is a token. */
const STANDALONE = /[\p{S}\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]/gu;

/** The kernel knows only ASCII's case and separators. This rewrites the rest of Unicode in those terms. */
export function segment(text: string): string {
  const folded = text.normalize("NFKC").toLowerCase();
  return folded.replace(NON_ASCII_RUN, (run) => run.replace(SEPARATOR, " ").replace(STANDALONE, " $& "));
}

/** Puts text in the heap as UTF-8, and returns its length in bytes. */
function write(text: string): number {
  const view = bytes.reserve(3 * text.length + 1).view;
  if (text.length <= SHORT_TEXT) {
    let all = 0;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      view[index] = code;
      all |= code;
    }
    if (all < 128) return text.length;
  }
  return utf8.encodeInto(text, view).written;
}

/** Keeps the first of each key among the `count` at `index`, and returns how many are left. */
export function dropRepeats(keys: Ints, index: number, count: number): number {
  if (count < 2) return count;
  const places = 2 ** (34 - Math.clz32(count));
  return kernels().dropRepeats(keys.at(index), count, seen.reserve(places).pointer, places - 1);
}

/** Hashes one string at a time: `load` it, then take its `wholeKey` before its tokens, which lower-case it. */
export class TextHasher {
  private text = "";
  private length = 0;

  constructor(private readonly withPairs: boolean) {}

  load(text: string): void {
    this.text = text;
    this.length = write(text);
  }

  wholeKey(salt: number): number {
    const length = this.isAscii ? this.length : write(this.text.normalize());
    return kernels().hashText(bytes.pointer, length, salt);
  }

  /** Writes the distinct tokens' keys at `index`, and returns their number. */
  writeTokens(salt: number, keys: Ints, index: number): number {
    const length = this.isAscii ? this.length : write(segment(this.text));
    bounds.reserve(length + 1);
    keys.reserve(index + 2 * length + 2);
    const count = kernels().hashTokens(bytes.pointer, length, salt, this.withPairs, bounds.pointer, keys.at(index));
    return dropRepeats(keys, index, count);
  }

  private get isAscii(): boolean {
    return this.length === this.text.length;
  }
}
