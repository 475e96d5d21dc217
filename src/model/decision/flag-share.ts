import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { Cutoff } from "./rule.js";
import type { ScoreHistory } from "./score-history.js";

/** The scores fade over the rows that it takes to flag this many, since flags are what the quantile rests on. */
const MEMORY_FLAGS = 30;
const LEAST_MEMORY = 2_000;
/** A shortfall or an excess is made up over about this many flags. */
const REPAYMENT_FLAGS = 10;
/** The most that is carried over, beyond one run's rows. A quiet month must not buy a flood. */
const MOST_OWED = 30;

/**
 * Flags the given share of the stream: the rows with the highest probability of the positive class.
 *
 * The threshold is a quantile of recent scores. That lags behind a drift and cannot split a tie, so the rule also counts
 * the flags that it owes. It aims off to make them up, and takes a tie only when enough are owed.
 */
export class FlagShare extends Cutoff {
  private learned: number | null = null;
  /** Negative after an excess. */
  private owed = 0;

  constructor(
    readonly share: number,
    private readonly history: ScoreHistory,
  ) {
    super(0.5);
  }

  /** In rows. */
  get memory(): number {
    return Math.max(LEAST_MEMORY, MEMORY_FLAGS / this.share);
  }

  override threshold(classCount: number, positive: number): number {
    return (positive === this.history.positive ? this.learned : null) ?? super.threshold(classCount, positive);
  }

  warmStart(): void {
    this.place(1);
  }

  /** Counts a run of the stream's scores, which the history has taken already. */
  count(scores: Float64Array, weights: Float32Array | undefined): void {
    const { learned, share } = this;
    const rows = scores.length;
    let [flagged, total] = [0, 0];
    for (let row = 0; row < rows; row++) {
      total += weights?.[row] ?? 1;
      if (learned !== null && scores[row] >= learned) flagged += weights?.[row] ?? 1;
    }
    const most = MOST_OWED + rows;
    // The first guess runs up no debt: its rows are often past ones, which nobody reviews.
    if (learned !== null) this.owed = Math.max(-most, Math.min(most, this.owed + rows * (share - flagged / total)));
    this.place(rows);
  }

  save(): State {
    return { learned: this.learned, owed: this.owed };
  }

  restore(saved: Saved): void {
    // Just over 1 leaves out a tie at 1.
    this.learned = saved.at("learned").isAbsent ? null : saved.at("learned").number([0, 2]);
    this.owed = saved.at("owed").number([-1e6, 1e6]);
  }

  /** Sets the threshold for the next run, taking it to be of so many rows. */
  private place(rows: number): void {
    const { share, owed } = this;
    const stream = this.history.stream(share);
    this.learned = null;
    if (stream.rows === 0) return;
    const aim = share + owed / Math.max(REPAYMENT_FLAGS / share, 4 * rows);
    const [[upper, fewer], [lower, more]] = stream.cutsAround(aim);
    // Whichever leaves the count nearer to even.
    this.learned = share + owed / rows > (fewer + more) / 2 ? lower : upper;
  }
}
