import { Random } from "../../src/math/random.js";
import { MINUTE, START } from "./models.js";

/** Fraud comes from one shop at a time, which is soon replaced, or follows straight on a card's last payment. */
export function cardLog(count) {
  const random = new Random(1);
  const below = (limit) => Math.floor(random.fraction() * limit);
  const shops = Array.from({ length: 20 }, (_, shop) => shop);
  let card = 0;
  return Array.from({ length: count }, (_, row) => {
    if (row % 20 === 0) shops[(row / 20) % shops.length] = shops.length + row;
    const [place, isRepeat] = [below(shops.length), below(12) === 0];
    if (!isRepeat) card = below(200);
    const event = { at: START + 10 * MINUTE * row, card: `c${card}`, shop: `s${shops[place]}`, amount: below(100) };
    return { event, label: isRepeat || place === 0 ? "fraud" : "fine" };
  });
}

/** Scores the log five events at a time, and labels each five after the next. `isGiven` picks the labels that come. */
export function playLog(model, log, isGiven = (_label) => true) {
  const predictions = [];
  const idsFrom = (first) => (first < 0 ? [] : [0, 1, 2, 3, 4].map((offset) => first + offset));
  for (let first = 0; first < log.length; first += 5) {
    const ids = idsFrom(first);
    const events = ids.map((id) => log[id].event);
    predictions.push(...model.scoreMany(events, { ids }));
    const due = idsFrom(first - 5).filter((id) => isGiven(log[id].label));
    const labels = due.map((id) => log[id].label);
    model.labelMany(due, labels);
  }
  return predictions;
}
