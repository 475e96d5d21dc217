import { type Ints, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import type { Field } from "../schema.js";
import { normalise, segment } from "./format-1.js";
import { Skeleton } from "./skeleton.js";

const utf8 = new TextEncoder();
const bytes = scratch.block(Uint8Array);
const bounds = scratch.block(Int32Array);
const seen = scratch.block(Int32Array);
const skeleton = new Skeleton(bytes);

/** Up to this length, copying by hand is quicker than a call to TextEncoder. */
const SHORT_TEXT = 24;
/** Room for a text's runs of letters, well over what the kernel's sample aims at. */
const SPARE_PIECES = 400;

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

/** Hashes one string at a time: `load` it, then take its `wholeKey` before its tokens, which change it. */
export class TextHasher {
  /** Whether it reads text as the models of format 1 learned it. */
  asFormat1 = false;
  private text = "";
  private length = 0;

  constructor(private readonly withPieces: boolean) {}

  load(text: string): void {
    this.text = text;
    this.length = write(text);
  }

  wholeKey(salt: number): number {
    const length = this.isAscii ? this.length : write(normalise(this.text, "NFC"));
    return kernels().hashText(bytes.pointer, length, salt);
  }

  /** Writes the distinct keys of the text's features at `index`, and returns their number. */
  writeTokens({ name, salt }: Field, keys: Ints, index: number): number {
    const { text, asFormat1, withPieces } = this;
    const isFolded = !this.isAscii && !asFormat1;
    const length = isFolded ? skeleton.write(text) : this.isAscii ? this.length : write(segment(text, name));
    const tokens = kernels().findTokens(bytes.pointer, length, bounds.reserve(length + 1).pointer);
    const mostPieces = withPieces ? tokens + SPARE_PIECES : 0;
    keys.reserve(index + 5 * tokens + mostPieces + 8);
    // biome-ignore format: kernel arguments
    const count = kernels().hashTokens(
      bytes.pointer, isFolded ? skeleton.spellings.pointer : 0, bounds.pointer, tokens, salt,
      asFormat1, isFolded ? skeleton.disguises : 0, mostPieces, keys.at(index),
    );
    return dropRepeats(keys, index, count);
  }

  private get isAscii(): boolean {
    return this.length === this.text.length;
  }
}
