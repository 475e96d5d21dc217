import { describe } from "../features/refusal.js";
import { type Label, RowError } from "../features/row.js";
import { sequence } from "../math/arithmetic.js";
import type { Checks } from "./checks.js";
import { DelayedLabels } from "./delayed-labels.js";
import type { EventMachine } from "./machine.js";
import type { EventSettings } from "./options.js";
import type { LabelDelay, LogReplay, Replayed } from "./replay-port.js";
import { readDuration } from "./time.js";

type Delay = Exclude<LabelDelay, { duration: string }>;

/** Starts with a character that no sensible id has. */
const ID_PREFIX = "\0";

export class Replay implements LogReplay {
  private readonly delayed = new DelayedLabels();
  private readonly delay: Delay;
  private hasLabels: boolean;

  /** `change` runs commands and collects their predictions. */
  constructor(
    private readonly machine: EventMachine,
    private readonly checks: Checks,
    delay: LabelDelay,
    private readonly change: (commands: () => void) => Replayed["predictions"],
  ) {
    this.delay = readDelay(delay, machine.settings);
    this.hasLabels = machine.trainer.tally().length > 0;
  }

  push(given: readonly unknown[], labels: readonly (Label | null)[], weights?: ArrayLike<unknown>): Replayed {
    const { machine, delay } = this;
    const events = this.checks.events(given);
    this.checkLabels(labels, weights);
    const times = events.map(({ time }) => (time === undefined ? undefined : Math.round(1000 * time)));
    const waitsUnlabelled = machine.settings.feedback.defaultLabel !== undefined;
    let beforeLabels = 0;
    const predictions = this.change(() => {
      events.forEach((event, row) => {
        const serial = machine.counters.scored;
        const time = times[row] as number;
        // A wrong time must not bring on every label. But they must come before a confirmed leap expires their events.
        if ("rows" in delay) this.giveLabels(serial);
        else if (machine.clock.wouldFollow(time / 1000)) this.giveLabels(time);
        this.hasLabels ||= waitsUnlabelled && machine.counters.expired > 0;
        if (!this.hasLabels) beforeLabels++;
        const [id, label] = [ID_PREFIX + serial, labels[row]];
        machine.score(event, label !== null || waitsUnlabelled ? id : undefined);
        if (label === null) return;
        const due = "rows" in delay ? serial + 1 + delay.rows : time + delay.milliseconds;
        this.delayed.add({ due, serial, id, label, weight: (weights?.[row] as number | undefined) ?? 1 });
      });
    });
    return { predictions, times, beforeLabels };
  }

  finish(): void {
    this.change(() => this.giveLabels(Number.POSITIVE_INFINITY));
  }

  /** Each class takes its place now, since it could not be refused by the time that its label is due. */
  private checkLabels(labels: readonly (Label | null)[], weights: ArrayLike<unknown> | undefined): void {
    const rows = sequence(labels.length).filter((row) => labels[row] !== null);
    try {
      this.checks.weights(weights && rows.map((row) => weights[row]), rows.length, "labels");
      const known = this.checks.labels(
        rows.map((row) => labels[row]),
        rows.length,
        "labels",
      );
      for (const label of new Set(known)) this.machine.trainer.classes.admit(label);
    } catch (error) {
      throw error instanceof RowError ? new RowError(error.reason, rows[error.row], error.field) : error;
    }
  }

  private giveLabels(now: number): void {
    for (let due = this.delayed.takeDue(now); due !== undefined; due = this.delayed.takeDue(now)) {
      this.machine.label(due.id, due.label, due.weight, false);
      this.hasLabels = true;
    }
  }
}

function readDelay(delay: LabelDelay, { time, feedback }: EventSettings): Delay {
  if ("rows" in delay) return delay;
  const milliseconds = "duration" in delay ? readDuration(delay.duration) : delay.milliseconds;
  if (milliseconds === undefined) {
    const expected = 'a whole number from 0 or a time in s, m, h or d, such as "7d"';
    throw new TypeError(`option "delay" must be ${expected}, not ${describe(Object.values(delay)[0])}`);
  }
  if (time === undefined) throw new TypeError('a delay in time needs a model with the option "time"');
  if (milliseconds > 1000 * feedback.maxAgeSeconds && feedback.defaultLabel === undefined) {
    const limit = `feedback.maxAgeSeconds is ${feedback.maxAgeSeconds}`;
    throw new TypeError(
      `the delay is ${milliseconds / 1000} seconds, but ${limit}, so every label would come too late`,
    );
  }
  return { milliseconds };
}
