import { arePieces, KIND_BITS, PIECE } from "./keys";

// A vocabulary numbers sparse keys from 0. Its table has mask + 1 places, in buckets of four keys followed by their four
// slots, each plus 1. A bucket fills in order and then spills into the next; an empty place is all zero.

/** The place that holds the key, or else the one that it would take. */
@inline
function placeOf(table: usize, mask: u32, key: u32): usize {
  const wanted = i32x4.splat(key);
  let bucket: usize = 0,
    lanes = 0;
  for (let first = key & ~3; lanes == 0; first += 4) {
    bucket = table + ((first & mask) << 3);
    const held = v128.load(bucket);
    lanes = i32x4.bitmask(v128.or(i32x4.eq(held, wanted), i32x4.eq(held, i32x4.splat(0))));
  }
  return bucket + (ctz(lanes) << 2);
}

/** Writes each key's slot, or -1. A vocabulary without pieces passes over them four at a time. */
export function findSlots(table: usize, mask: u32, keys: usize, count: i32, withPieces: bool, slots: usize): void {
  for (let at = 0; at < count << 2;) {
    if (!withPieces && arePieces(keys + at)) {
      v128.store(slots + at, i32x4.splat(-1));
      at += 16;
      continue;
    }
    for (const end = min(at + (withPieces ? 1024 : 16), count << 2); at < end; at += 4)
      store<i32>(slots + at, load<i32>(placeOf(table, mask, load<u32>(keys + at)), 16) - 1);
  }
}

/**
 * Like findSlots, but gives new keys the next slots and lists them in `keysBySlot`. New pieces get -1 unless
 * they are wanted. Returns the new size; the table must have room for `count` more keys.
 */
export function admitKeys(
  table: usize,
  mask: u32,
  size: i32,
  keysBySlot: usize,
  keys: usize,
  count: i32,
  withPieces: bool,
  slots: usize,
): i32 {
  findSlots(table, mask, keys, count, withPieces, slots);
  for (let at = 0; at < count << 2; at += 4) {
    if (load<i32>(slots + at) >= 0) continue;
    const key = load<u32>(keys + at);
    if (!withPieces && (key & KIND_BITS) == PIECE) continue;
    const place = placeOf(table, mask, key);
    if (load<u32>(place) == 0) {
      store<u32>(keysBySlot + (size << 2), key);
      store<u32>(place, key);
      store<i32>(place, ++size, 16);
    }
    store<i32>(slots + at, load<i32>(place, 16) - 1);
  }
  return size;
}

/**
 * Rates each slot by the chi-square of its presence against the class, sum(n_c^2 / rows_c) * rows / n - n, plus a
 * little for being common; a slot found in under `leastRows` rows gets 0. `order` lists the rows class by class, so
 * a slot needs one running count, not one a class. `tallies` takes 16 bytes a slot.
 */
export function rateKeys(
  offsets: usize,
  slots: usize,
  labels: usize,
  order: usize,
  rowCount: i32,
  classRows: usize,
  slotCount: i32,
  leastRows: f32,
  tallies: usize,
  ratings: usize,
): void {
  memory.fill(tallies, 0, slotCount << 4);
  for (let index = 0; index < rowCount; index++) {
    const row = load<i32>(order + (index << 2));
    const label = load<i32>(labels + (row << 2));
    const perRow: f32 = 1 / <f32>load<i32>(classRows + (label << 2));
    const end = load<i32>(offsets + (row << 2), 4);
    for (let entry = load<i32>(offsets + (row << 2)); entry < end; entry++) {
      const slot = load<i32>(slots + (entry << 2));
      if (slot < 0) continue;
      // The tally is (latest class, its rows so far, all rows, sum of squares).
      const tally = tallies + (slot << 4);
      const earlier = select<i32>(load<i32>(tally, 4), 0, load<i32>(tally) == label);
      store<i32>(tally, label);
      store<i32>(tally, earlier + 1, 4);
      store<f32>(tally, load<f32>(tally, 8) + 1, 8);
      const growth: i32 = 2 * earlier + 1;
      store<f32>(tally, load<f32>(tally, 12) + <f32>growth * perRow, 12);
    }
  }
  const rows = <f32>rowCount;
  for (let slot = 0; slot < slotCount; slot++) {
    const found = load<f32>(tallies + (slot << 4), 8);
    const chiSquare = (load<f32>(tallies + (slot << 4), 12) * rows) / found - found;
    store<f32>(ratings + (slot << 2), found < leastRows ? 0 : max<f32>(chiSquare, 0) + (10 * found) / rows);
  }
}
