import { expect } from "vitest";

/**
 * Compares two replays of the same payments. Chance alone moves average precision by about a tenth, and the mean
 * probability by a quarter. A sound model flags 1% or 2% of a day's rows.
 */
export function expectAsGood(result, plain, { probabilityFactor = 1.6 } = {}) {
  expect.soft(result.averagePrecision, "average precision").toBeGreaterThan(0.85 * plain.averagePrecision);
  expect.soft(result.meanProbability, "mean probability").toBeGreaterThan(plain.meanProbability / probabilityFactor);
  expect.soft(result.meanProbability, "mean probability").toBeLessThan(plain.meanProbability * probabilityFactor);
  expect.soft(result.worstDayFlagged, "share flagged on the worst day").toBeLessThan(0.1);
}

/** The scored days follow a model's first batch, which it cannot tell from an outbreak. Its probabilities double. */
export const marginsFor = (batching) => (batching === "once a week" ? { probabilityFactor: 2.5 } : {});

export function expectFilters({ recall, falseAlarms }) {
  expect.soft(recall, "recall").toBeGreaterThan(0.85);
  expect.soft(falseAlarms, "false alarms").toBeLessThan(0.02);
}
