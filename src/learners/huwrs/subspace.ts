import { sequence } from "../../math/arithmetic.js";
import { scramble } from "../../math/scramble.js";

/**
 * A member's features: the `share` of them that rank first under its seed. A feature's rank depends on its identity
 * alone, so the member keeps its features as fields and words come and go.
 */
export function drawSubspace(featureIds: readonly number[], seed: number, share: number): number[] {
  const size = Math.min(featureIds.length, Math.max(2, Math.round(share * featureIds.length)));
  const ranks = featureIds.map((id) => scramble(id ^ seed));
  const last = new Int32Array(ranks).sort()[size - 1];
  return sequence(ranks.length).filter((column) => ranks[column] <= last);
}
