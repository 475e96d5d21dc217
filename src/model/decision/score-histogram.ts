import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import type { ScoredChunk } from "./rule.js";

/** Eight bins for each doubling of the odds, from 2^-32 to 2^32. Cut c flags the rows of bin c and above. */
export const BINS = 512;
export const EVEN_ODDS = BINS / 2;

/** Keeps round odds, such as those of a vote, off the bins' edges, where rounding would decide their side. */
const STRETCH = 1.03;
const odds = new Float32Array(1);
const oddsBits = new Uint32Array(odds.buffer);

/** A float's exponent and first three bits are a logarithm that costs a shift. */
export function binOf(probability: number): number {
  const rest = 1 - probability;
  const isLikely = probability >= 0.5;
  odds[0] = STRETCH * (isLikely ? probability / rest : rest / probability);
  const steps = Math.min(EVEN_ODDS - 1, (oddsBits[0] >>> 20) - (127 << 3));
  return isLikely ? EVEN_ODDS + steps : EVEN_ODDS - 1 - steps;
}

/** The least probability that a cut flags. */
export function thresholdAt(cut: number): number {
  if (cut === EVEN_ODDS || cut === 0 || cut === BINS) return cut / BINS;
  oddsBits[0] = (Math.abs(cut - EVEN_ODDS) + (127 << 3)) << 20;
  return (cut > EVEN_ODDS ? odds[0] : STRETCH) / (odds[0] + STRETCH);
}

/** One class's probabilities, counted apart for its own rows and for all others. */
export class ScoreHistogram {
  positives: Float64Array = new Float64Array(BINS);
  negatives: Float64Array = new Float64Array(BINS);

  /** Scales the old counts by `kept`, then adds each row by its weight times `scale`. */
  add(
    { probabilities, labels, weights, count, classCount }: ScoredChunk,
    positive: number,
    kept: number,
    scale = 1,
  ): void {
    const { positives, negatives } = this;
    for (let bin = 0; bin < BINS; bin++) {
      // Counts end at zero, not as subnormal numbers, which are slow.
      positives[bin] = positives[bin] < 1e-9 ? 0 : positives[bin] * kept;
      negatives[bin] = negatives[bin] < 1e-9 ? 0 : negatives[bin] * kept;
    }
    for (let row = 0; row < count; row++) {
      (labels[row] === positive ? positives : negatives)[binOf(probabilities[row * classCount + positive])] +=
        scale * weights[row];
    }
  }

  /** Turns it into the histogram of the other of two classes. */
  mirror(): void {
    [this.positives, this.negatives] = [this.negatives.reverse(), this.positives.reverse()];
  }

  save(): State {
    return { positives: this.positives, negatives: this.negatives };
  }

  restore(saved: Saved): void {
    this.positives = saved.at("positives").array(Float64Array, BINS, COUNT);
    this.negatives = saved.at("negatives").array(Float64Array, BINS, COUNT);
  }
}

/** The rows that a cut flags. */
export function countFrom(counts: Float64Array, cut: number): number {
  let total = 0;
  for (let bin = cut; bin < BINS; bin++) total += counts[bin];
  return total;
}
