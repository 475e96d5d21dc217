import { Classes } from "../../features/classes.js";
import { Refusal } from "../../features/refusal.js";
import { type Label, RowError } from "../../features/row.js";

/** Refuses now the labels that a model would refuse later, since once a label is acknowledged it must be learned. */
export class ClassQuota {
  /** Every class that has been acknowledged, which the replica may not know yet. */
  private readonly taken: Classes;
  /** The new classes of each write that is under way. */
  private readonly held = new Set<Set<Label>>();

  constructor(known: readonly Label[], declared?: readonly Label[]) {
    this.taken = new Classes(declared);
    this.take(known);
  }

  /** Keeps room for the labels while `write` runs. Only those that it resolves with take it for good. */
  async during<Written extends { readonly labels: readonly Label[] }>(
    labels: readonly Label[],
    write: () => Promise<Written>,
  ): Promise<Written> {
    this.check(labels);
    const fresh = new Set(labels.filter((label) => this.taken.find(label) === undefined));
    if (fresh.size === 0) return write();
    this.held.add(fresh);
    try {
      const written = await write();
      this.take(written.labels);
      return written;
    } finally {
      this.held.delete(fresh);
    }
  }

  check(labels: readonly Label[]): void {
    const known = this.taken.count;
    try {
      for (const fresh of this.held) this.take([...fresh]);
      this.take(labels);
    } finally {
      this.taken.rollBack(known);
    }
  }

  private take(labels: readonly Label[]): void {
    labels.forEach((label, row) => {
      try {
        this.taken.admit(label);
      } catch (error) {
        throw error instanceof Refusal ? new RowError(error.message, row) : error;
      }
    });
  }
}
