import type { Label } from "../features/row.js";
import { DERIVED_MARK, ExtendedRow } from "../features/row-source.js";
import { exp } from "../math/exp-log.js";
import type { Subject } from "../model/explanation/parts.js";
import type { State } from "../storage/container.js";
import type { Saved } from "../storage/saved.js";
import type { Arena } from "../wasm/heap.js";
import type { ReadEvent } from "./event-reader.js";
import { FieldCatalogue } from "./field-catalogue.js";
import { History } from "./history/history.js";
import type { EventSettings } from "./options.js";

const HOUR = 3_600;
const DAY = 24 * HOUR;
const CODES_AN_HOUR = 10;
/** From Monday, so that the weekend is at one end. The first day of Unix time was a Thursday. */
const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const FIRST_WEEKDAY = 3;

/** Turns events into the rows that the classifier sees: their own fields, the hour and weekday, and their history. */
export class FeatureBuilder {
  readonly catalogue = new FieldCatalogue();
  readonly history: History | undefined;
  /** What the classifier calls each derived feature. It only grows. */
  readonly derivedNames: string[] = [];
  private readonly calendarCodes: number;
  private events: ReadEvent[] = [];
  private rows: ExtendedRow[] = [];
  /** Shared by the rows since the last `takeRows`. */
  private codes = new Uint8Array(0);
  private used = 0;

  constructor(
    arena: Arena,
    private readonly settings: EventSettings,
    positive: Label | undefined,
  ) {
    this.calendarCodes = settings.time === undefined ? 0 : 2;
    if (settings.entities.length > 0)
      this.history = new History(arena, settings, positive, this.calendarCodes, (codes, rows) =>
        this.buildRows(codes, rows),
      );
  }

  /** Lets an event's new fields have a history from now on. */
  admit({ fields }: ReadEvent): void {
    const { catalogue, history } = this;
    catalogue.admit(fields);
    if (history?.hasRoomFor(catalogue.numbers)) history.compare(catalogue.numbers);
  }

  /** Asks for an event's row, with its history as of now. It changes no history. */
  add(event: ReadEvent, time: number): void {
    if (this.history !== undefined) this.catalogue.markMissing(event.fields);
    // First, since it may build the rows of the events before.
    this.history?.read(event, time);
    this.events.push(event);
  }

  /** The rows asked for since the last call. They hold until the next. */
  takeRows(): ExtendedRow[] {
    if (this.history === undefined) this.buildRows(undefined, this.events.length);
    else this.history.run();
    const { rows } = this;
    this.events = [];
    this.rows = [];
    this.used = 0;
    return rows;
  }

  /** A derived feature and its code in words, or undefined for a field of the user's. */
  describe(name: string, code = 0): Pick<Subject, "field" | "value"> | undefined {
    if (name[0] !== DERIVED_MARK) return undefined;
    const place = Number(name.slice(1));
    const { time } = this.settings;
    if (place < this.calendarCodes) {
      return place === 0
        ? { field: `${time}: hour, UTC`, value: code / CODES_AN_HOUR }
        : { field: `${time}: weekday, UTC`, value: WEEKDAYS[code] };
    }
    const feature = this.history?.features[place - this.calendarCodes];
    if (feature === undefined) return undefined;
    const { scale, offset, show } = feature.coding;
    return { field: feature.name, value: show(exp((code - offset) / scale)) };
  }

  save(): State {
    return { catalogue: this.catalogue.save(), history: this.history?.save() };
  }

  restore(saved: Saved): void {
    this.catalogue.restore(saved.at("catalogue"));
    this.history?.restore(saved.at("history"), this.catalogue.numbers);
    this.nameFeatures();
  }

  /** Returns how many there are. Names of one length keep their order in the classifier. */
  nameFeatures(): number {
    const { derivedNames } = this;
    const count = this.calendarCodes + (this.history?.features.length ?? 0);
    while (derivedNames.length < count) derivedNames.push(DERIVED_MARK + String(derivedNames.length).padStart(4, "0"));
    return count;
  }

  private buildRows(history: Uint8Array | undefined, count: number): void {
    const width = this.nameFeatures();
    if (this.used + count * width > this.codes.length) {
      // Earlier rows keep the old buffer.
      this.codes = new Uint8Array(2 * (this.used + count * width));
      this.used = 0;
    }
    const { codes, rows } = this;
    if (history !== undefined) codes.set(history, this.used);
    for (let row = 0; row < count; row++, this.used += width) {
      const { time, fields } = this.events[rows.length];
      if (time !== undefined) {
        const day = Math.floor(time / DAY);
        codes[this.used] = ((time - day * DAY) * CODES_AN_HOUR) / HOUR;
        codes[this.used + 1] = (((day + FIRST_WEEKDAY) % 7) + 7) % 7;
      }
      rows.push(new ExtendedRow(fields, this.derivedNames, codes, this.used, width));
    }
  }
}
