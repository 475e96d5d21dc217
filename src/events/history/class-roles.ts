import type { Label } from "../../features/row.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { EVENT_LIMITS } from "../limits.js";
import { SECONDS } from "../stream-clock.js";

/** A class takes over as the commonest once it has this many times the labels, so that two even ones do not take turns. */
const TAKE_OVER = 2;
/** A mean delay is that of about this many of the latest labels. */
const DELAY_MEMORY = 500;
const SHARED_NAME = "the other classes";

/** Which class has which counters, which is the commonest, and how long each one's labels take to come. */
export class ClassRoles {
  /** The positive class, if one is named, is always the second. */
  names: (string | null)[];
  reference = 0;
  private counts = [0, 0];
  private delays = [0, 0];

  constructor(
    private readonly positive: Label | undefined,
    defaultLabel: Label | undefined,
  ) {
    const [rare, common] = [positive, defaultLabel].map((label) => (label === undefined ? null : String(label)));
    this.names = [common === rare ? null : common, rare];
  }

  /** Undefined until the commonest class has had a label. */
  get commonDelay(): number | undefined {
    return this.counts[this.reference] > 0 ? this.delays[this.reference] : undefined;
  }

  /** From 0, if the rarer classes' labels come no sooner than the commonest's, to 1 if they come at once. */
  get earliness(): number {
    const { counts, delays, commonDelay } = this;
    if (commonDelay === undefined) return 1;
    let count = 0;
    let total = 0;
    for (let label = 0; label < counts.length; label++) {
      if (label === this.reference) continue;
      count += counts[label];
      total += counts[label] * delays[label];
    }
    return total < count * commonDelay ? 1 - total / (count * commonDelay) : 0;
  }

  /** Whether later classes already share the last counters, so that one more changes nothing. */
  get isSharing(): boolean {
    return this.names[EVENT_LIMITS.countedClasses - 1] === SHARED_NAME;
  }

  /** The class's place, which it is given if it has none. */
  admit(name: string): number {
    const { names } = this;
    const known = names.indexOf(name);
    if (known >= 0) return known;
    const free = names.indexOf(null);
    const place = free >= 0 ? free : Math.min(names.length, EVENT_LIMITS.countedClasses - 1);
    names[place] = names[place] ? SHARED_NAME : name;
    this.counts[place] ??= 0;
    this.delays[place] ??= 0;
    return place;
  }

  /** The place of a class that has been admitted. Whatever a damaged save says, it is one that has counters. */
  placeOf(name: string): number {
    const known = this.names.indexOf(name);
    return known >= 0 ? known : this.names.length - 1;
  }

  count(label: number, delay: number): void {
    const count = ++this.counts[label];
    this.delays[label] += (delay - this.delays[label]) / Math.min(count, DELAY_MEMORY);
  }

  /** Whether a class should now be the reference. One that was named as rare never is, and a default label yields last. */
  outnumbers(label: number, hasDefault: boolean): boolean {
    const { counts, reference } = this;
    if (label === 1 && this.positive !== undefined) return false;
    return counts[label] > TAKE_OVER * counts[reference] && !(hasDefault && counts[reference] === 0);
  }

  save(): State {
    const { names, reference, counts, delays } = this;
    return { names, reference, counts, delays };
  }

  restore(saved: Saved): void {
    const names = saved.at("names").list([2, EVENT_LIMITS.countedClasses]);
    this.names = names.map((name) => (name.isAbsent ? null : name.text()));
    this.reference = saved.at("reference").integer([0, names.length - 1]);
    this.counts = saved.at("counts").numbers(names.length, COUNT);
    this.delays = saved.at("delays").numbers(names.length, SECONDS);
  }
}
