import type { Batch } from "../../features/batch.js";
import { scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { Vocabulary } from "./vocabulary.js";

const candidates = new Vocabulary(scratch);
const order = scratch.block(Int32Array);
const classRows = scratch.block(Int32Array);
const tallies = scratch.block(Int32Array);
const ratings = scratch.block(Float32Array);

/** Among more rows than this, a feature found only once is noise. */
const FEW_ROWS = 64;

/** The keys of at most `limit` sparse features whose presence says most about the class. */
export function selectKeys(rows: Batch, limit: number): number[] {
  if (rows.entryCount === 0) return [];
  const slots = candidates.clear().admit(rows);
  const { size } = candidates;
  const byClass = rows.rowsByClass();
  kernels().rateKeys(
    rows.offsets.pointer,
    slots.pointer,
    rows.labels.pointer,
    order.assign(([] as number[]).concat(...byClass)).pointer,
    rows.count,
    classRows.assign(byClass.map((own) => own.length)).pointer,
    size,
    rows.count > FEW_ROWS ? 2 : 1,
    tallies.reserve(4 * size).pointer,
    ratings.reserve(size).pointer,
  );
  const rated = ratings.view.subarray(0, size);
  const useful: number[] = [];
  for (let slot = 0; slot < size; slot++) if (rated[slot] > 0) useful.push(rated[slot]);
  const rising = new Float32Array(useful).sort();
  const cut = rising.length > limit ? rising[rising.length - limit] : 0;
  // Features rated exactly at the cut fill the places that better ones leave.
  let placesAtCut = cut > 0 ? rising.lastIndexOf(cut) - (rising.length - limit) + 1 : 0;
  const keys = candidates.keys.view;
  const selected: number[] = [];
  for (let slot = 0; slot < size; slot++) {
    if (rated[slot] > cut || (rated[slot] === cut && placesAtCut-- > 0)) selected.push(keys[slot]);
  }
  return selected;
}
