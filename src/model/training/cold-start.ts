import { Batch } from "../../features/batch.js";
import type { Learner } from "../../learners/learner.js";
import { Arena, scratch } from "../../wasm/heap.js";

const firstRows = new Batch(scratch);

/** Predicts until the first chunk is full, from a disposable fit on the rows so far. */
export class ColdStart {
  private fittedRows = 0;
  private fitArena: Arena | undefined;
  private fit: Learner | undefined;

  constructor(
    private readonly arena: Arena,
    private readonly pending: Batch,
    private readonly createLearner: (arena: Arena) => Learner,
  ) {}

  /** Past 64 rows it is refitted only every 1/32 or so, which keeps a long first chunk from taking quadratic time. */
  currentFit(): Learner {
    const { pending } = this;
    const rounded = pending.count - (pending.count % 2 ** Math.max(0, 26 - Math.clz32(pending.count)));
    // Every class is in it, however recent.
    const rows = Math.max(rounded, pending.labels.view.indexOf(pending.classCount - 1) + 1);
    if (this.fit && this.fittedRows === rows) return this.fit;
    this.dropFit();
    this.fitArena = new Arena(this.arena);
    try {
      const learner = this.createLearner(this.fitArena);
      learner.learnChunk(firstRows.reset(pending).appendRange(pending, 0, rows));
      this.fittedRows = rows;
      this.fit = learner;
      return learner;
    } catch (error) {
      this.dropFit();
      throw error;
    }
  }

  dropFit(): void {
    this.fitArena?.free();
    this.fit = this.fitArena = undefined;
  }
}
