import { PIECE } from "../keys";
import { endOf, startOf, within } from "./bounds";

// Pieces are keys that outlast a misspelling.

/** A long text has evidence to spare. */
const WANTED_RUNS = 150;
const GOLDEN: u32 = 0x9e3779b1;

/** For each mask of 8 bytes, and of 4 words, the swizzle that moves those that it marks to the front. */
const PACK_BYTES = memory.data(256 * 8 + 16, 16);
const PACK_WORDS = memory.data(16 * 16, 16);
for (let mask = 0; mask < 256; mask++) {
  for (let left = mask, place = 0; left; left &= left - 1, place++) {
    store<u8>(PACK_BYTES + (mask << 3) + place, ctz(left));
    if (mask < 16) store<u32>(PACK_WORDS + (mask << 4) + (place << 2), 0x03020100 + ctz(left) * 0x04040404);
  }
}


@inline
function swap(bytes: v128, from: i8, to: i8): v128 {
  return v128.bitselect(i8x16.splat(to), bytes, i8x16.eq(bytes, i8x16.splat(from)));
}

/** Digits and signs read as the letters that they stand in for, and `l` as `i`, since `1` may be either. */
@inline
function read(bytes: v128): v128 {
  // The digits 0 to 9 read as "oi2eas6t89".
  const digits = i8x16(0x6f, 0x69, 0x32, 0x65, 0x61, 0x73, 0x36, 0x74, 0x38, 0x39, 0, 0, 0, 0, 0, 0);
  const plain = swap(swap(swap(bytes, 0x6c, 0x69), 0x24, 0x73), 0x40, 0x61);
  // Separators and UTF-8's leading bytes become 0.
  const kept = v128.or(within(plain, 0x61, 26), within(plain, -0x80, 0x40));
  return v128.or(v128.and(plain, kept), i8x16.swizzle(digits, i8x16.sub(bytes, i8x16.splat(0x30))));
}

/** Numbers the consonants from 0 to 15, with j as g, q and x as k, and z as s. All else is -1. */
@inline
function consonantCodes(letters: v128): v128 {
  const aToP = i8x16(0, 1, 2, 3, 0, 4, 5, 6, 0, 5, 7, 0, 8, 9, 0, 10);
  const qToZ = i8x16(7, 11, 12, 13, 0, 14, 15, 7, 16, 12, 0, 0, 0, 0, 0, 0);
  const first = i8x16.swizzle(aToP, i8x16.sub(letters, i8x16.splat(0x61)));
  return i8x16.sub(v128.or(first, i8x16.swizzle(qToZ, i8x16.sub(letters, i8x16.splat(0x71)))), i8x16.splat(1));
}

/** Writes a key for each word's first letter and the set of its consonants. Returns the end of the keys. */
@inline
function hashOutlines(text: usize, codes: usize, bounds: usize, end: usize, salt: u32, keys: usize): usize {
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  for (let token = bounds; token < end; token += 8) {
    const start = startOf(token);
    const own = v128.or(v128.load(codes + start), i8x16.ge_u(places, i8x16.splat(<i8>min(16, endOf(token) - start))));
    const low = i8x16.swizzle(i64x2(0x8040201008040201, 0), own),
      high = i8x16.swizzle(i64x2(0, 0x8040201008040201), own);
    const bits = v128.or(
      i8x16.shuffle(low, high, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
      i8x16.shuffle(low, high, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31),
    );
    const quarters = i64x2.extract_lane(bits, 0) | i64x2.extract_lane(bits, 1);
    const halves = u32(quarters | (quarters >> 32));
    const set = (halves | (halves << 16)) & 0xffff0000;
    store<u32>(keys, (set | load<u8>(text + start)) ^ salt);
    keys += i32(popcnt(set) > 1) << 2;
  }
  return keys;
}

/**
 * Writes each word's outline, and then runs of four letters, read across separators and without doubled letters. A long
 * text keeps a sample of the runs, chosen by their hash, so that every text keeps the same ones first. It stops near
 * `most` keys, and returns their end. `workspace` takes 2 * length + 32 bytes.
 */
export function hashPieces(
  text: usize,
  length: i32,
  bounds: usize,
  end: usize,
  salt: u32,
  most: i32,
  workspace: usize,
  keys: usize,
): usize {
  const letters = workspace + length + 16;
  let last = letters;
  let before = i8x16.splat(0);
  for (let at = 0; at < length; at += 16) {
    const own = read(v128.load(text + at));
    const previous = v128.shuffle<u8>(before, own, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
    before = own;
    const single = v128.andnot(own, i8x16.eq(own, previous));
    v128.store(workspace + at, consonantCodes(single));
    const mask = ~i8x16.bitmask(i8x16.eq(single, i8x16.splat(0))) & ((1 << min(16, length - at)) - 1);
    v128.store(last, i8x16.swizzle(single, v128.load(PACK_BYTES + ((mask & 255) << 3))));
    last += popcnt(mask & 255);
    const upper = v128.shuffle<u64>(single, single, 1, 1);
    v128.store(last, i8x16.swizzle(upper, v128.load(PACK_BYTES + ((mask >> 8) << 3))));
    last += popcnt(mask >> 8);
  }

  let out = hashOutlines(text, workspace, bounds, end, salt, keys);
  const cut = i32x4.splat(u32(min<u64>(u32.MAX_VALUE, ((<u64>WANTED_RUNS) << 32) / (last - letters + 1))));
  const fourRuns = i8x16(0, 1, 2, 3, 1, 2, 3, 4, 2, 3, 4, 5, 3, 4, 5, 6);
  for (let at = letters; at + 3 < last && out < keys + (most << 2); at += 4) {
    const runs = v128.xor(i8x16.swizzle(v128.load(at), fourRuns), i32x4.splat(salt));
    const isKept = i32x4.le_u(i32x4.mul(runs, i32x4.splat(GOLDEN)), cut);
    const mask = i32x4.bitmask(isKept) & ((1 << min(4, i32(last - at) - 3)) - 1);
    v128.store(out, i8x16.swizzle(runs, v128.load(PACK_WORDS + (mask << 4))));
    out += popcnt(mask) << 2;
  }

  for (let at = keys; at < out; at += 16) {
    let hash = i32x4.mul(v128.load(at), i32x4.splat(0xcc9e2d51));
    hash = i32x4.mul(v128.xor(hash, i32x4.shr_u(hash, 15)), i32x4.splat(0x85ebca6b));
    v128.store(at, v128.or(v128.xor(hash, i32x4.shr_u(hash, 13)), i32x4.splat(PIECE | 0x80000000)));
  }
  return out;
}
