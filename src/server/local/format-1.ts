import type { Database, Key, RootDatabase } from "lmdb";
import type { RecalledRow } from "../engine/commands.js";
import type { FeedbackSettings } from "../service.js";
import { removeRange, type Store, toEntry } from "./store.js";

// Version 1 of the directory had a catalogue, a Classifier's save and a log of `{ rows, labels }` for each model, and
// a record for each id, with two queues of `[id, time]` to keep them in order. This step must never change.

interface Catalogued {
  readonly uid: number;
  readonly name: string;
  readonly feedback: FeedbackSettings;
  readonly snapshotted: number;
  readonly removed?: boolean;
}

const IDS_IN_ENTRY = 2_000;
const NO_GAUGES = { remembered: 0, expiredRows: 0, evictedRows: 0, bytes: 0, driftEvents: 0 };

/** Turns each model into a checkpoint and a log of commands, in one transaction, so that a crash only repeats it. */
export function migrateFormat1(store: Store): void {
  const { root } = store;
  const catalogue = tableOf<Catalogued>(root, "catalogue", "json");
  for (const { value: model } of [...catalogue.getRange()]) {
    const { uid } = model;
    const snapshots = tableOf<Buffer>(root, "snapshots", "binary");
    const tables = ["log", "ids", "remembered", "learned"].map((name) => tableOf<string>(root, name, "string"));
    root.transactionSync(() => {
      if (!model.removed) convert(store, model, snapshots.get(uid) as Buffer, tables);
      for (const table of [catalogue, snapshots]) table.removeSync(uid);
      for (const table of tables) removeRange(table, [uid], [uid + 1]);
    });
  }
}

function tableOf<Value>(root: RootDatabase, name: string, encoding: "json" | "binary" | "string"): Database<Value> {
  return root.openDB(name, { encoding });
}

function convert(store: Store, model: Catalogued, save: Buffer, tables: Database<string, Key>[]): void {
  const { uid, name, feedback, snapshotted } = model;
  const [log, ids, remembered, learned] = tables;
  store.names.putSync(uid, name);
  store.saves.putSync(uid, save);
  store.checkpoints.putSync(uid, { manifest: { modelVersion: 0, since: 0, feedback, gauges: NO_GAUGES }, position: 0 });
  let position = 0;
  const append = (entry: Buffer): void => void store.log.putSync([uid, ++position], entry);
  const queued = (queue: Database<string, Key>): [string, number][] => [
    ...queue.getRange({ start: [uid], end: [uid + 1] }).map(({ value }) => JSON.parse(value)),
  ];
  const waitingRow = ([id, time]: [string, number]): RecalledRow => {
    const { predicted, row } = JSON.parse(ids.get([uid, JSON.stringify(id)]) as string);
    return [id, time, predicted, row];
  };
  const [settled, waiting] = [queued(learned), queued(remembered)];
  for (let from = 0; from < Math.max(settled.length, waiting.length); from += IDS_IN_ENTRY) {
    const [some, others] = [settled, waiting].map((list) => list.slice(from, from + IDS_IN_ENTRY));
    append(toEntry({ type: "recall", learned: some.map(([id]) => id), waiting: others.map(waitingRow) }));
  }
  for (const key of [...log.getKeys({ start: [uid, snapshotted + 1], end: [uid + 1] })]) {
    append(toEntry({ type: "learn", ...JSON.parse(log.get(key) as string) }));
  }
}
