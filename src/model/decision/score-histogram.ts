import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";

/** A chunk's probabilities, row after row, as they were before its labels were known. The arrays may be longer. */
export interface ScoredChunk {
  readonly probabilities: Float64Array;
  readonly labels: Int32Array;
  readonly weights: Float32Array;
  readonly count: number;
  readonly classCount: number;
}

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

  /** Bins below `low`, and from `high` on, are empty. Most are, and a small chunk would spend its time on them. */
  low = BINS;
  high = 0;

  /** Scales the old counts by `kept`, then adds each row by its weight times `scale`. */
  add(
    { probabilities, labels, weights, count, classCount }: ScoredChunk,
    positive: number,
    kept: number,
    scale = 1,
  ): void {
    const { positives, negatives } = this;
    let { low, high } = this;
    for (let bin = low; bin < high; bin++) {
      // Counts end at zero, not as subnormal numbers, which are slow.
      positives[bin] = positives[bin] < 1e-9 ? 0 : positives[bin] * kept;
      negatives[bin] = negatives[bin] < 1e-9 ? 0 : negatives[bin] * kept;
    }
    for (let row = 0; row < count; row++) {
      const bin = binOf(probabilities[row * classCount + positive]);
      (labels[row] === positive ? positives : negatives)[bin] += scale * weights[row];
      if (bin < low) low = bin;
      if (bin >= high) high = bin + 1;
    }
    this.narrow(low, high);
  }

  assign(positives: Float64Array, negatives: Float64Array): void {
    this.positives.set(positives);
    this.negatives.set(negatives);
    this.narrow(0, BINS);
  }

  /** Turns it into the histogram of the other of two classes. */
  mirror(): void {
    [this.positives, this.negatives] = [this.negatives.reverse(), this.positives.reverse()];
    [this.low, this.high] = [BINS - this.high, BINS - this.low];
  }

  save(): State {
    return { positives: this.positives, negatives: this.negatives };
  }

  restore(saved: Saved): void {
    this.assign(
      saved.at("positives").array(Float64Array, BINS, COUNT),
      saved.at("negatives").array(Float64Array, BINS, COUNT),
    );
  }

  /** The range follows from the counts alone, so that a loaded model goes on to the bit. */
  private narrow(low: number, high: number): void {
    const { positives, negatives } = this;
    while (low < high && positives[low] + negatives[low] === 0) low++;
    while (low < high && positives[high - 1] + negatives[high - 1] === 0) high--;
    this.low = low;
    this.high = high;
  }
}

/** The rows that a cut flags. */
export function countFrom(counts: Float64Array, cut: number, end = BINS): number {
  let total = 0;
  for (let bin = cut; bin < end; bin++) total += counts[bin];
  return total;
}
