import { Table } from "./table";

// Two entities that have been seen together. A bucket holds four pairs, the latest seen first, and forgets a fifth.
// A pair starts with its u32 key, which is 0 in an empty place.
export const PAIR_FIRST_SEEN = 4;
/** Three u16, which are all halved before the first can overflow. */
export const PAIR_EVENTS = 8;
export const PAIR_LABELS = 10;
export const PAIR_RARE_LABELS = 12;
const PAIR_BYTES = 16;
const BUCKET_BYTES = 4 * PAIR_BYTES;
const MOST_EVENTS = 4096;


@inline
export function pairKey(first: i64, second: i64): u32 {
  const mixed = (first ^ (first >>> 29)) * 0x9e3779b97f4a7c15 + second;
  return u32(((mixed ^ (mixed >>> 32)) * 0xd6e8feb86659fd93) >>> 32) | 0x80000000;
}

/** Returns 0 if it is not known. */
export function findPair(table: Table, key: u32): usize {
  const bucket = table.pairs + (key & table.pairMask) * BUCKET_BYTES;
  for (let pair = bucket; pair < bucket + BUCKET_BYTES; pair += PAIR_BYTES) if (load<u32>(pair) == key) return pair;
  return 0;
}

export function countPair(table: Table, key: u32, time: f64): void {
  const bucket = table.pairs + (key & table.pairMask) * BUCKET_BYTES;
  let place = findPair(table, key);
  let pair = f32x4.replace_lane(i32x4(key, 0, 0, 0), 1, f32(time));
  if (place != 0) pair = v128.load(place);
  else {
    place = bucket + BUCKET_BYTES - PAIR_BYTES;
    table.pairCount += i32(load<u32>(place) == 0);
  }
  for (; place > bucket; place -= PAIR_BYTES) v128.store(place, v128.load(place - PAIR_BYTES));
  v128.store(bucket, pair);
  if (i32(load<u16>(bucket, PAIR_EVENTS)) >= MOST_EVENTS)
    v128.store64_lane(bucket + PAIR_EVENTS, i16x8.shr_u(pair, 1), 1);
  store<u16>(bucket, load<u16>(bucket, PAIR_EVENTS) + 1, PAIR_EVENTS);
}

export function labelPair(pair: usize, labels: i32, rareLabels: i32): void {
  const total = min(2 * MOST_EVENTS, i32(load<u16>(pair, PAIR_LABELS)) + labels);
  store<u16>(pair, total, PAIR_LABELS);
  store<u16>(pair, max(0, min(total, i32(load<u16>(pair, PAIR_RARE_LABELS)) + rareLabels)), PAIR_RARE_LABELS);
}

/** Splits each of the first `bucketCount` buckets with its new twin among as many after them. */
export function splitPairs(pairs: usize, bucketCount: i32): void {
  memory.fill(pairs + bucketCount * BUCKET_BYTES, 0, bucketCount * BUCKET_BYTES);
  for (let index = 0; index < bucketCount; index++) {
    const bucket = pairs + index * BUCKET_BYTES;
    let stays = bucket,
      moves = bucket + bucketCount * BUCKET_BYTES;
    for (let place = bucket; place < bucket + BUCKET_BYTES; place += PAIR_BYTES) {
      const pair = v128.load(place);
      v128.store(place, i32x4.splat(0));
      const isMoved = (i32x4.extract_lane(pair, 0) & bucketCount) != 0;
      v128.store(isMoved ? moves : stays, pair);
      if (isMoved) moves += PAIR_BYTES;
      else stays += PAIR_BYTES;
    }
  }
}
