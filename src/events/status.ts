import { isAmong } from "../features/classes.js";
import { sum } from "../math/arithmetic.js";
import type { Status } from "../model/status.js";
import type { EventMachine } from "./machine.js";

export interface EventStatus extends Status {
  /** The stream's clock in Unix milliseconds, or `null` before it has started. */
  time: number | null;
  /** Events scored so far. */
  scored: number;
  /** Events that wait for a label. */
  waiting: number;
  /** Labelled events that can still be corrected. */
  correctable: number;
  /** Entities that have a history. */
  entities: number;
  /** Events that waited for `maxAgeSeconds`. */
  expired: number;
  /** Waiting events that were dropped to stay within `maxRows`. */
  evicted: number;
  corrected: number;
  /** Held for the entities' history. `bytes` includes it. */
  historyBytes: number;
  /** Held for the events that wait or can be corrected. `bytes` includes it. */
  ledgerBytes: number;
}

/** Every pause in a stream leaves a few times in doubt. */
const MISDATED_SHARE = 0.05;
const LEAST_MISDATED = 100;

export function statusOf(machine: EventMachine, historyBytes: number): EventStatus {
  const { model, features, ledger, trainer, clock } = machine;
  const { misdated, ...counters } = machine.counters;
  const status = model.status();
  const tally = trainer.tally().filter(([label, count]) => count > 0 || isAmong(label, status.classes));
  const ledgerBytes = ledger.waiting.bytes + ledger.labelled.bytes;
  const fields = Object.entries(status.fields).map(([name, kind]) => [features.describe(name)?.field ?? name, kind]);
  const warnings = [...status.warnings];
  if (counters.evicted > 0) {
    warnings.push(`${counters.evicted} events were dropped before their labels came; raise feedback.maxRows`);
  }
  if (misdated > Math.max(LEAST_MISDATED, MISDATED_SHARE * counters.scored)) {
    warnings.push(`${misdated} events had times far from those around them; give events in the order of their times`);
  }
  return {
    ...status,
    learned: sum(tally.map(([, count]) => count)),
    pending: status.pending + trainer.examples.size,
    classes: [...status.classes, ...tally.flatMap(([label]) => (isAmong(label, status.classes) ? [] : [label]))],
    counts: Object.fromEntries(tally),
    fields: Object.fromEntries(fields),
    warnings,
    bytes: status.bytes + historyBytes + ledgerBytes,
    time: clock.unixTime === undefined ? null : Math.round(1000 * clock.unixTime),
    ...counters,
    waiting: ledger.waiting.size,
    correctable: ledger.labelled.size,
    entities: features.history?.entityCount ?? 0,
    historyBytes,
    ledgerBytes,
  };
}
