import type { State } from "../storage/container.js";
import type { Saved } from "../storage/saved.js";
import type { Fields } from "./event-reader.js";

/** A record names a number field by its place, in a byte. */
const MOST_NUMBERS = 255;
const MOST_STRINGS = 32;
/** Holds the set of the string fields that an event lacks. */
export const MISSING_FIELDS = "missing fields";

/** The fields that scored events have had, in order of first appearance. */
export class FieldCatalogue {
  numbers: string[] = [];
  private strings: string[] = [];
  private readonly places = new Map<string, number>();

  placeOf(name: string): number | undefined {
    return this.places.get(name);
  }

  /** Lists an event's new fields, in order of name so that the order of its keys changes nothing. */
  admit(fields: Fields): void {
    let fresh: string[] | undefined;
    for (const name in fields) {
      if (!this.hasRoomFor(name, fields[name])) continue;
      fresh ??= [];
      fresh.push(name);
    }
    for (const name of fresh?.sort() ?? []) {
      if (!this.hasRoomFor(name, fields[name])) continue;
      if (typeof fields[name] === "number") this.places.set(name, this.numbers.push(name) - 1);
      else this.strings.push(name);
    }
  }

  /** A tree can ask whether a number is missing, but a missing string would leave nothing to ask about. */
  markMissing(fields: Fields): void {
    if (this.strings.length === 0) return;
    const missing = this.strings.filter((name) => !Object.hasOwn(fields, name));
    if (missing.length > 0) fields[MISSING_FIELDS] ??= missing;
  }

  save(): State {
    return { numbers: this.numbers, strings: this.strings };
  }

  restore(saved: Saved): void {
    const names = (key: string, most: number): string[] =>
      saved
        .at(key)
        .list([0, most])
        .map((item) => item.text());
    this.numbers = names("numbers", MOST_NUMBERS);
    this.strings = names("strings", MOST_STRINGS);
    for (const [place, name] of this.numbers.entries()) this.places.set(name, place);
  }

  private hasRoomFor(name: string, value: unknown): boolean {
    if (typeof value === "number") return !this.places.has(name) && this.numbers.length < MOST_NUMBERS;
    const isString = typeof value === "string" || Array.isArray(value);
    return isString && this.strings.length < MOST_STRINGS && name !== MISSING_FIELDS && !this.strings.includes(name);
  }
}
