import type { Batch } from "../../features/batch.js";
import { fairShare } from "../../math/arithmetic.js";
import type { Random } from "../../math/random.js";
import type { BoostOptions } from "./options.js";

/** The sample behind the predictions of a format 1 model that was saved within its first chunk. Returns each class's rows. */
export function drawAsFormat1(chunk: Batch, options: BoostOptions, random: Random, sample: Batch): number[] {
  const archived = fairShare(chunk.classSizes(), options.archiveSize ?? 8_000);
  const byClass = chunk.rowsByClass().map((rows) => rows.slice(-archived));
  const quota = fairShare(
    byClass.map((rows) => rows.length),
    options.sampleSize,
  );
  sample.reset(chunk);
  for (const rows of byClass) {
    const count = Math.min(quota, rows.length);
    const chosen: number[] = [];
    for (let taken = count - 1; taken >= 0; taken--) {
      const depth = (taken + random.fraction()) / count;
      chosen.push(rows[rows.length - 1 - taken - Math.floor((rows.length - count) * depth * depth)]);
    }
    sample.appendRows(chunk, chosen, false);
  }
  return sample.classWeights();
}
