import type { Batch } from "../../features/batch.js";
import { type Floats, scratch } from "../../wasm/heap.js";
import type { UsualShares } from "../parts/usual-shares.js";

const sideWeights = [0, 1].map(() => scratch.block(Float32Array));

const LEAST_SHARE = 1e-4;

/** The rows of a chunk that are of the common class, or those of all others. */
export interface Side {
  /** Zero for the other side's rows. */
  readonly rowWeights: Floats;
  readonly weight: number;
  /** The weight that the side has in a chunk with the usual shares. */
  readonly fairWeight: number;
}

/** A chunk is no fair sample where labels come by class, so its two sides are weighed apart. The common one is first. */
export function sidesOf(chunk: Batch, common: number, usual: UsualShares, chunkSize: number): Side[] {
  const { shares, meanWeight } = usual;
  const [first, second] = sideWeights.map((block) => block.fill(chunk.count, 0)).map(({ view }) => view);
  const [labels, weights] = [chunk.labels.view, chunk.weights.view];
  const totals = [0, 0];
  for (let row = 0; row < chunk.count; row++) {
    const weight = weights[row] / meanWeight;
    const isCommon = labels[row] === common;
    (isCommon ? first : second)[row] = weight;
    totals[isCommon ? 0 : 1] += weight;
  }
  return [shares[common] ?? 0, 1 - (shares[common] ?? 0)].map((share, side) => ({
    rowWeights: sideWeights[side],
    weight: totals[side],
    fairWeight: chunkSize * Math.max(LEAST_SHARE, share),
  }));
}
