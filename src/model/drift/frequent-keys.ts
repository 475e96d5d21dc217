import type { Batch } from "../../features/batch.js";
import type { Field } from "../../features/field.js";
import { Vocabulary } from "../../learners/preprocessing/vocabulary.js";
import { scratch } from "../../wasm/heap.js";

const candidates = new Vocabulary(scratch);

/** A key in fewer rows is an id or a stray word, whose absence later says nothing. */
const LEAST_ROWS = 3;

export interface OwnedKey {
  readonly key: number;
  readonly field: Field | undefined;
  /** The rows that have it. */
  readonly count: number;
}

export type OwnerOf = (key: number) => Field | undefined;

/** The commonest keys. Fields take turns, so that a long text leaves room for the rest. */
export function frequentKeys(rows: Batch, limit: number, ownerOf: OwnerOf): OwnedKey[] {
  if (rows.entryCount === 0) return [];
  const slots = candidates.clear().admit(rows).view;
  const counts = new Int32Array(candidates.size);
  const lastRows = new Int32Array(candidates.size);
  const offsets = rows.offsets.view;
  for (let row = 0; row < rows.count; row++) {
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
      const slot = slots[entry];
      if (slot < 0) continue;
      counts[slot]++;
      lastRows[slot] = row;
    }
  }
  const frequent: number[] = [];
  for (let slot = 0; slot < counts.length; slot++) if (counts[slot] >= LEAST_ROWS) frequent.push(slot);
  const turns = new Map<Field | undefined, number>();
  return frequent
    .sort((a, b) => counts[b] - counts[a])
    .map((slot) => {
      const key = candidates.keys.view[slot];
      const field = ownerOf(key);
      const turn = turns.get(field) ?? 0;
      turns.set(field, turn + 1);
      return { key, field, turn, count: counts[slot], row: lastRows[slot] };
    })
    .sort((a, b) => a.turn - b.turn)
    .slice(0, limit)
    .map(({ key, field, count, row }) => ({ key, count, field: field ?? enclosingField(rows, row, key, ownerOf) }));
}

/** A field's entries are adjacent in a row, so a key between two of one field's keys is that field's too. */
function enclosingField(rows: Batch, row: number, key: number, ownerOf: OwnerOf): Field | undefined {
  const keys = rows.keys.view.subarray(rows.offsets.view[row], rows.offsets.view[row + 1]);
  const place = keys.indexOf(key);
  const nearest = (step: number): Field | undefined => {
    let field: Field | undefined;
    for (let at = place + step; field === undefined && at >= 0 && at < keys.length; at += step)
      field = ownerOf(keys[at]);
    return field;
  };
  const before = nearest(-1);
  return before === nearest(1) ? before : undefined;
}
