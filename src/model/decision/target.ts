import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { Cutoff } from "./rule.js";
import { BINS, countFrom, EVEN_ODDS, type ScoredChunk, ScoreHistogram, thresholdAt } from "./score-histogram.js";

/** The histogram fades over this many rows that are positive or flagged. */
const MEMORY = 300;
/** A shortfall is made up over about this many rows that the metric counts. */
const REPAYMENT_ROWS = 100;
/** With fewer positive rows, the first guess stays in force. */
const LEAST_POSITIVES = 5;

/**
 * Holds the positive class's precision or recall at a target, and gets as much of the other as that leaves.
 *
 * The threshold is the one that would have met the target lately. That lags behind a drift, so the rule also keeps
 * count of the hits that it owes, and aims higher until they are made up.
 */
export class Target extends Cutoff {
  private histogram = new ScoreHistogram();
  /** The class that the state describes. */
  private positive = -1;
  private learned: number | null = null;
  private owed = 0;

  constructor(
    private readonly metric: "precision" | "recall",
    private readonly target: number,
  ) {
    // Calibrated rows at or above p have a precision of at least p. Recall has no such bound.
    super(metric === "precision" ? target : Math.min(0.5, 1 - target));
  }

  override threshold(classCount: number, positive: number): number {
    return positive === this.positive && this.learned !== null ? this.learned : super.threshold(classCount, positive);
  }

  update(chunk: ScoredChunk, positive: number): void {
    const { probabilities, labels, count, classCount } = chunk;
    if (positive < 0 || classCount < 2) return;
    if (positive !== this.positive) this.turnTo(positive, classCount);
    const threshold = this.threshold(classCount, positive);
    let [positives, flagged, hits] = [0, 0, 0];
    for (let row = 0; row < count; row++) {
      const isFlagged = probabilities[row * classCount + positive] >= threshold;
      if (isFlagged) flagged++;
      if (labels[row] === positive) positives++;
      if (isFlagged && labels[row] === positive) hits++;
    }
    const { target, histogram } = this;
    const due = target * (this.metric === "precision" ? flagged : positives);
    // A surplus is not banked, so a good past excuses no bad present. A debt is capped, so that it can be repaid.
    this.owed = Math.max(0, Math.min(this.owed + due - hits, (1 - target) * MEMORY));
    histogram.add(chunk, positive, MEMORY / (MEMORY + positives + flagged - hits));
    this.place();
  }

  warmStart({ positives, negatives }: ScoreHistogram, positive: number): void {
    this.histogram.assign(positives, negatives);
    this.positive = positive;
    this.place();
  }

  save(predictOnly: boolean): State {
    const { positive, learned, owed } = this;
    return predictOnly ? { positive, learned } : { positive, learned, owed, histogram: this.histogram.save() };
  }

  restore(saved: Saved, classCount: number, predictOnly: boolean): void {
    this.positive = saved.at("positive").integer([-1, classCount - 1]);
    this.learned = saved.at("learned").isAbsent ? null : saved.at("learned").number([0, 1]);
    if (predictOnly) return;
    this.owed = saved.at("owed").number(COUNT);
    this.histogram.restore(saved.at("histogram"));
  }

  private place(): void {
    const { target, histogram } = this;
    if (countFrom(histogram.positives, 0) < LEAST_POSITIVES && this.learned === null) return;
    // Aiming at 1 would put the threshold at the mercy of a single row.
    const aim = target + Math.min(this.owed / REPAYMENT_ROWS, 0.9 * (1 - target));
    this.learned = thresholdAt(this.metric === "precision" ? this.cutForPrecision(aim) : this.cutForRecall(aim));
  }

  private turnTo(positive: number, classCount: number): void {
    if (classCount === 2) this.histogram.mirror();
    else this.histogram = new ScoreHistogram();
    this.positive = positive;
    this.learned = null;
    this.owed = 0;
  }

  /** The lowest cut that reaches the aim; else the most precise that reaches the target; else one that flags nothing. */
  private cutForPrecision(aim: number): number {
    const { positives, negatives } = this.histogram;
    let best = BINS;
    let needed = this.target;
    for (let cut = BINS - 1, hits = 0, flagged = 0; cut >= 0; cut--) {
      hits += positives[cut];
      flagged += positives[cut] + negatives[cut];
      if (flagged < 1 || hits < needed * flagged) continue;
      best = cut;
      needed = Math.min(aim, hits / flagged);
    }
    // False alarms that buy no hit are not worth having, even if the target allows them.
    for (let lost = positives[best]; best < EVEN_ODDS && lost < 0.5; lost += positives[best]) best++;
    return best;
  }

  /** The highest cut that reaches the aim. */
  private cutForRecall(aim: number): number {
    const { positives, negatives } = this.histogram;
    let cut = BINS;
    for (let missing = aim * countFrom(positives, 0); cut > 0 && missing > 0; missing -= positives[cut]) cut--;
    // Hits that cost no false alarm are worth having, even if the target does not need them.
    for (let added = negatives[cut - 1]; cut > EVEN_ODDS && added < 0.5; added += negatives[cut - 1]) cut--;
    return cut;
  }
}
