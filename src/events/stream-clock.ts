import type { State } from "../storage/container.js";
import { COUNT, type Saved } from "../storage/saved.js";

const HOUR = 3_600;
const DAY = 24 * HOUR;
/** Any time that `readTime` gives, and any span between two, in seconds. */
export const SECONDS = [-1e14, 1e14] as const;

/** One event may move the clock by this many times the longest recent gap, within these bounds. */
const GAP_MARGIN = 10;
const LEAST_LEAP = HOUR;
const MOST_LEAP = 400 * DAY;
const GAP_KEPT = 0.999;
/** The first events say little about the stream's pace. */
const YOUNG_EVENTS = 30;
/** Up to this far behind the clock, an event is only late. */
const MOST_LATE = 30 * DAY;
/** A longer leap is a change of calendar, in which no time passes. */
const LONGEST_PAUSE = 3_650 * DAY;
/** This many events in a row confirm a leap. */
export const WITNESSES = 16;

/**
 * Seconds since the stream began, going by its events' own times. It never runs backward, and a few events with wrong
 * times cannot move it. All arguments are in Unix seconds.
 */
export class StreamClock {
  now = 0;
  /** Events in a row, up to the latest, whose times it has not believed. */
  doubted = 0;
  /** The Unix time at which `now` was 0. */
  private origin: number | undefined;
  private believed = 0;
  private longestGap = 0;
  lastDoubted = 0;
  /** The Unix time from which a run of old events took it back, until it returns. */
  private left: number | undefined;

  get unixTime(): number | undefined {
    return this.origin === undefined ? undefined : this.origin + this.now;
  }

  believes(time: number): boolean {
    const lead = this.leadOf(time);
    if (Math.abs(lead) <= LEAST_LEAP) return true;
    const youth = YOUNG_EVENTS / this.believed;
    const youngLeap = MOST_LEAP * youth * youth;
    // A young clock may itself have been set by a wrong time.
    if (lead < 0) return lead >= -(youngLeap > DAY ? DAY : MOST_LATE);
    return lead <= Math.min(MOST_LEAP, Math.max(GAP_MARGIN * this.longestGap, youngLeap));
  }

  /** Whether an event of this time would move the clock there, by itself or as the last witness of a leap. */
  wouldFollow(time: number): boolean {
    return this.believes(time) || this.witnessesOf(time) >= Math.min(WITNESSES, this.believed);
  }

  /** The stream's time of an event, if its own is true. */
  timeOf(time: number): number {
    const lead = this.leadOf(time);
    return lead < -MOST_LATE || lead > LONGEST_PAUSE ? this.now : this.now + lead;
  }

  /** Takes an event's time. Returns whether it confirms the doubted ones before it. */
  follow(time: number): boolean {
    if (this.believes(time)) {
      this.longestGap = Math.max(this.leadOf(time), GAP_KEPT * this.longestGap);
      this.believed++;
      this.advance(time);
      return false;
    }
    const previous = this.lastDoubted;
    this.doubted = this.witnessesOf(time);
    this.lastDoubted = time;
    if (this.doubted < Math.min(WITNESSES, this.believed)) return false;
    const confirmed = this.doubted > 1 ? Math.min(time, previous) : time;
    const lead = this.leadOf(confirmed);
    if (lead < 0) [this.left, this.longestGap] = [confirmed - lead, 0];
    if (lead < 0 || lead > LONGEST_PAUSE) this.origin = confirmed - this.now;
    else this.longestGap = lead;
    this.advance(confirmed);
    return true;
  }

  /** Believes any later time. */
  advance(time: number): void {
    this.origin ??= time;
    // The way back is no pause, or a batch of old events would expire and decay everything.
    if (this.left !== undefined && this.leadOf(time) > this.left - time) {
      this.origin = Math.max(this.origin, Math.min(time, this.left) - this.now);
      this.left = undefined;
    }
    this.now = Math.max(this.now, time - this.origin);
    this.doubted = 0;
  }

  save(): State {
    const { now, doubted, origin, believed, longestGap, lastDoubted, left } = this;
    return { now, doubted, origin, believed, longestGap, lastDoubted, left };
  }

  restore(saved: Saved): void {
    this.now = saved.at("now").number([0, SECONDS[1]]);
    this.doubted = saved.at("doubted").integer([0, WITNESSES]);
    this.origin = saved.at("origin").isAbsent ? undefined : saved.at("origin").number(SECONDS);
    this.believed = saved.at("believed").integer(COUNT);
    this.longestGap = saved.at("longestGap").number(SECONDS);
    this.lastDoubted = saved.at("lastDoubted").number(SECONDS);
    this.left = saved.at("left").isAbsent ? undefined : saved.at("left").number(SECONDS);
  }

  private witnessesOf(time: number): number {
    return Math.abs(time - this.lastDoubted) <= MOST_LEAP ? this.doubted + 1 : 1;
  }

  private leadOf(time: number): number {
    return this.origin === undefined ? 0 : time - this.origin - this.now;
  }
}
