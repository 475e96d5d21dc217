import { Batch } from "../../features/batch.js";
import { isOfText } from "../../features/keys.js";
import { dropRepeats } from "../../features/text/hasher.js";
import { scratch } from "../../wasm/heap.js";
import type { SamplingContext } from "../sampling/with-reservoir.js";

const padded = new Batch(scratch);

/** A heavier copy of a rare message costs accuracy on plain text. */
const RARE_WEIGHT = 0.15;
/** Padding is up to this many messages of the usual length. */
const MOST_PADDING = 5;
/** Between classes of like size, there is no telling which would hide in the other. */
const LEAST_COMMON_SHARE = 0.6;
/** The entries of about 40 words. Among longer messages, copies cost accuracy and resist padding no better. */
const LONGEST_USUAL = 200;
const MOST_COPIES = 16;

/**
 * Spam that is padded with innocent words is still spam, but no stream says so until it is too late. This makes a light
 * copy of a chunk's last rare messages, each followed by a stretch of stored common ones. As many common messages are
 * padded likewise, so that padding itself says nothing.
 */
export function padMessages(chunk: Batch, { reservoir, random }: SamplingContext): Batch | undefined {
  const { commonest, shares } = reservoir.usual;
  if (chunk.classCount !== 2 || !(shares[commonest] > LEAST_COMMON_SHARE)) return undefined;
  if (chunk.entryCount > LONGEST_USUAL * chunk.count) return undefined;
  const common = reservoir.rowsOf(commonest);
  const longest = Math.min((MOST_PADDING * chunk.entryCount) / chunk.count, common.entryCount);
  padded.reset(chunk);
  const byClass = chunk.rowsByClass().map((rows) => rows.slice(-MOST_COPIES));
  const inTurn = byClass[1 - commonest].flatMap((rare, at) => [rare, ...byClass[commonest].slice(at, at + 1)]);
  for (const row of inTurn) {
    const start = padded.entryCount;
    let end = padded.appendRange(chunk, row, row + 1).entryCount;
    const length = Math.floor(longest * random.fraction());
    const from = Math.floor((common.entryCount - length) * random.fraction());
    padded.reserve(padded.count, end + length);
    const [keys, padding, ownEnd] = [padded.keys.view, common.keys.view, end];
    for (let entry = from; entry < from + length; entry++) if (isOfText(padding[entry])) keys[end++] = padding[entry];
    end = start + dropRepeats(padded.keys, start, end - start);
    padded.values.view.fill(1, ownEnd, end);
    padded.offsets.view[padded.count] = end;
    if (chunk.labels.view[row] !== commonest) padded.weights.view[padded.count - 1] *= RARE_WEIGHT;
  }
  return padded.count > 0 ? padded : undefined;
}
