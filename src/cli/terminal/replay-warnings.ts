import type { EventClassifier } from "../../events/event-classifier.js";
import { count } from "./results-table.js";

const HOUR = 3_600_000;
/** The log has reached a time once this many rows in a run have, so that a few wrong times do not count. */
const WITNESSES = 5;
const TOLERATED_LATE_SHARE = 0.2;
/** Dates written as numbers pass for Unix seconds in 1970. A log that counts seconds from its start has lower ones. */
const MISREAD_DATES = [
  { from: 20_000, to: 80_000, advice: "if they are a spreadsheet's day numbers, export them as dates" },
  { from: 19_000_101, to: 21_001_231, advice: "if they are dates such as 20260131, pass --date-order ymd" },
];

/** Finds what makes a replay unlike the stream that it stands for. Exports are often sorted by id, or newest first. */
export class ReplayWarnings {
  readonly #recentTimes = new Array<number>(WITNESSES).fill(Number.NEGATIVE_INFINITY);
  readonly #before: { expired: number; evicted: number };
  #reached: number;
  #earliest = Number.POSITIVE_INFINITY;
  #latest = Number.NEGATIVE_INFINITY;
  #rows = 0;
  #late = 0;

  constructor(private readonly model: EventClassifier) {
    const { expired, evicted, time } = model.status();
    this.#before = { expired, evicted };
    this.#reached = time ?? Number.NEGATIVE_INFINITY;
  }

  /** Takes each row's time, in Unix milliseconds. */
  add(time: number | undefined): void {
    if (time === undefined) return;
    this.#earliest = Math.min(this.#earliest, time);
    this.#latest = Math.max(this.#latest, time);
    if (time < this.#reached - HOUR) this.#late++;
    this.#recentTimes[this.#rows++ % WITNESSES] = time;
    this.#reached = Math.max(this.#reached, Math.min(...this.#recentTimes));
  }

  list(): string[] {
    if (this.#rows === 0) return this.#dropped();
    const warnings = MISREAD_DATES.filter(
      ({ from, to }) => this.#earliest >= 1000 * from && this.#latest <= 1000 * to,
    ).map(({ advice }) => `its times were read as Unix seconds, and all fall in 1970; ${advice}`);
    if (this.#late > TOLERATED_LATE_SHARE * this.#rows) {
      const late = `${count(this.#late)} of ${count(this.#rows)} rows are over an hour older than events before them`;
      warnings.push(`${late}; give events in order of time, oldest first`);
    }
    return [...warnings, ...this.#dropped()];
  }

  #dropped(): string[] {
    const warnings: string[] = [];
    const status = this.model.status();
    const dropped = (events: number, limit: string) => {
      if (events > 0) warnings.push(`${count(events)} events were dropped before their labels came; raise ${limit}`);
    };
    // With a default label, to expire is to be learned.
    if (this.model.options.feedback.defaultLabel === undefined) {
      dropped(status.expired - this.#before.expired, "feedback.maxAgeSeconds");
    }
    dropped(status.evicted - this.#before.evicted, "feedback.maxRows");
    return warnings;
  }
}
