import { describe, Refusal } from "../features/refusal.js";
import { type Label, RowError } from "../features/row.js";
import { RowList } from "../features/row-source.js";
import { isList } from "../features/type-guards.js";
import { checkWeight } from "../features/weight.js";
import { internalsOf } from "../model/classifier.js";
import { SLICE_ROWS } from "../model/slices.js";
import { EventReader, type ReadEvent, readId } from "./event-reader.js";
import type { EventMachine } from "./machine.js";

/** Checks all of a call's arguments before the machine gets any, so that a call that throws has changed nothing. */
export class Checks {
  private readonly reader: EventReader;

  constructor(private readonly machine: EventMachine) {
    this.reader = new EventReader(machine.settings, machine.model.options.seed);
  }

  events(given: unknown): ReadEvent[] {
    if (!Array.isArray(given)) throw new TypeError(`events must be an array, not ${describe(given)}`);
    const events = each(given, (event) => this.reader.read(event));
    const rows = new RowList(events.map(({ fields }) => fields));
    const { encoder } = internalsOf(this.machine.model);
    for (let from = 0; from < rows.count; from += SLICE_ROWS)
      encoder.encode(rows, from, Math.min(rows.count, from + SLICE_ROWS));
    return events;
  }

  /** An event needs no id. */
  eventIds(given: unknown, count: number): (string | undefined)[] {
    if (given === undefined) return [];
    return each(listOf(given, "ids", count, "events"), (id) =>
      id === undefined || id === null ? undefined : readId(id),
    );
  }

  labelIds(given: unknown): string[] {
    return each(listOf(given, "ids"), readId);
  }

  /** A class takes its place only once one of its labels is accepted. */
  labels(given: unknown, count: number, of: string): Label[] {
    const { classes } = this.machine.trainer;
    const known = classes.count;
    try {
      return each(listOf(given, "labels", count, of), (label) => classes.labels[classes.admit(label)]);
    } finally {
      if (classes.count > known) classes.rollBack(known);
    }
  }

  weights(given: unknown, count: number, of: string): number[] {
    if (given === undefined) return [];
    const { weightRefuser } = internalsOf(this.machine.model).encoder;
    return each(listOf(given, "weights", count, of), (weight) => checkWeight(weight, weightRefuser));
  }
}

function listOf(given: unknown, name: string, count?: number, of?: string): ArrayLike<unknown> {
  if (!isList(given)) throw new TypeError(`${name} must be an array, not ${describe(given)}`);
  if (count !== undefined && given.length !== count) {
    throw new TypeError(`there are ${count} ${of} but ${given.length} ${name}`);
  }
  return given;
}

function each<Checked>(items: ArrayLike<unknown>, check: (item: unknown) => Checked): Checked[] {
  const checked: Checked[] = [];
  try {
    for (let row = 0; row < items.length; row++) checked.push(check(items[row]));
  } catch (error) {
    throw error instanceof Refusal ? new RowError(error.message, checked.length, error.field) : error;
  }
  return checked;
}
