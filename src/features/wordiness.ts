import type { Batch } from "./batch.js";

/** By a key's kind: a sparse column, a category, a word, and a pair or a run of letters. */
const WORDINESS = [0.5, -0.5, 1, 0];
const SAMPLED_KEYS = 256;

/** Whether rows hold as much as a message of some eight words. Categories count against it. */
export function isText({ keys, entryCount, count }: Batch): boolean {
  // The sample is spread by the golden ratio, so that it falls in step with no pattern in the rows.
  let words = 0;
  for (let drawn = 0; drawn < SAMPLED_KEYS && entryCount > 0; drawn++)
    words += WORDINESS[keys.view[Math.floor(((drawn * 0.618034) % 1) * entryCount)] & 3];
  return (words * entryCount) / SAMPLED_KEYS > 8 * count;
}
