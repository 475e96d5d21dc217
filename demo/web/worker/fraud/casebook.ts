import { LISTED_DAYS, WAIT_DAYS } from "../../fraud-terms.js";
import type { Payment } from "./feed.js";
import type { PlainReason } from "./reasons.js";

const RECORD_DAYS = 28;

export interface Alert {
  id: string;
  payment: Payment;
  /** The probability of fraud, and its reasons, at the moment of the payment. */
  score: number;
  reasons: PlainReason[];
  /** In Unix milliseconds. Absent until a chargeback has come. */
  chargedBackAt?: number;
}

interface Tally {
  payments: number;
  /** Payments charged back so far, and those of them that were alerts. */
  frauds: number;
  caught: number;
  fraudAmount: number;
  caughtAmount: number;
}

export interface DeskDay extends Tally {
  start: number;
  /** Highest score first. */
  alerts: Alert[];
}

export interface DeskReport {
  /** Today first. */
  days: DeskDay[];
  /** The chargebacks that came today, and those of them that were for alerts. */
  news: { chargebacks: number; caught: number };
  /** Over the latest days whose wait has ended. Later days would seem to have too little fraud. */
  record: Tally & { days: number; alerts: number };
}

/** The recent days' alerts, and what the chargebacks so far say of them. */
export class Casebook {
  /** Today first. */
  readonly #days: { day: DeskDay; amounts: Map<string, number> }[] = [];
  #news = { chargebacks: 0, caught: 0 };

  /** Gives the day's list of alerts to fill. */
  openDay(start: number): Alert[] {
    const day: DeskDay = { start, alerts: [], payments: 0, frauds: 0, caught: 0, fraudAmount: 0, caughtAmount: 0 };
    this.#days.unshift({ day, amounts: new Map() });
    this.#days.splice(WAIT_DAYS + RECORD_DAYS);
    this.#news = { chargebacks: 0, caught: 0 };
    return day.alerts;
  }

  addPayment(id: string, amount: number): void {
    const [{ day, amounts }] = this.#days;
    amounts.set(id, amount);
    day.payments++;
  }

  addChargeback(id: string, at: number): void {
    this.#news.chargebacks++;
    for (const { day, amounts } of this.#days) {
      const amount = amounts.get(id);
      if (amount === undefined) continue;
      day.frauds++;
      day.fraudAmount += amount;
      const alert = day.alerts.find((each) => each.id === id);
      if (alert === undefined) return;
      alert.chargedBackAt = at;
      day.caught++;
      day.caughtAmount += amount;
      this.#news.caught++;
    }
  }

  report(): DeskReport {
    const days = this.#days.map(({ day }) => day).filter(({ alerts }) => alerts.length > 0);
    const settled = days.slice(WAIT_DAYS);
    const total = (key: keyof Tally): number => settled.reduce((sum, day) => sum + day[key], 0);
    return {
      days: days.slice(0, LISTED_DAYS),
      news: this.#news,
      record: {
        days: settled.length,
        alerts: settled.flatMap(({ alerts }) => alerts).length,
        payments: total("payments"),
        frauds: total("frauds"),
        caught: total("caught"),
        fraudAmount: total("fraudAmount"),
        caughtAmount: total("caughtAmount"),
      },
    };
  }
}
