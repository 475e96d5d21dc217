import type { Label } from "../../features/row.js";
import { ExtendedRow } from "../../features/row-source.js";
import type { EventMachine } from "../machine.js";
import type { Queues } from "./ledger.js";
import { recordCheck } from "./record-check.js";
import { labelledAt, Records, scoredAt, servingOf, verdictOf, withVerdict } from "./records.js";
import type { Entry } from "./saved-records.js";

/** All that it takes to read a machine's records, so that they outlive a save that is damaged. */
export interface Dialect {
  /** Says what the keys and derived features mean. */
  readonly signature: string;
  readonly entityCount: number;
  readonly numbers: string[];
  readonly classes: Label[];
  readonly now: number;
  readonly unixTime?: number;
}

export function dialectOf({ settings, model, features, trainer, clock }: EventMachine): Dialect {
  const { time, entities } = settings;
  const history = features.history && `${model.options.seed} ${features.history.signature}`;
  return {
    signature: JSON.stringify([time, entities]) + (history ?? ""),
    entityCount: entities.length,
    numbers: features.catalogue.numbers,
    classes: trainer.classes.labels,
    now: clock.now,
    unixTime: clock.unixTime,
  };
}

/**
 * Gives a host's queues to a machine that replaces the one that filled them, along with any events of its own. Labelled
 * ids stay known, but those labelled after the position `undoAfter` wait again. An event that the machine cannot learn
 * as it was scored is dropped.
 */
export function transfer(queues: Queues, from: Dialect, to: EventMachine, keptIds: number, undoAfter = Infinity): void {
  const { ledger, clock, settings } = to;
  const { signature } = dialectOf(to);
  const isAlike = signature.startsWith(from.signature) || from.signature.startsWith(signature);
  // A clock that follows events stays as it was saved, since wrong times may be the reason for the change.
  const isOwn = settings.time !== undefined && clock.unixTime !== undefined;
  if (isAlike && !isOwn && from.unixTime !== undefined) clock.advance(from.unixTime);
  const translate = isAlike ? translator(from, to) : () => undefined;
  const waiting = new Map<string, Uint8Array | undefined>(ledger.waiting.entries());
  const labelled = new Map<string, Uint8Array | undefined>(ledger.labelled.entries());
  for (const [id, record] of queues.waiting.entries()) waiting.set(id, translate(record, false));
  for (const [id, record] of queues.labelled.entries()) {
    const isUndone = verdictOf(record).position > undoAfter;
    (isUndone ? waiting : labelled).set(id, translate(record, !isUndone));
  }
  queues.waiting.clear();
  queues.labelled.clear();
  ledger.attach(queues, keptIds);
  for (const [id, record] of labelled) if (record === undefined && !ledger.hasLabel(id)) ledger.settle(id);
  for (const [id, record] of inOrder(labelled, labelledAt)) if (!ledger.hasLabel(id)) queues.labelled.add(id, record);
  for (const [id, record] of inOrder(waiting, scoredAt)) if (!ledger.hasLabel(id)) queues.waiting.add(id, record);
}

function inOrder(records: Map<string, Uint8Array | undefined>, timeOf: (record: Uint8Array) => number): Entry[] {
  const kept = [...records].filter((entry): entry is Entry => entry[1] !== undefined);
  return kept.sort(([, one], [, other]) => timeOf(one) - timeOf(other));
}

function translator(from: Dialect, to: EventMachine): (old: Uint8Array, withLabel: boolean) => Uint8Array | undefined {
  const { now, unixTime = 0 } = dialectOf(to);
  const reader = new Records(from.entityCount, { numbers: from.numbers, placeOf: () => undefined }, []);
  const shift = now - from.now + (from.unixTime ?? unixTime) - unixTime;
  // An event far ahead of the clock would keep all those behind it from expiring.
  const latest = now + to.settings.feedback.maxAgeSeconds;
  const places = from.classes.map((label) => to.trainer.classes.find(label) ?? -1);
  const width = to.features.nameFeatures();
  const isValid = recordCheck(to.records, to.model, to.trainer.classes.count);
  return (old, withLabel) => {
    const { fields, codes, firstCode, codeCount } = reader.rowOf(old);
    const row = new ExtendedRow(fields, [], codes, firstCode, Math.min(width, codeCount));
    const { served, standsFor } = servingOf(old);
    const serving = { served: places[served] ?? -1, standsFor };
    const record = to.records.pack(reader.keysOf(old), row, Math.min(latest, scoredAt(old) + shift), serving).slice();
    if (!withLabel) return isValid(record) ? record : undefined;
    const given = verdictOf(old);
    const verdict = { ...given, label: places[given.label], time: Math.min(latest, given.time + shift) };
    return verdict.label >= 0 && isValid(record, verdict) ? withVerdict(record, verdict).slice() : undefined;
  };
}
