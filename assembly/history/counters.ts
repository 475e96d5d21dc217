import { exp, ln } from "../lanes";
import * as at from "./table";
import { Table } from "./table";

/** Time passes in steps of this share of a half-life. In f32, the decay between two close events would round to none. */
const STEPS = 64;
/** A counter is halved at this count, well before an f32 stops counting. */
const MOST_COUNT: f32 = 1048576;
const MOST_VALUES: f32 = 65536;
const QUICK_RATE: f32 = 0.5;
const SLOW_RATE: f32 = 0.1;
/** A class's run has ended once its quick share is below this. */
const RUN_ENDED: f32 = 0.1;


@inline
function stepsBetween(rates: usize, from: f64, to: f64): v128 {
  const rate = f64x2.mul(v128.load(rates), f64x2.splat(STEPS));
  const steps = f64x2.sub(
    f64x2.floor(f64x2.mul(rate, f64x2.splat(from))),
    f64x2.floor(f64x2.mul(rate, f64x2.splat(to))),
  );
  return f32x4.demote_f64x2_zero(steps);
}

/** What is left of a count after that stretch, for four half-lives. `rates` has 1 over each, as f64. */
export function kept(rates: usize, from: f64, to: f64): v128 {
  if (!(to > from)) return f32x4.splat(1);
  const steps = v128.shuffle<f64>(stepsBetween(rates, from, to), stepsBetween(rates + 16, from, to), 0, 2);
  // Most of a busy entity's events fall within one step.
  if (!v128.any_true(steps)) return f32x4.splat(1);
  return exp(f32x4.mul(steps, f32x4.splat(f32(0.69314718) / f32(STEPS))));
}

/** What has all but gone goes, since denormals are slow. */
@inline
function scaleInto(target: usize, source: usize, factor: v128): void {
  const counts = f32x4.mul(v128.load(source), factor);
  v128.store(target, v128.and(counts, f32x4.gt(counts, f32x4.splat(1e-9))));
}


@inline
function keptAt(counts: usize, rates: usize, from: f64, to: f64): v128 {
  const factor = kept(rates, from, to);
  const isFull = f32x4.ge(v128.load(counts), f32x4.splat(MOST_COUNT));
  return v128.bitselect(f32x4.mul(factor, f32x4.splat(0.5)), factor, isFull);
}

/** Brings an entity's counters to a time, unless they are past it. */
export function decay(table: Table, record: usize, rates: usize, time: f64): void {
  const updated = load<f64>(record, at.UPDATED);
  const events = record + at.EVENTS;
  const short = keptAt(events, rates, updated, time),
    long = keptAt(events + 16, rates + 32, updated, time);
  if (time > updated) store<f64>(record, time, at.UPDATED);
  scaleInto(events, events, short);
  scaleInto(events + 16, events + 16, long);
  const numbers = at.numbersAt(table, record);
  for (let block = record + at.CLASSES; block < numbers; block += at.CLASS_BYTES) {
    scaleInto(block, block, short);
    scaleInto(block + 16, block + 16, long);
  }
  for (let block = numbers; block < record + table.stride; block += at.NUMBER_BYTES) scaleInto(block, block, long);
}


@inline
function addTo(counts: usize, amount: v128): void {
  v128.store(counts, f32x4.pmax(f32x4.splat(0), f32x4.add(v128.load(counts), amount)));
}

/** Near 1 + x above zero, and its mirror image below, so that any number has a logarithm. */
@inline
export function positive(x: v128): v128 {
  const size = f32x4.add(f32x4.splat(1), f32x4.abs(x));
  return v128.bitselect(f32x4.div(f32x4.splat(1), size), size, f32x4.lt(x, f32x4.splat(0)));
}


@inline
export function valueAt(values: usize, number: i32): f32 {
  return f32(max(-1e15, min(1e15, load<f64>(values + (number << 3)))));
}


@inline
export function logOf(value: f32): f32 {
  return f32x4.extract_lane(ln(positive(f32x4.splat(value))), 0);
}

/** The counters must have decayed to the event's time or later. A late event counts for what is left of it. */
export function countEvent(table: Table, record: usize, rates: usize, time: f64, values: usize): void {
  const updated = load<f64>(record, at.UPDATED);
  const long = kept(rates + 32, time, updated);
  addTo(record + at.EVENTS, kept(rates, time, updated));
  addTo(record + at.EVENTS + 16, long);
  const isNew = load<f32>(record, at.FIRST_SEEN) == 0;
  if (isNew) store<f32>(record, f32(max(0, time) + 1), at.FIRST_SEEN);
  if (isNew || time > load<f64>(record, at.LAST_SEEN)) store<f64>(record, time, at.LAST_SEEN);
  for (let number = 0, block = at.numbersAt(table, record); number < table.numberCount; number++) {
    const value = valueAt(values, number);
    if (!isNaN(value)) countValue(block, value, long);
    block += at.NUMBER_BYTES;
  }
}


@inline
function countValue(block: usize, value: f32, weight: v128): void {
  const total = f32x4.pmin(f32x4.splat(MOST_VALUES), f32x4.add(v128.load(block), weight));
  const share = f32x4.div(weight, total);
  const means = v128.load(block, at.MEANS);
  v128.store(block, total);
  v128.store(block, f32x4.add(means, f32x4.mul(share, f32x4.sub(f32x4.splat(value), means))), at.MEANS);
  const step = f32x4.extract_lane(share, 3);
  const apart = logOf(value) - load<f32>(block, at.LOG_MEAN);
  store<f32>(block, load<f32>(block, at.LOG_MEAN) + step * apart, at.LOG_MEAN);
  store<f32>(block, (1 - step) * (load<f32>(block, at.LOG_VARIANCE) + step * apart * apart), at.LOG_VARIANCE);
}

export function countLabel(table: Table, record: usize, label: i32, time: f64): void {
  for (let own = 0, block = record + at.CLASSES; own < table.classCount; own++, block += at.CLASS_BYTES) {
    const quick = load<f32>(block, at.QUICK_SHARE),
      slow = load<f32>(block, at.SLOW_SHARE);
    // Short of 0, which a share would reach only by way of denormals.
    const truth = own == label ? f32(1) : f32(1e-9);
    store<f32>(block, quick + QUICK_RATE * (truth - quick), at.QUICK_SHARE);
    store<f32>(block, slow + SLOW_RATE * (truth - slow), at.SLOW_SHARE);
    if (own != label) continue;
    addTo(block, f32x4.splat(1));
    addTo(block + 16, f32x4.splat(1));
    store<f32>(block, f32(time + 1), at.LAST_LABEL);
    if (quick < RUN_ENDED) store<f32>(block, f32(time + 1), at.RUN_START);
  }
}

/** Takes back what is left of a label that came at `time`. An entity that was forgotten since then never had it. */
export function retractLabel(record: usize, rates: usize, label: i32, time: f64): void {
  if (load<f32>(record, at.FIRST_SEEN) > f32(time + 1)) return;
  const block = record + at.CLASSES + label * at.CLASS_BYTES;
  const updated = load<f64>(record, at.UPDATED);
  addTo(block, f32x4.neg(kept(rates, time, updated)));
  addTo(block + 16, f32x4.neg(kept(rates + 32, time, updated)));
  if (load<f32>(block, at.LAST_LABEL) != f32(time + 1)) return;
  // It was the latest of its class, and when the one before it came is not kept.
  store<f32>(block, max<f32>(0, load<f32>(block, at.QUICK_SHARE) - QUICK_RATE), at.QUICK_SHARE);
  store<f32>(block, max<f32>(0, load<f32>(block, at.SLOW_SHARE) - SLOW_RATE), at.SLOW_SHARE);
  if (load<f32>(block, 28) < 0.01) store<i64>(block, 0, at.LAST_LABEL);
}
