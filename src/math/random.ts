import { scramble } from "./scramble.js";

/** A scrambled counter: the whole state is one integer, and every machine gets the same 2^32 numbers in a cycle. */
export class Random {
  constructor(public state: number) {}

  /** 32 random bits, as a signed integer. */
  bits(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return scramble(this.state);
  }

  /** From 0 up to, but not, 1. */
  fraction(): number {
    return (this.bits() >>> 0) / 2 ** 32;
  }

  /** `count` of the items, or all if there are fewer, in their order. */
  sample<Item>(items: readonly Item[], count: number): Item[] {
    const chosen: Item[] = [];
    for (let index = 0; index < items.length && chosen.length < count; index++) {
      if (this.fraction() * (items.length - index) < count - chosen.length) chosen.push(items[index]);
    }
    return chosen;
  }
}
