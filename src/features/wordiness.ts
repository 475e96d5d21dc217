import type { Batch } from "./batch.js";

const SAMPLED_KEYS = 256;

/** The mean worth of a batch's entries. `worths` go by kind: a sparse column, a category, a word and a piece. */
function meanWorth({ keys, entryCount }: Batch, worths: readonly number[]): number {
  let total = 0;
  // The sample is spread by the golden ratio, so that it falls in step with no pattern in the rows.
  for (let drawn = 0; drawn < SAMPLED_KEYS && entryCount > 0; drawn++)
    total += worths[keys.view[Math.floor(((drawn * 0.618034) % 1) * entryCount)] & 3];
  return total / SAMPLED_KEYS;
}

/** Whether rows hold as much as a message of some eight words. Categories count against it. */
export function isText(rows: Batch): boolean {
  return meanWorth(rows, [0.5, -0.5, 1, 0]) * rows.entryCount > 8 * rows.count;
}

/** Whether rows are mostly sentences, however short, and not categories that happen to have two words. */
export function isProse(rows: Batch): boolean {
  return meanWorth(rows, [-1, -10, 0, 1]) > 0;
}
