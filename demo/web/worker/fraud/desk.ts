import { EventClassifier } from "../../../../src/events/index.js";
import { ALERTS_A_DAY, DAY, LISTED_DAYS, WAIT_DAYS } from "../../fraud-terms.js";
import { type Alert, Casebook, type DeskReport } from "./casebook.js";
import { type Payment, paymentFeed } from "./feed.js";
import { reasonsForFraud } from "./reasons.js";

/** The model knows nothing until the first wait has ended, and little until it has seen some dozens of frauds. */
const DAYS_WITHOUT_ALERTS = 3 * WAIT_DAYS;

/** Scores each payment as it comes, and keeps each day's highest scores for an analyst. */
class Desk {
  readonly feed = paymentFeed();
  readonly casebook = new Casebook();
  readonly model = new EventClassifier({
    time: "time",
    entities: ["card", "merchant", "device"],
    positive: "fraud",
    feedback: { maxAgeSeconds: (WAIT_DAYS * DAY) / 1000, defaultLabel: "fine" },
  });

  workDay(raisesAlerts: boolean): void {
    const { start, arrivals } = this.feed.next().value;
    const { casebook, model } = this;
    const alerts = casebook.openDay(start);
    for (const { at, id, payment } of arrivals) {
      if (payment === undefined) {
        model.advance(new Date(at));
        model.label(id, "fraud");
        casebook.addChargeback(id, at);
        continue;
      }
      if (raisesAlerts) this.#rank(id, payment, alerts);
      model.score(payment, { id });
      casebook.addPayment(id, payment.amount);
    }
  }

  /** It must come before `score`, after which the payment is part of its own history. */
  #rank(id: string, payment: Payment, alerts: Alert[]): void {
    const score = this.model.predict(payment).probabilities.fraud;
    const place = alerts.findLastIndex((alert) => alert.score >= score) + 1;
    if (place === ALERTS_A_DAY) return;
    const reasons = reasonsForFraud(this.model.explain(payment, { limit: 40 }), payment);
    alerts.splice(place, 0, { id, payment, score, reasons });
    alerts.splice(ALERTS_A_DAY);
  }
}

let desk: Desk;

/** Works through the first weeks at once, so that there are alerts with outcomes to show. */
export function openDesk(_: undefined, onProgress: (share: number) => void): DeskReport {
  desk?.model.dispose();
  desk = new Desk();
  const days = DAYS_WITHOUT_ALERTS + LISTED_DAYS;
  for (let day = 0; day < days; day++) {
    onProgress(day / days);
    desk.workDay(day >= DAYS_WITHOUT_ALERTS);
  }
  return desk.casebook.report();
}

export function workDay(): DeskReport {
  desk.workDay(true);
  return desk.casebook.report();
}
