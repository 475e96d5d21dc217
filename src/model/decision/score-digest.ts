import { sequence, sum } from "../../math/arithmetic.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";

/** A centroid holds at most this share of the weight above it, so a small top share is as exact as a large one. */
const RANK_ERROR = 0.05;
/** Below this share of all the weight, even the top centroids merge. With the above, that keeps them under 500. */
const LEAST_SHARE = 1e-6;

/** The least score that is flagged, and the share of the rows that it flags. */
export type Cut = readonly [threshold: number, share: number];

/**
 * The quantiles of recent scores: a t-digest (Dunning and Ertl, 2019) that fades. Fixed bins would not do, since a weak
 * model's scores all fall in a few, and a confident model's top scores in one.
 */
export class ScoreDigest {
  /** How many rows it stands for, after fading. */
  rows = 0;
  /** The centroids, from the highest score down. */
  private scores: number[] = [];
  private weights: number[] = [];

  /** The past fades over `memory` rows. Each new row stands for `stride` rows. */
  add(scores: Float64Array, weights: ArrayLike<number> | undefined, memory: number, stride = 1): void {
    const count = scores.length;
    const kept = memory / (memory + stride * count);
    // Only weights need the rows' order, and a sort that calls back for it takes several times as long.
    const sorted = scores.slice().sort();
    const sortedWeights =
      weights &&
      sequence(count)
        .sort((a, b) => scores[b] - scores[a])
        .map((row) => weights[row]);
    const least = LEAST_SHARE * (kept * sum(this.weights) + stride * (sortedWeights ? sum(sortedWeights) : count));
    const { scores: oldScores, weights: oldWeights } = this;
    const means: number[] = [];
    const sizes: number[] = [];
    for (let old = 0, fresh = 0, above = 0, last = -1; old < oldScores.length || fresh < count; ) {
      const isOld = fresh === count || (old < oldScores.length && oldScores[old] >= sorted[count - 1 - fresh]);
      const score = isOld ? oldScores[old] : sorted[count - 1 - fresh];
      const weight = isOld ? kept * oldWeights[old] : stride * (sortedWeights?.[fresh] ?? 1);
      if (isOld) old++;
      else fresh++;
      // Equal scores always merge, and a heavy tie merges with nothing else, so it keeps its exact score.
      if (last >= 0 && (score === means[last] || sizes[last] + weight <= RANK_ERROR * above + least)) {
        sizes[last] += weight;
        means[last] = Math.max(score, means[last] + ((score - means[last]) * weight) / sizes[last]);
      } else if (weight > 0) {
        means[++last] = score;
        sizes[last] = weight;
      }
      above += weight;
    }
    this.scores = means;
    this.weights = sizes;
    this.rows = kept * this.rows + stride * count;
  }

  /** The cuts just above and just below the centroid that holds the top `share`'s last row. It must have rows. */
  cutsAround(share: number): [Cut, Cut] {
    const { scores, weights } = this;
    const total = sum(this.weights);
    let [at, above] = [0, 0];
    while (at < scores.length - 1 && above + weights[at] <= share * total) above += weights[at++];
    // Nothing is known of scores above the highest, so they are flagged.
    const upper = at > 0 ? (scores[at - 1] + scores[at]) / 2 : scores[0] * (1 + Number.EPSILON) + Number.MIN_VALUE;
    return [
      [upper, above / total],
      [(scores[at] + (scores[at + 1] ?? scores[at])) / 2, (above + weights[at]) / total],
    ];
  }

  /** Turns it into the digest of the other of two classes. */
  mirror(): void {
    this.scores = this.scores.map((score) => 1 - score).reverse();
    this.weights.reverse();
  }

  save(): State {
    return { rows: this.rows, scores: Float64Array.from(this.scores), weights: Float64Array.from(this.weights) };
  }

  restore(saved: Saved): void {
    this.rows = saved.at("rows").number(COUNT);
    this.scores = [...saved.at("scores").array(Float64Array, this.rows > 0 ? [1, 1_000] : 0, [0, 1])];
    this.weights = [...saved.at("weights").array(Float64Array, this.scores.length, [0, 1e30])];
  }
}
