import { COUNT, type Saved } from "../../storage/saved.js";
import { UNNAMED } from "./watchlist.js";

/** A field that has stepped from one constant to another this often is a clock, such as a date. */
export const CLOCK_STEPS = 2;

export type FieldProfile = {
  readonly field: number;
  /** The running mean of its distance beyond chance. */
  volatility: number;
  steps: number;
  /** Its variance inflation in a common class. A rare one has too few rows to show it, and they may come unsorted. */
  inflation: number;
};

/** What each field usually does. It outlasts refits, and the classes share it. */
export class FieldProfiles {
  profiles: FieldProfile[] = [];

  of(field: number): FieldProfile {
    const known = this.profiles.find((profile) => profile.field === field);
    return known ?? this.profiles[this.profiles.push({ field, volatility: 0, steps: 0, inflation: 1 }) - 1];
  }

  restore(saved: Saved, fieldCount: number): void {
    this.profiles = saved.list([0, fieldCount + 1]).map((item) => ({
      field: item.at("field").integer([UNNAMED, fieldCount - 1]),
      volatility: item.at("volatility").number([0, 2.001]),
      steps: item.at("steps").integer([0, CLOCK_STEPS]),
      inflation: item.at("inflation").number(COUNT),
    }));
  }
}
