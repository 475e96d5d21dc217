import { ln } from "../lanes";
import { logOf, positive, valueAt } from "./counters";
import { PAIR_EVENTS, PAIR_FIRST_SEEN, PAIR_LABELS, PAIR_RARE_LABELS } from "./pairs";
import * as at from "./table";
import { Table } from "./table";

// Readings are positive f32, so that each can be coded by its logarithm. src/events/history/features.ts names them.
//   An entity: its events by half-life (8); the seconds since its last event and since its first; 2 if the event has
//     no such entity, or else 1; a spare.
//   Then for each class: its odds by half-life (8); its quick and slow shares; the seconds since its last label, and
//     since its run began.
//   Then for each number: the value over its means (4); those means over the longest (3); e to the asinh of its z-score.
//   A pair: its events; the seconds since its first; the odds of the rarer classes; a spare.
export const ENTITY_READINGS = 12;
export const CLASS_READINGS = 12;
export const NUMBER_READINGS = 8;
export const PAIR_READINGS = 4;

const NEVER: f32 = 1e9;
/** A share is smoothed with this many labels at the stream's share, and a mean with this many values at the longest. */
const PRIOR: f32 = 0.5;


@inline
function since(time: f64, stamp: f32): f32 {
  return stamp == 0 ? NEVER : max<f32>(0, f32(time + 1) - stamp) + 60;
}

/**
 * How many events a class's labels are a share of. Rare labels that come early have come for the waiting events too,
 * so `early`, from 0 to 1, of those count.
 */
function judged(table: Table, record: usize, half: i32, early: f32): v128 {
  let labels = f32x4.splat(0);
  for (let block = record + at.CLASSES; block < at.numbersAt(table, record); block += at.CLASS_BYTES) {
    labels = f32x4.add(labels, v128.load(block + half));
  }
  const waiting = f32x4.pmax(f32x4.splat(0), f32x4.sub(v128.load(record + at.EVENTS + half), labels));
  return f32x4.add(labels, f32x4.mul(waiting, f32x4.splat(early)));
}

/** Writes each class's share of the whole stream, as f32. */
export function findUsualShares(table: Table, stream: usize, early: f32, shares: usize): void {
  const total = f32x4.extract_lane(judged(table, stream, 16, early), 3) + 2 * PRIOR;
  for (let label = 0; label < table.classCount; label++) {
    store<f32>(shares + (label << 2), (load<f32>(stream + at.CLASSES + label * at.CLASS_BYTES, 28) + PRIOR) / total);
  }
}


@inline
function smoothedOdds(labels: v128, total: v128, usual: f32, prior: f32): v128 {
  const share = f32x4.div(f32x4.add(labels, f32x4.splat(usual * prior)), f32x4.add(total, f32x4.splat(prior)));
  return f32x4.div(share, f32x4.sub(f32x4.splat(1.001), share));
}

/** Both records must have decayed to `time`. Returns the end of what it wrote. */
export function readEntity(
  table: Table,
  record: usize,
  stream: usize,
  isMissing: bool,
  time: f64,
  early: f32,
  values: usize,
  shares: usize,
  out: usize,
): usize {
  v128.store(out, f32x4.add(v128.load(record, at.EVENTS), f32x4.splat(0.05)));
  v128.store(out, f32x4.add(v128.load(record, at.EVENTS + 16), f32x4.splat(0.05)), 16);
  const first = load<f32>(record, at.FIRST_SEEN);
  const gap = first == 0 ? NEVER : f32(abs(time - load<f64>(record, at.LAST_SEEN))) + 1;
  v128.store(out, f32x4(gap, first == 0 ? 1 : since(time, first), isMissing ? 2 : 1, 1), 32);
  out += ENTITY_READINGS << 2;

  const short = judged(table, record, 0, early),
    long = judged(table, record, 16, early);
  let block = record + at.CLASSES;
  for (let label = 0; label < table.classCount; label++, block += at.CLASS_BYTES, out += CLASS_READINGS << 2) {
    const usual = load<f32>(shares + (label << 2));
    // The stream has labels enough to be smoothed with half a label of the class itself.
    const prior = record == stream ? PRIOR / usual : PRIOR;
    v128.store(out, smoothedOdds(v128.load(block), short, usual, prior));
    v128.store(out, smoothedOdds(v128.load(block, 16), long, usual, prior), 16);
    store<f32>(out, load<f32>(block, at.QUICK_SHARE) + 0.01, 32);
    store<f32>(out, load<f32>(block, at.SLOW_SHARE) + 0.01, 36);
    store<f32>(out, since(time, load<f32>(block, at.LAST_LABEL)), 40);
    store<f32>(out, since(time, load<f32>(block, at.RUN_START)), 44);
  }
  for (let number = 0; number < table.numberCount; number++, block += at.NUMBER_BYTES, out += NUMBER_READINGS << 2) {
    if (record == stream) continue;
    readNumber(block, load<f32>(stream + block - record, at.LOG_VARIANCE), valueAt(values, number), out);
  }
  return out;
}

/** With nothing to compare, every reading is 1. */
@inline
function readNumber(block: usize, usualVariance: f32, value: f32, out: usize): void {
  const counts = v128.load(block),
    means = v128.load(block, at.MEANS);
  const count = f32x4.extract_lane(counts, 3);
  v128.store(out, f32x4.splat(1));
  v128.store(out, f32x4.splat(1), 16);
  if (count == 0) return;
  const longest = v128.shuffle<f32>(means, means, 3, 3, 3, 3);
  const trust = f32x4.div(counts, f32x4.add(counts, f32x4.splat(PRIOR)));
  const smoothed = positive(f32x4.add(longest, f32x4.mul(trust, f32x4.sub(means, longest))));
  v128.store(out, f32x4.div(smoothed, positive(longest)), 16);
  if (isNaN(value)) return;
  v128.store(out, f32x4.div(positive(f32x4.splat(value)), smoothed));
  const variance = (count * load<f32>(block, at.LOG_VARIANCE) + usualVariance + 1e-9) / (count + 1);
  const z = (logOf(value) - load<f32>(block, at.LOG_MEAN)) / sqrt(variance);
  const size = abs(z) + sqrt(z * z + 1);
  store<f32>(out, z < 0 ? 1 / size : size, 28);
}

/** `pair` is 0 for two that are not known together. */
export function readPair(pair: usize, time: f64, early: f32, usual: f32, out: usize): void {
  let events: f32 = 0,
    labels: f32 = 0,
    rareLabels: f32 = 0,
    age: f32 = 1;
  if (pair != 0) {
    events = f32(load<u16>(pair, PAIR_EVENTS));
    labels = f32(load<u16>(pair, PAIR_LABELS));
    rareLabels = f32(load<u16>(pair, PAIR_RARE_LABELS));
    age = max<f32>(0, f32(time) - load<f32>(pair, PAIR_FIRST_SEEN)) + 60;
  }
  const total = labels + early * max<f32>(0, events - labels);
  const odds = f32x4.extract_lane(smoothedOdds(f32x4.splat(rareLabels), f32x4.splat(total), usual, PRIOR), 0);
  v128.store(out, f32x4(events + 0.5, age, odds, 1));
}

/**
 * code = scale * ln(reading) + offset, rounded and held within a byte. For each four features, `plan` has the places of
 * their readings as i32, then their scales, then their offsets. It writes whole fours.
 * One byte keeps a waiting event small, and the trees bin more coarsely anyway.
 */
export function encode(readings: usize, plan: usize, count: i32, codes: usize): void {
  for (let feature = 0; feature < count; feature += 4, plan += 48) {
    let four = v128.load32_zero(readings + (load<i32>(plan) << 2));
    four = v128.load32_lane(readings + (load<i32>(plan, 4) << 2), four, 1);
    four = v128.load32_lane(readings + (load<i32>(plan, 8) << 2), four, 2);
    four = v128.load32_lane(readings + (load<i32>(plan, 12) << 2), four, 3);
    const scaled = f32x4.add(f32x4.mul(ln(four), v128.load(plan, 16)), v128.load(plan, 32));
    const held = f32x4.pmin(f32x4.splat(255), f32x4.pmax(f32x4.splat(0), scaled));
    // Adding 2^23 rounds to an integer, and leaves it in the low bits.
    const rounded = f32x4.add(held, f32x4.splat(8388608));
    v128.store32_lane(
      codes + feature,
      i8x16.shuffle(rounded, rounded, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
      0,
    );
  }
}
