import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { ScoreDigest } from "./score-digest.js";
import type { ScoredChunk } from "./score-histogram.js";
import { ScoreHistogram, thresholdAt } from "./score-histogram.js";

/** The outcomes fade over this many positive rows. */
const MEMORY = 300;
/** Once so many rows are labelled with none observed between them, the observed rows no longer show the stream. */
const STALE_ROWS = 10_000;

/** The positive class's recent probabilities. It is kept under every rule, so that a new rule need not start cold. */
export class ScoreHistory {
  /** The class that it describes. */
  positive = -1;
  /** Labelled rows' scores, by whether the row was positive. */
  outcomes = new ScoreHistogram();
  /** The two are kept apart, so that a row that is observed and later learned does not count twice. */
  labelled = new ScoreDigest();
  observed = new ScoreDigest();
  labelledSinceObserved = 0;

  /** The observed rows, if they are recent and enough to place the top `share`. Labelled rows may be a biased few. */
  stream(share: number): ScoreDigest {
    const { observed, labelled } = this;
    const isEnough = observed.rows >= Math.min(1 / share, labelled.rows);
    return isEnough && this.labelledSinceObserved < STALE_ROWS ? observed : labelled;
  }

  turnTo(positive: number, classCount: number): void {
    if (positive === this.positive) return;
    this.positive = positive;
    if (classCount === 2) for (const part of [this.outcomes, this.labelled, this.observed]) part.mirror();
    else [this.outcomes, this.labelled, this.observed] = [new ScoreHistogram(), new ScoreDigest(), new ScoreDigest()];
  }

  /** `positives` counts the chunk's positive rows. */
  addOutcomes(chunk: ScoredChunk, positives: number): void {
    this.outcomes.add(chunk, this.positive, MEMORY / (MEMORY + positives));
    this.labelledSinceObserved += chunk.count;
  }

  save(): State {
    const { positive, labelledSinceObserved, outcomes, labelled, observed } = this;
    return {
      positive,
      labelledSinceObserved,
      outcomes: outcomes.save(),
      labelled: labelled.save(),
      observed: observed.save(),
    };
  }

  restore(saved: Saved, classCount: number): void {
    this.positive = saved.at("positive").integer([-1, classCount - 1]);
    this.outcomes.restore(saved.at("outcomes"));
    if (saved.at("labelled").isAbsent) {
      // Format 1 has only a histogram, whose bins will do as a start.
      const { positives, negatives } = this.outcomes;
      const weights = positives.map((rows, bin) => rows + negatives[bin]);
      if (weights.some(Boolean))
        this.labelled.add(
          weights.map((_, bin) => thresholdAt(bin + 1)),
          weights,
          1,
        );
      return;
    }
    this.labelledSinceObserved = saved.at("labelledSinceObserved").number(COUNT);
    this.labelled.restore(saved.at("labelled"));
    this.observed.restore(saved.at("observed"));
  }
}
