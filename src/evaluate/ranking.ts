/** Doubles, not floats: rounding would tie scores that the classifier told apart. */
export class ScoreList {
  private buffer = new Float64Array(64);
  length = 0;

  push(score: number): void {
    if (this.length === this.buffer.length) {
      const larger = new Float64Array(2 * this.length);
      larger.set(this.buffer);
      this.buffer = larger;
    }
    this.buffer[this.length++] = score;
  }

  values(): Float64Array {
    return this.buffer.subarray(0, this.length);
  }
}

export interface ScoreBin {
  rows: number;
  positives: number;
  scoreSum: number;
}

/** How well one class's probability ranks its own rows (positives) above the rest (negatives). */
export class Ranking {
  private readonly positiveScores = new ScoreList();
  private readonly negativeScores = new ScoreList();

  /** Zeros are implied by the counts given to `areas`, so a class that appears late needs no back-filling. */
  add(score: number, isPositive: boolean): void {
    if (score > 0) (isPositive ? this.positiveScores : this.negativeScores).push(score);
  }

  areas(positives: number, negatives: number): { rocAuc: number; averagePrecision: number } {
    let orderedPairs = 0;
    let precisionSum = 0;
    this.descend(positives, negatives, (truePositives, falsePositives, tiedPositives, tiedNegatives) => {
      orderedPairs += tiedPositives * (negatives - falsePositives + tiedNegatives / 2);
      precisionSum += (tiedPositives * truePositives) / (truePositives + falsePositives);
    });
    return { rocAuc: orderedPairs / (positives * negatives), averagePrecision: precisionSum / positives };
  }

  /** The precision at the highest threshold that reaches each recall of 1/steps, 2/steps, ..., 1. */
  precisions(positives: number, negatives: number, steps: number): number[] {
    const precisions: number[] = [];
    this.descend(positives, negatives, (truePositives, falsePositives) => {
      while ((precisions.length + 1) * positives <= truePositives * steps) {
        precisions.push(truePositives / (truePositives + falsePositives));
      }
    });
    return precisions;
  }

  /** Counts the rows into bins of equal width, by score. */
  addTo(bins: readonly ScoreBin[], positives: number, negatives: number): void {
    for (const [list, rows, hit] of [
      [this.positiveScores, positives, 1],
      [this.negativeScores, negatives, 0],
    ] as const) {
      const zeros = rows - list.length;
      bins[0].rows += zeros;
      bins[0].positives += hit * zeros;
      for (const score of list.values()) {
        const bin = bins[Math.min(Math.floor(score * bins.length), bins.length - 1)];
        bin.rows++;
        bin.positives += hit;
        bin.scoreSum += score;
      }
    }
  }

  /**
   * Visits the thresholds from the highest. Both curves step only at a positive's score. So only the positives are
   * sorted, and the negatives are counted into the gaps: over all classes, that sorts one score a row instead of one a
   * row and class.
   */
  private descend(
    positives: number,
    negatives: number,
    visit: (truePositives: number, falsePositives: number, tiedPositives: number, tiedNegatives: number) => void,
  ): void {
    const { thresholds, positivesAt } = distinctScores(this.positiveScores.values().sort(), positives);
    const { negativesAt, negativesAbove } = placeNegatives(this.negativeScores.values(), negatives, thresholds);
    let truePositives = 0;
    let falsePositives = 0;
    for (let t = thresholds.length - 1; t >= 0; t--) {
      truePositives += positivesAt[t];
      falsePositives += negativesAbove[t] + negativesAt[t];
      visit(truePositives, falsePositives, positivesAt[t], negativesAt[t]);
    }
  }
}

/** Ascending, and always starting at zero, so that every score has a threshold at or below it. */
function distinctScores(sorted: Float64Array, positives: number) {
  const thresholds = new Float64Array(sorted.length + 1);
  const positivesAt = new Float64Array(sorted.length + 1);
  positivesAt[0] = positives - sorted.length;
  let last = 0;
  for (let i = 0; i < sorted.length; i++) {
    if (sorted[i] > thresholds[last]) thresholds[++last] = sorted[i];
    positivesAt[last]++;
  }
  return { thresholds: thresholds.subarray(0, last + 1), positivesAt };
}

/** Counts the negatives tied with each threshold, and those between it and the next one up. */
function placeNegatives(scores: Float64Array, negatives: number, thresholds: Float64Array) {
  const negativesAt = new Float64Array(thresholds.length);
  const negativesAbove = new Float64Array(thresholds.length);
  negativesAt[0] = negatives - scores.length;
  for (let i = 0; i < scores.length; i++) {
    const t = lastAtOrBelow(thresholds, scores[i]);
    (thresholds[t] === scores[i] ? negativesAt : negativesAbove)[t]++;
  }
  return { negativesAt, negativesAbove };
}

function lastAtOrBelow(thresholds: Float64Array, score: number): number {
  // Most negatives score below every positive, and need no search.
  if (thresholds.length === 1 || score < thresholds[1]) return 0;
  let low = 1;
  let high = thresholds.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (thresholds[middle] <= score) low = middle;
    else high = middle - 1;
  }
  return low;
}
