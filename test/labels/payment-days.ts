import { seeded } from "../contract/streams.js";
import { learn } from "./learn.js";
import { averagePrecision, mean } from "./measures.js";

const FRAUD_SHARE = 0.01;

const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/** Fields that move with time and say nothing about the class. `time` is in days. */
export const CLOCKS = {
  "a weekday as a word": (time) => WEEKDAYS[Math.floor(time) % 7],
  "a weekday as a number": (time) => Math.floor(time) % 7,
  "an hour": (time) => Math.floor(24 * (time % 1)),
  "a row counter": (_time, position) => position,
  "an app version": (time) => `v${Math.floor(time / 3)}`,
};

/** Days of `{ row, label }`. In a fraud, `a` is moved by 2.2 and `b` is 2.5 times as wide. A clock changes nothing else. */
export function paymentDays({ dayCount = 14, perDay = 3_000, clock = undefined, seed = 1 } = {}) {
  const random = seeded(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: dayCount }, (_, day) =>
    Array.from({ length: perDay }, (_, index) => {
      const isFraud = random() < FRAUD_SHARE;
      const row = { a: normal() + (isFraud ? 2.2 : 0), b: normal() * (isFraud ? 2.5 : 1) };
      if (clock) row.clock = clock(day + index / perDay, day * perDay + index);
      return { row, label: isFraud ? "fraud" : "fine" };
    }),
  );
}

const fine = (payments) => payments.filter(({ label }) => label === "fine");
const frauds = (payments) => payments.filter(({ label }) => label === "fraud");

/** Each gives the payments whose labels come at the end of a day. */
const inTimeOrder = (days, day) => days[day];
export const BATCHES = {
  "after each day's others": (days, day) => [...fine(days[day]), ...frauds(days[day])],
  "before each day's others": (days, day) => [...frauds(days[day]), ...fine(days[day])],
  "once a week": (days, day) => [
    ...fine(days[day]),
    ...(day % 7 === 6 ? frauds(days.slice(day - 6, day + 1).flat()) : []),
  ],
};

/**
 * Predicts each day and then learns the labels that come. Scores the days after the first week, by the end of which
 * every way of batching has given some frauds.
 */
export function replay(model, days, { labelsOf = inTimeOrder, observes = false } = {}) {
  const scored = [];
  days.forEach((payments, day) => {
    const rows = payments.map(({ row }) => row);
    const isScored = day >= 7;
    let predictions = observes ? serve(model, rows) : undefined;
    // Predicting changes nothing, so a day that is not scored is predicted only if something asks.
    const predicted = () => (predictions ??= model.predictMany(rows));
    if (isScored) scored.push(predicted().map((prediction, index) => outcome(prediction, payments[index])));
    if (day < days.length - 1) learn(model, labelsOf(days, day, predicted));
  });
  const all = scored.flat();
  return {
    averagePrecision: averagePrecision(all),
    meanProbability: mean(all, "probability"),
    worstDayFlagged: Math.max(...scored.map((day) => mean(day, "isFlagged"))),
  };
}

/** As a server does: a few rows are predicted, and then observed. */
function serve(model, rows) {
  const predictions = [];
  for (let from = 0; from < rows.length; from += 100) {
    const request = rows.slice(from, from + 100);
    predictions.push(...model.predictMany(request));
    model.observe(request);
  }
  return predictions;
}

const outcome = ({ label, probabilities }, payment) => ({
  probability: probabilities.fraud ?? 0,
  isFlagged: label === "fraud",
  isRare: payment.label === "fraud",
});
