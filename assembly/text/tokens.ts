import { hashBytes, hashText, keyOf, mix, MULTIPLIER, PIECE, WORD } from "../keys";
import { endOf, startOf } from "./bounds";
import { hashHosts, spellingHash } from "./links";
import { hashPieces } from "./pieces";
import { closeSpacing } from "./spacing";

/** These follow the disguises of src/features/text/characters.ts. The last stands for all, so that one warns of the next. */
const SPACED = 16;
const ANY_DISGUISE = 32;
/** A shorter text with no space between words is a name or an id, whose runs of letters would be noise. */
const LONGEST_ID = 40;
/** The first byte of hiragana and katakana in UTF-8. */
const KANA = 0xe3;

/** Where marks are this common, as in Vietnamese, to have none is a spelling too: "ma" is not just "má" undisguised. */
function isRichInMarks(spellings: usize, length: i32): bool {
  let marked = 0;
  for (let at = 0; at < length; at++) marked += i32(load<u16>(spellings + (at << 1)) != 0);
  return marked > length / 24;
}

/**
 * Writes the keys of a text's features, and returns their number, at most 5 * tokenCount + mostPieces + 10:
 * - each token, and also its exact spelling if `spellings`, a u16 for each byte or 0 for none, gives it one;
 * - the shape of a token that starts with a digit or `$`, since prices and phone numbers rarely repeat;
 * - up to `mostPieces` pieces of words and, unless that is 0, pairs of neighbours that are one wide character each;
 * - hosts, and each kind of disguise that was taken off.
 *
 * With `asFormat1` it gives only tokens, their own shapes and, in place of any pieces, pairs of neighbours. `workspace`
 * takes twice the text's bytes, and 32 more.
 */
export function hashTokens(
  text: usize,
  spellings: usize,
  bounds: usize,
  tokenCount: i32,
  salt: u32,
  asFormat1: bool,
  disguises: i32,
  mostPieces: i32,
  workspace: usize,
  keys: usize,
): i32 {
  if (tokenCount == 0) return 0;
  const found = bounds + (tokenCount << 3);
  const length = endOf(found - 8);
  // Hosts come first, since 10.0.0.1 and a.b.c.example look like spaced letters.
  let out = asFormat1 ? keys : hashHosts(text, spellings, bounds, found, salt, keys);
  const end = asFormat1 ? found : closeSpacing(text, spellings, bounds, found);
  if (end < found) disguises |= SPACED;
  const isMarked = spellings != 0 && isRichInMarks(spellings, length);
  let previous: u64 = 0;
  let previousPairs = false;
  let digits = 0;
  let isProse = length > LONGEST_ID || end < found;
  for (let token = bounds; token < end; token += 8) {
    const start = startOf(token);
    const size = endOf(token) - start;
    let hash = hashBytes(text + start, size, salt);
    store<u32>(out, keyOf(hash, WORD));
    out += 4;
    const initial = load<u8>(text + start);
    const isWide = initial >= 0xe0 && size <= 4;
    if (spellings) {
      const spelt = spellingHash(text, spellings, start, start + size, salt);
      // A kana's voicing mark is never decoration, so it has only its exact spelling.
      if (initial == KANA) store<u32>(out - 4, keyOf(spelt, WORD));
      store<u32>(out, keyOf(spelt, WORD));
      out += i32((isMarked && !isWide) || spelt != <u64>hashText(text + start, size, salt)) << 2;
      hash = spelt;
    }
    if (initial <= 0x39) {
      // A number in groups, such as 0800-123-456, ends with the shape that it would have in one piece.
      digits = digits > 0 && !asFormat1 && start - endOf(token - 8) == 1 ? digits + size : size;
      const shape = ((<u64>salt) << 32) | ((<u64>min(digits, 16)) << 1) | (<u64>(initial == 0x24));
      store<u32>(out, keyOf(mix(shape, MULTIPLIER), WORD));
      out += 4;
    } else {
      digits = 0;
      if (!isProse && start > 0) isProse = load<u8>(text + start - 1) == 0x20;
    }
    // One character of three or four bytes, as in Chinese, Thai or emoji, says little without its neighbour.
    const pairs = asFormat1 || isWide;
    if (pairs && previousPairs && mostPieces > 0) {
      store<u32>(out, keyOf(mix(rotl<u64>(previous, 23), hash), PIECE));
      out += 4;
    }
    previous = hash;
    previousPairs = pairs;
  }
  if (!asFormat1) {
    for (let left = disguises ? disguises | ANY_DISGUISE : 0; left; left &= left - 1, out += 4)
      store<u32>(out, keyOf(mix(salt, left & -left), WORD));
    if (isProse && mostPieces > 0) out = hashPieces(text, length, bounds, end, salt, mostPieces, workspace, out);
  }
  return i32(out - keys) >> 2;
}
