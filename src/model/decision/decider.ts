import type { Batch } from "../../features/batch.js";
import type { Classes } from "../../features/classes.js";
import type { Label } from "../../features/row.js";
import { floodsNewClass } from "../../learners/priors/class-shares.js";
import type { Scores } from "../../learners/scoring/scores.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { AdaptiveThreshold } from "./adaptive-threshold.js";
import { createRule, type Decision } from "./decision.js";
import { FlagShare } from "./flag-share.js";
import type { Rule } from "./rule.js";
import type { ScoreDigest } from "./score-digest.js";
import { ScoreHistory } from "./score-history.js";

/** While no rule reads the digests, they fade over this many rows, */
const IDLE_MEMORY = 40_000;
/** and once they have a start they take only a share of the runs, since scoring an observed row costs a prediction. */
const IDLE_START_ROWS = 1_500;
const IDLE_STRIDE = 13;

/** Reused from chunk to chunk, unless one is so large that it is not worth holding on to. */
const working = new Float64Array(4_096);

/** Applies a model's rule to its positive class. `classWeights` sums the labelled rows' weights so far by class. */
export class Decider {
  private rule!: Rule;
  /** It learns under every rule, since the history alone could not restart it. */
  private readonly adaptive = new AdaptiveThreshold();
  private readonly history = new ScoreHistory();
  /** Chunks and observed runs so far. */
  private runs = [0, 0];

  constructor(
    decision: Decision,
    private readonly named: Label | undefined,
    private readonly classes: Classes,
  ) {
    this.setRule(decision, []);
  }

  /** Whether the rule in force goes by observed rows. */
  get followsStream(): boolean {
    return this.rule instanceof FlagShare;
  }

  setRule(decision: Decision, classWeights: readonly number[]): void {
    this.rule = decision === "adaptive" ? this.adaptive : createRule(decision, this.history);
    if (this.follow(classWeights)) this.rule.warmStart?.(this.history.outcomes, this.history.positive);
  }

  /** The named class, or -1 until it comes; else the rarest. */
  positive(classWeights: readonly number[]): number {
    if (this.named === undefined) return classWeights.lastIndexOf(Math.min(...classWeights));
    const index = this.classes.find(this.named) ?? -1;
    // The encoder knows a call's classes before their rows are taken in.
    return index < classWeights.length ? index : -1;
  }

  threshold(classWeights: readonly number[]): number | null {
    const positive = this.positive(classWeights);
    return positive < 0 || classWeights.length < 2 ? null : this.rule.threshold(classWeights.length, positive);
  }

  /** Each row's class, from probabilities that go row after row. */
  decide(probabilities: Float64Array, classWeights: readonly number[]): Int32Array {
    const classCount = classWeights.length;
    const positive = this.positive(classWeights);
    const chosen = new Int32Array(classCount === 0 ? 0 : probabilities.length / classCount);
    for (let row = 0; row < chosen.length; row++) {
      chosen[row] = this.rule.choose(probabilities, row * classCount, classCount, positive);
    }
    return chosen;
  }

  learn(rows: Batch, forecast: Scores, classWeights: readonly number[]): void {
    const { adaptive, history, rule } = this;
    const { labels, weights, count, classCount } = rows;
    const probabilities = probabilitiesOf(rows, forecast);
    const chunk = { probabilities, labels: labels.view, weights: weights.view, count, classCount };
    const positive = this.positive(classWeights);
    const { sizes, actual: added } = adaptive.update(chunk);
    const before = classWeights.map((weight, label) => weight - added[label]);
    // The scores of a class's first big batch would teach that its rows score nothing.
    if (!this.follow(classWeights) || floodsNewClass(before, added)) return;
    if (rule !== adaptive) rule.update?.(chunk, positive);
    history.addOutcomes(chunk, sizes[positive]);
    this.digest(history.labelled, this.runs[0]++, rows, () => probabilities, true);
  }

  /** `predict` is called only if the rows' scores are wanted. */
  observe(rows: Batch, predict: () => Scores, classWeights: readonly number[]): void {
    if (!this.follow(classWeights)) return;
    this.history.labelledSinceObserved = 0;
    this.digest(this.history.observed, this.runs[1]++, rows, () => probabilitiesOf(rows, predict()));
  }

  /** `standby`, `history` and `runs` are what `setDecision` starts a new rule from, so every save has them. */
  save(predictOnly: boolean): State {
    const { rule, adaptive, history, runs } = this;
    const standby = rule === adaptive ? undefined : adaptive.save(predictOnly);
    return { decision: rule.save?.(predictOnly), standby, history: history.save(), runs };
  }

  /** A model from format 1 may lack all but the state of its rule. */
  restore(saved: Saved, classCount: number, predictOnly: boolean): void {
    this.rule.restore?.(saved.at("decision"), classCount, predictOnly);
    if (!saved.at("standby").isAbsent) this.adaptive.restore(saved.at("standby"), classCount, predictOnly);
    if (!saved.at("history").isAbsent) this.history.restore(saved.at("history"), classCount);
    this.runs = saved.at("runs").numbers(2, COUNT);
  }

  /** Turns the history to the positive class. Returns whether there is one to tell from another. */
  private follow(classWeights: readonly number[]): boolean {
    const positive = this.positive(classWeights);
    if (positive < 0 || classWeights.length < 2) return false;
    if (positive !== this.history.positive) {
      this.history.turnTo(positive, classWeights.length);
      if (this.rule instanceof FlagShare) this.rule.warmStart();
    }
    return true;
  }

  private digest(digest: ScoreDigest, run: number, rows: Batch, score: () => Float64Array, isLabelled = false): void {
    const { history } = this;
    const rule = this.rule instanceof FlagShare ? this.rule : undefined;
    const stride = rule || digest.rows < IDLE_START_ROWS ? 1 : IDLE_STRIDE;
    if (run % stride > 0) return;
    const { count, classCount } = rows;
    const probabilities = score();
    const weights = isLabelled && rows.isWeighted ? rows.weights.view : undefined;
    const scores = new Float64Array(count);
    for (let row = 0; row < count; row++) scores[row] = probabilities[row * classCount + history.positive];
    digest.add(scores, weights, rule?.memory ?? IDLE_MEMORY, stride);
    if (rule && history.stream(rule.share) === digest) rule.count(scores, weights);
  }
}

function probabilitiesOf({ count, classCount }: Batch, scores: Scores): Float64Array {
  const probabilities = count * classCount <= working.length ? working : new Float64Array(count * classCount);
  scores.writeProbabilities(probabilities, 0);
  return probabilities;
}
