import { onTestFinished } from "vitest";
import { EventClassifier } from "../../src/events/index.js";

export const [MINUTE, HOUR, DAY] = [60, 3_600, 86_400];
/** Monday 5 January 2026, in Unix seconds. */
export const START = Date.UTC(2026, 0, 5) / 1000;

function kept(model) {
  onTestFinished(() => model.dispose());
  return model;
}

/** A model that lasts until its test ends. */
export const create = (options = {}) => kept(new EventClassifier(options));
export const load = (bytes, options = {}) => kept(EventClassifier.load(bytes, options));

/** The status without its bytes, since spare capacity may follow the sizes of calls. */
export function countsOf(model) {
  const { bytes: _bytes, historyBytes: _history, ledgerBytes: _ledger, ...counts } = model.status();
  return counts;
}

/** Far quicker than comparing element by element. */
export const isSame = (bytes, others) => Buffer.compare(bytes, others) === 0;
