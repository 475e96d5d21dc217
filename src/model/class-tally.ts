import type { Batch } from "../features/batch.js";
import type { Classes } from "../features/classes.js";
import { describe } from "../features/refusal.js";
import type { Label } from "../features/row.js";
import { Warnings } from "../features/warnings.js";
import { sum } from "../math/arithmetic.js";
import type { State } from "../storage/container.js";
import { COUNT, type Saved } from "../storage/saved.js";

/** After this many rows, a new class is more likely a slip than news. */
const SETTLED_ROWS = 2_000;

/** Counts the labelled rows by class, and warns of a new class that looks like a mistake. */
export class ClassTally {
  rows: number[] = [];
  /** The summed weights, which give the classes' shares. */
  weights: number[] = [];
  readonly warnings = new Warnings();

  constructor(
    private readonly classes: Classes,
    private readonly positive: Label | undefined,
  ) {}

  /** No row of the run but its first may be of a new class. */
  add(batch: Batch, from: number, to: number): void {
    const { rows, weights } = this;
    const [labels, added] = [batch.labels.view, batch.weights.view];
    if (labels[from] === rows.length) {
      if (this.classes.declared === undefined) this.warnOfNewClass(rows.length);
      rows.push(0);
      weights.push(0);
    }
    for (let row = from; row < to; row++) {
      rows[labels[row]]++;
      weights[labels[row]] += added[row];
    }
  }

  save(): State {
    return { classRows: this.rows, classWeights: this.weights, classWarnings: this.warnings.messages };
  }

  restore(saved: Saved, classCount: number): void {
    this.rows = saved.at("classRows").numbers(classCount, [1, COUNT[1]]);
    this.weights = saved.at("classWeights").numbers(classCount, [1e-9, 1e30]);
    this.warnings.restore(saved.at("classWarnings"));
  }

  private warnOfNewClass(index: number): void {
    const { names } = this.classes;
    const folded = fold(names[index]);
    const positive = this.positive?.toString();
    const twin = [...names.slice(0, index), positive].find(
      (name) => name !== undefined && name !== names[index] && fold(name) === folded,
    );
    const subject = `class ${describe(names[index])}`;
    const rows = sum(this.rows);
    // A second class is awaited however late it comes, and so is one that was named.
    const isAwaited = index < 2 || names[index] === positive;
    if (twin !== undefined) this.warnings.add(`${subject} differs from ${describe(twin)} only in case or spacing`);
    else if (rows >= SETTLED_ROWS && !isAwaited) this.warnings.add(`${subject} first came after ${rows} rows`);
  }
}

function fold(name: string): string {
  return name.normalize("NFKC").toLowerCase().replace(/\s/g, "");
}
