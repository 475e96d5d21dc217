import { PIECE } from "../keys";

/** What each byte reads as. Separators and UTF-8's leading bytes are 0, and are passed over. */
const READINGS = memory.data(256);
for (let byte = 0x61; byte < 0xc0; byte++) store<u8>(READINGS + byte, byte > 0x7a && byte < 0x80 ? 0 : byte);
// The digits 0 to 9 read as "oi2eas6t89", `l` as `i`, `$` as `s` and `@` as `a`.
store<u64>(READINGS + 0x30, 0x743673616532696f);
store<u16>(READINGS + 0x38, 0x3938);
store<u8>(READINGS + 0x6c, 0x69);
store<u8>(READINGS + 0x24, 0x73);
store<u8>(READINGS + 0x40, 0x61);

/** A long text has evidence to spare. */
const WANTED_RUNS = 150;
/** A bit for each consonant, from b at bit 2 to z at bit 26. */
const CONSONANTS: u32 = 0x7df7ddc;


@inline
function pieceKey(hash: u32): u32 {
  return (rotl<u32>(hash, 18) * 0x85ebca6b) | PIECE | 0x80000000;
}

/**
 * Writes keys that outlast a misspelling, and returns their end:
 * - for each word, its first letter and the set of its consonants, whatever their order and its vowels;
 * - for runs of four letters, read across separators and without doubled letters. A long text keeps a sample. The
 *   choice goes by the key, so that every text keeps the same ones first.
 *
 * It stops after `most` keys.
 */
export function hashPieces(text: usize, length: i32, salt: u32, most: i32, keys: usize): usize {
  const cut = u32(min<u64>(u32.MAX_VALUE, ((<u64>WANTED_RUNS) << 32) / (((<u64>length * 3) >> 2) + 1)));
  const full = keys + (most << 2);
  let letters: u32 = 0,
    last: u32 = 0,
    outline: u32 = 0;
  for (let at = text; at <= text + length && keys < full; at++) {
    const letter = <u32>load<u8>(READINGS + load<u8>(at));
    const isNew = u32(letter != 0) & u32(letter != last);
    last = select(letter, last, letter != 0);
    letters = select((letters << 8) | letter, letters, isNew);
    const hash = (letters ^ salt) * 0x9e3779b1;
    store<u32>(keys, pieceKey(select(hash, (outline ^ ~salt) * 0x9e3779b1, letter != 0)));
    const endsOutline = u32(letter == 0) & u32(popcnt(outline & CONSONANTS) > 1);
    keys += ((isNew & u32(hash <= cut) & u32(letters > 0xffffff)) | endsOutline) << 2;
    const consonant = select<u32>((1 << letter) & CONSONANTS, 0, letter >> 5 == 3);
    outline = select<u32>(select(outline, letter << 27, outline != 0) | consonant, 0, letter != 0);
  }
  return keys;
}
