import { type Ints, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import type { Field } from "../field.js";
import { normalise, segment } from "./format-1.js";
import { recentTexts } from "./recent-texts.js";
import { Skeleton } from "./skeleton.js";

const utf8 = new TextEncoder();
const bytes = scratch.block(Uint8Array);
const bounds = scratch.block(Int32Array);
const workspace = scratch.block(Uint8Array);
const seen = scratch.block(Int32Array);
const skeleton = new Skeleton(bytes);

/** Up to this length, copying by hand is quicker than a call to TextEncoder. */
const SHORT_TEXT = 24;
/** Room for a text's runs of letters, well over what the kernel's sample aims at. */
const SPARE_PIECES = 400;

/** Puts text in the heap as UTF-8, and returns its length in bytes. */
function writeUtf8(text: string): number {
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
  const places = 1 << (34 - Math.clz32(count));
  return kernels().dropRepeats(keys.at(index), count, seen.reserve(places).pointer, places - 1);
}

/** Turns strings into keys. */
export class TextHasher {
  /** Whether it reads text as the models of format 1 learned it. */
  asFormat1 = false;

  constructor(private readonly withPieces: boolean) {}

  /**
   * Writes the string's distinct keys at `index`, and returns their number. An undeclared string gives one key as a
   * category, and then those of its text. `isNew` is for rows that are being predicted, and may soon come again.
   */
  write(field: Field, text: string, kind: Field["declared"], keys: Ints, index: number, isNew: boolean): number {
    const isCached = text.length > SHORT_TEXT && kind !== "category";
    const reading = 8 * field.salt + 4 * Number(kind === "text") + 2 * Number(this.asFormat1) + Number(this.withPieces);
    const recalled = isCached && !isNew ? recentTexts.recall(text, reading, keys, index) : -1;
    if (recalled >= 0) return recalled;
    const length = writeUtf8(text);
    const isAscii = length === text.length;
    let end = index;
    if (kind !== "text") {
      const composed = isAscii ? length : writeUtf8(normalise(text, "NFC"));
      keys.reserve(++end).view[index] = kernels().hashText(bytes.pointer, composed, field.salt);
    }
    if (kind !== "category") end += this.writeTokens(field, text, isAscii, keys, end);
    if (isCached && isNew) recentTexts.keep(text, reading, keys, index, end);
    return end - index;
  }

  /** ASCII text is in `bytes` already. */
  private writeTokens({ name, salt }: Field, text: string, isAscii: boolean, keys: Ints, index: number): number {
    const { asFormat1, withPieces } = this;
    const isFolded = !isAscii && !asFormat1;
    const length = isFolded ? skeleton.write(text) : isAscii ? text.length : writeUtf8(segment(text, name));
    const tokens = kernels().findTokens(bytes.pointer, length, bounds.reserve(length + 1).pointer);
    const mostPieces = withPieces ? tokens + SPARE_PIECES : 0;
    keys.reserve(index + 5 * tokens + mostPieces + 10);
    // biome-ignore format: kernel arguments
    const count = kernels().hashTokens(
      bytes.pointer, isFolded ? skeleton.spellings.pointer : 0, bounds.pointer, tokens, salt, asFormat1,
      isFolded ? skeleton.disguises : 0, mostPieces, workspace.reserve(2 * length + 32).pointer, keys.at(index),
    );
    return dropRepeats(keys, index, count);
  }
}
