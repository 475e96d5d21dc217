import { sequence } from "../../../math/arithmetic.js";
import { exp } from "../../../math/exp-log.js";
import type { Random } from "../../../math/random.js";
import { normal } from "../concept.js";

const CARDHOLDERS = 1_500;
const MERCHANTS = 300;
const REGULAR_MERCHANTS = 6;
const LOYALTY = 0.75;

/** `price` is a usual amount, and `online` the share of payments that come from a device. */
const CATEGORIES = [
  { category: "groceries", price: 35, online: 0.2 },
  { category: "fuel", price: 50, online: 0.1 },
  { category: "dining", price: 25, online: 0.5 },
  { category: "clothes", price: 60, online: 0.8 },
  { category: "games", price: 12, online: 1 },
  { category: "electronics", price: 110, online: 0.9 },
  { category: "travel", price: 160, online: 0.95 },
] as const;

export interface Merchant {
  readonly id: string;
  readonly category: string;
  readonly price: number;
  readonly online: number;
}

export interface Cardholder {
  card: string;
  readonly devices: string[];
  readonly regulars: readonly Merchant[];
  /** Multiplies a merchant's price, so that one holder's large amount is another's usual one. */
  readonly budget: number;
}

/** A fixed number of cardholders and merchants. Cards and devices are replaced, so ids keep coming. */
export class Population {
  private readonly merchants: Merchant[];
  private readonly holders: Cardholder[];
  private cards = 0;
  private devices = 0;

  constructor(private readonly random: Random) {
    this.merchants = sequence(MERCHANTS).map((index) => {
      const { category, price, online } = this.oneOf(CATEGORIES);
      return { id: `m${index + 1}`, category, online, price: price * this.logNormal(0.3) };
    });
    this.holders = sequence(CARDHOLDERS).map(() => ({
      card: this.newCard(),
      devices: sequence(random.fraction() < 0.4 ? 2 : 1).map(() => this.newDevice()),
      regulars: sequence(REGULAR_MERCHANTS).map(() => this.anyMerchant()),
      budget: this.logNormal(0.6),
    }));
  }

  newCard(): string {
    return `c${++this.cards}`;
  }

  newDevice(): string {
    return `d${++this.devices}`;
  }

  anyHolder(): Cardholder {
    return this.byPopularity(this.holders);
  }

  anyMerchant(): Merchant {
    return this.byPopularity(this.merchants);
  }

  merchantOf({ regulars }: Cardholder): Merchant {
    return this.random.fraction() < LOYALTY ? this.oneOf(regulars) : this.anyMerchant();
  }

  oneOf<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.random.fraction() * items.length)];
  }

  /** With a median of 1. */
  logNormal(spread: number): number {
    return exp(spread * normal(this.random));
  }

  /** The first item is drawn seven times as often as the last. */
  private byPopularity<Item>(items: readonly Item[]): Item {
    const draw = this.random.fraction();
    return items[Math.floor(draw * (0.25 + 0.75 * draw) * items.length)];
  }
}
