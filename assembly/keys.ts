// A sparse feature's key is a 32-bit hash whose two low bits give its kind. Bit 31 is set, so no key is 0.
// src/features/keys.ts has the same layout.
export const KIND_BITS: u32 = 3;
export const CATEGORY: u32 = 1;
export const WORD: u32 = 2;
/** A piece of a word, or in a model of format 1 a pair of words. There are many, so only some learners read them. */
export const PIECE: u32 = 3;

export const MULTIPLIER: u64 = 0x9e3779b97f4a7c15;


@inline
export function mix(state: u64, input: u64): u64 {
  const product = (state ^ input) * MULTIPLIER;
  return product ^ (product >> 32);
}


@inline
export function keyOf(hash: u64, kind: u32): u32 {
  return ((<u32>((hash * MULTIPLIER) >> 32)) & ~KIND_BITS) | kind | 0x80000000;
}

/** Whether four keys in a row are all pieces. */
@inline
export function arePieces(keys: usize): bool {
  return !v128.any_true(v128.andnot(i32x4.splat(PIECE), v128.load(keys)));
}

/** Hashes eight bytes at a time; the last word, of one to eight bytes, is shifted clear of what follows it. */
@inline
export function hashBytes(start: usize, length: i32, salt: u32): u64 {
  let hash = mix(((<u64>salt) << 32) | (<u64>length), 0);
  let at = start,
    left = length;
  for (; left > 8; left -= 8, at += 8) hash = mix(hash, load<u64>(at));
  return left > 0 ? mix(hash, load<u64>(at) << (64 - (left << 3))) : hash;
}

/** The key of a whole string, as a category of the field with this salt. */
export function hashText(text: usize, length: i32, salt: u32): u32 {
  return keyOf(hashBytes(text, length, salt), CATEGORY);
}

/** Keeps the first of each key, in place, and returns how many are left. `table` takes mask + 1 > count keys. */
export function dropRepeats(keys: usize, count: i32, table: usize, mask: u32): i32 {
  for (let at: u32 = 0; at <= mask; at += 4) v128.store(table + (at << 2), i32x4.splat(0));
  let kept = 0;
  for (let index = 0; index < count; index++) {
    const key = load<u32>(keys + (index << 2));
    let place = (key >> 2) & mask;
    let held = load<u32>(table + (place << 2));
    // One test for "neither empty nor this key", since whether a word repeats is unpredictable.
    while (min(held, held ^ key) != 0) {
      place = (place + 1) & mask;
      held = load<u32>(table + (place << 2));
    }
    store<u32>(table + (place << 2), key);
    store<u32>(keys + (kept << 2), key);
    kept += <i32>(held == 0);
  }
  return kept;
}
