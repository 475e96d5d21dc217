import { sequence } from "../../../math/arithmetic.js";
import type { Random } from "../../../math/random.js";
import { type Cardholder, type Merchant, Population } from "./population.js";

const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const OUTINGS_A_DAY = 850;
/** An outing's chances of what also marks a theft, so that no sign is proof. */
const HONEST = { spree: 0.05, newPhone: 0.008, borrowedDevice: 0.01, largePurchase: 0.02, night: 0.06 };
/** A chargeback on a payment that looks like any other. */
const DISPUTED = 0.0004;

const THEFTS_A_DAY = 0.9;
const THIEVES = 8;
const BREACH_EVERY_DAYS = 14;
const BREACH_FRAUDS_A_DAY = 1.4;

export interface Purchase {
  /** From the start of the first day. */
  readonly second: number;
  readonly card: string;
  readonly merchant: Merchant;
  readonly device: string | null;
  readonly amount: number;
  readonly isFraud: boolean;
}

/** Plays out honest spending, stolen cards and compromised merchants, a day at a time. */
export class Economy {
  private readonly people: Population;
  private readonly thiefDevices: string[];
  private day = 0;
  /** Purchases that are not yet out. A burst may run past midnight. */
  private planned: Purchase[] = [];
  private breaches: { merchant: Merchant; lastDay: number }[] = [];
  private reissues: { holder: Cardholder; day: number }[] = [];

  constructor(private readonly random: Random) {
    this.people = new Population(random);
    this.thiefDevices = sequence(THIEVES).map(() => this.people.newDevice());
  }

  /** In order of time. */
  nextDay(): Purchase[] {
    this.reissueCards();
    this.moveBreaches();
    this.repeat(OUTINGS_A_DAY * this.between(0.9, 1.1), () => this.goShopping());
    this.repeat(THEFTS_A_DAY, () => this.stealCard());
    for (const { merchant } of this.breaches) this.repeat(BREACH_FRAUDS_A_DAY, () => this.chargeFalsely(merchant));

    const midnight = ++this.day * DAY;
    const today = this.planned.filter(({ second }) => second < midnight);
    this.planned = this.planned.filter(({ second }) => second >= midnight);
    return today.sort((a, b) => a.second - b.second);
  }

  private goShopping(): void {
    const { people } = this;
    const holder = people.anyHolder();
    if (this.happens(HONEST.newPhone)) holder.devices[0] = people.newDevice();
    const device = this.happens(HONEST.borrowedDevice) ? people.newDevice() : people.oneOf(holder.devices);
    let second = this.shoppingTime();
    this.repeat(this.happens(HONEST.spree) ? this.between(2, 6) : 1, () => {
      const scale = holder.budget * (this.happens(HONEST.largePurchase) ? this.between(3, 10) : 1);
      this.pay(second, holder, people.merchantOf(holder), device, scale, this.happens(DISPUTED));
      second += this.between(2 * MINUTE, HOUR);
    });
  }

  /** A thief knows neither the holder's shops nor their budget, and spends before the card is blocked. */
  private stealCard(): void {
    const { people, thiefDevices } = this;
    const holder = people.anyHolder();
    const thief = Math.floor(this.between(0, THIEVES));
    if (this.happens(0.5)) thiefDevices[thief] = people.newDevice();
    let second = this.day * DAY + this.between(0, DAY);
    // Some try the card with a small amount first.
    let scale = this.happens(0.3) ? 0.05 : this.between(1, 4);
    this.repeat(this.between(2, 8), () => {
      this.pay(second, holder, people.anyMerchant(), thiefDevices[thief], scale, true);
      second += this.between(MINUTE, 40 * MINUTE);
      scale = this.between(1.5, 5);
    });
    this.reissues.push({ holder, day: this.day + Math.ceil(this.between(1, 5)) });
  }

  /** Little but the merchant's recent chargebacks gives these away. */
  private chargeFalsely(merchant: Merchant): void {
    const holder = this.people.anyHolder();
    this.pay(this.shoppingTime(), holder, merchant, this.people.newDevice(), this.between(1, 2.5), true);
  }

  private moveBreaches(): void {
    const { day } = this;
    this.breaches = this.breaches.filter(({ lastDay }) => day <= lastDay);
    if (day % BREACH_EVERY_DAYS > 0) return;
    this.breaches.push({ merchant: this.people.anyMerchant(), lastDay: day + this.between(14, 42) });
  }

  private reissueCards(): void {
    for (const { holder, day } of this.reissues) if (day === this.day) holder.card = this.people.newCard();
    this.reissues = this.reissues.filter(({ day }) => day > this.day);
  }

  private pay(at: number, by: Cardholder, merchant: Merchant, device: string, scale: number, isFraud: boolean): void {
    this.planned.push({
      second: Math.floor(at),
      card: by.card,
      merchant,
      device: this.happens(merchant.online) ? device : null,
      amount: Math.ceil(100 * merchant.price * scale * this.people.logNormal(0.4)) / 100,
      isFraud,
    });
  }

  /** Most fall between 07:00 and 23:00, with a peak in the afternoon. */
  private shoppingTime(): number {
    const hour = this.happens(HONEST.night) ? this.between(0, 24) : 7 + this.between(0, 8) + this.between(0, 8);
    return this.day * DAY + hour * HOUR;
  }

  /** Rounds `mean` up or down at random. */
  private repeat(mean: number, action: () => void): void {
    for (let left = Math.floor(mean + this.random.fraction()); left > 0; left--) action();
  }

  private happens(chance: number): boolean {
    return this.random.fraction() < chance;
  }

  private between(low: number, high: number): number {
    return low + this.random.fraction() * (high - low);
  }
}
