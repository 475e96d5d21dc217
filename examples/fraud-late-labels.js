// Scores made-up payments from the history of their card, merchant and device, and learns from chargebacks alone.
// Run: node examples/fraud-late-labels.js [SEED]. It prints a line a week.
import { generate } from "skewstream/evaluate";
import { EventClassifier } from "skewstream/events";

const DAY = 86_400_000;
const [WEEKS, WAIT_DAYS] = [6, 7];

const model = new EventClassifier({
  time: "time",
  entities: ["card", "merchant", "device"],
  positive: "fraud",
  // No news is good news: a payment with no chargeback in a week is learned as fine.
  feedback: { maxAgeSeconds: WAIT_DAYS * 86_400, defaultLabel: "fine" },
  // The team can review one payment in a hundred.
  decision: { flagShare: 0.01 },
});

/** Says whether to review the payment. @type {(id: string, payment: Record<string, string | number | null>) => boolean} */
const onPayment = (id, payment) => model.score(payment, { id }).label === "fraud";

/** A chargeback that comes after the wait corrects the default label. @type {(id: string) => void} */
const onChargeback = (id) => void model.label(id, "fraud");

// The rest plays the world. The model hears of a fraud only by its chargeback, 2 to 11 days later.
function* paymentsByDay() {
  let firstDay;
  for (const { rows, labels } of generate("payments", { seed: Number(process.argv[2] ?? 1) })) {
    for (const [row, { id, ...payment }] of rows.entries()) {
      const day = Math.floor(Date.parse(payment.time) / DAY);
      firstDay ??= day;
      yield { day: day - firstDay, id, payment, isFraud: labels[row] === "fraud" };
    }
  }
}

/** The ids that are charged back on each day. @type {Map<number, string[]>} */
const chargebacks = new Map();
let [today, payments, frauds, caught, falseAlarms] = [0, 0, 0, 0, 0];

console.log(`Labels come late, so nothing is flagged until the first ${WAIT_DAYS}-day wait has ended.`);
for (const { day, id, payment, isFraud } of paymentsByDay()) {
  if (day > today && day % 7 === 0) {
    const { learned, corrected, waiting } = model.status();
    const found = `${payments} payments, caught ${caught} of ${frauds} frauds, ${falseAlarms} false alarms`;
    console.log(`week ${day / 7}: ${found}; ${learned} learned, ${corrected} corrected, ${waiting} waiting`);
    if (day === 7 * WEEKS) break;
    [payments, frauds, caught, falseAlarms] = [0, 0, 0, 0];
  }
  today = day;
  chargebacks.get(day)?.forEach(onChargeback);
  chargebacks.delete(day);

  const isFlagged = onPayment(id, payment) && day >= WAIT_DAYS;
  payments++;
  if (isFraud) {
    const due = day + 2 + (frauds++ % 10);
    chargebacks.set(due, [...(chargebacks.get(due) ?? []), id]);
  }
  if (isFlagged && isFraud) caught++;
  else if (isFlagged) falseAlarms++;
}
model.dispose();
