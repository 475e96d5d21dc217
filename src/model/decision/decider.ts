import type { Batch } from "../../features/batch.js";
import type { Classes } from "../../features/classes.js";
import type { Label } from "../../features/row.js";
import type { Scores } from "../../learners/parts/scores.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { createRule, type Decision } from "./decision.js";
import type { Rule } from "./rule.js";

/** Reused from chunk to chunk, unless one is so large that it is not worth holding on to. */
const working = new Float64Array(4_096);

/** Applies a model's rule to its positive class. `classRows` counts the labelled rows so far by class. */
export class Decider {
  private readonly rule: Rule;

  constructor(
    decision: Decision,
    private readonly named: Label | undefined,
    private readonly classes: Classes,
  ) {
    this.rule = createRule(decision);
  }

  /** The named class, or -1 until it comes; else the rarest. */
  positive(classRows: readonly number[]): number {
    if (this.named === undefined) return classRows.lastIndexOf(Math.min(...classRows));
    const index = this.classes.find(this.named) ?? -1;
    // The encoder knows a call's classes before their rows are taken in.
    return index < classRows.length ? index : -1;
  }

  threshold(classRows: readonly number[]): number | null {
    const positive = this.positive(classRows);
    return positive < 0 || classRows.length < 2 ? null : this.rule.threshold(classRows.length, positive);
  }

  /** Each row's class, from probabilities that go row after row. */
  decide(probabilities: Float64Array, classRows: readonly number[]): Int32Array {
    const classCount = classRows.length;
    const positive = this.positive(classRows);
    const chosen = new Int32Array(classCount === 0 ? 0 : probabilities.length / classCount);
    for (let row = 0; row < chosen.length; row++) {
      chosen[row] = this.rule.choose(probabilities, row * classCount, classCount, positive);
    }
    return chosen;
  }

  learn({ labels, weights, count, classCount }: Batch, forecast: Scores, classRows: readonly number[]): void {
    if (this.rule.update === undefined) return;
    const probabilities = count * classCount <= working.length ? working : new Float64Array(count * classCount);
    forecast.writeProbabilities(probabilities, 0);
    this.rule.update(
      { probabilities, labels: labels.view, weights: weights.view, count, classCount },
      this.positive(classRows),
    );
  }

  save(predictOnly: boolean): State | undefined {
    return this.rule.save?.(predictOnly);
  }

  restore(saved: Saved, classCount: number, predictOnly: boolean): void {
    this.rule.restore?.(saved, classCount, predictOnly);
  }
}
