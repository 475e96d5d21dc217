/** A few sorted files, joined, are as bad as one. */
const MOST_RUNS_A_CLASS = 3;
/** Rows in random order would change class at least this many times as often, and at least this often. */
const LEAST_RATIO = 4;
const LEAST_CHANGES_EXPECTED = 10;

export const SORTED_NOTE =
  "note: the rows are sorted by their label, so these figures mislead: each class is scored in one block, just after " +
  "rows of its own are learned. Evaluate rows in order of time, or shuffled; train shuffles such a file itself";

/** Finds out whether a file is sorted by its label. */
export class LabelRuns {
  readonly #rows = new Map<string, number>();
  #last: string | undefined;
  #runs = 0;
  #mayBeSorted = true;

  /** Once false, it stays so. */
  get mayBeSorted(): boolean {
    return this.#mayBeSorted;
  }

  /** A class of very few rows has few runs in any order, so the count is held against chance. */
  get isSorted(): boolean {
    if (!this.#mayBeSorted || this.#rows.size < 2) return false;
    const counts = [...this.#rows.values()];
    const total = counts.reduce((sum, rows) => sum + rows, 0);
    const expected = counts.reduce((sum, rows) => sum + rows * (1 - rows / total), 0);
    return expected >= Math.max(LEAST_CHANGES_EXPECTED, LEAST_RATIO * (this.#runs - 1));
  }

  add(labels: readonly (string | null)[]): void {
    for (let row = 0; row < labels.length && this.#mayBeSorted; row++) {
      const label = labels[row];
      if (label === null) continue;
      this.#rows.set(label, (this.#rows.get(label) ?? 0) + 1);
      if (label !== this.#last) this.#mayBeSorted = ++this.#runs <= MOST_RUNS_A_CLASS * this.#rows.size;
      this.#last = label;
    }
  }
}
