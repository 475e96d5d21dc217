import { Batch, type Shape } from "../../features/batch.js";
import { fairShare } from "../../math/arithmetic.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { type Arena, scratch } from "../../wasm/heap.js";

export type Forgetting = "oldest" | "least-reused";

const survivors = new Batch(scratch);

/** One class's stored rows, oldest first. */
export class ClassArchive {
  readonly rows: Batch;
  /** How many of the last rows came in one chunk, the latest that had this class. */
  latest = 0;
  /** For each row, the times that it was chosen for training, and the times that it could have been. */
  reuses: number[] = [];
  trials: number[] = [];

  constructor(arena: Arena) {
    this.rows = new Batch(arena);
  }

  add(chunk: Batch, rows: readonly number[]): void {
    this.rows.widen(chunk.width);
    this.rows.classCount = chunk.classCount;
    this.rows.appendRows(chunk, rows);
    this.latest = rows.length;
    for (const _ of rows) {
      this.reuses.push(0);
      this.trials.push(0);
    }
  }

  shrink(size: number, forgetting: Forgetting): void {
    const { count } = this.rows;
    if (count <= size) return;
    if (forgetting === "oldest") {
      this.rows.dropFirst(count - size);
      this.reuses.splice(0, count - size);
      this.trials.splice(0, count - size);
      this.latest = Math.min(this.latest, size);
    } else {
      const kept = this.mostReused(size);
      survivors.reset(this.rows).appendRows(this.rows, kept);
      this.rows.reset(survivors).append(survivors);
      this.reuses = kept.map((row) => this.reuses[row]);
      this.trials = kept.map((row) => this.trials[row]);
      this.latest = kept.filter((row) => row >= count - this.latest).length;
    }
  }

  save(): State {
    const { rows, latest, reuses, trials } = this;
    return { rows: rows.save(), latest, reuses: Float64Array.from(reuses), offers: Float64Array.from(trials) };
  }

  restore(saved: Saved, shape: Shape, label: number, capacity: number): this {
    const { count, labels } = this.rows.restore(saved.at("rows"), shape, capacity);
    saved.check(
      labels.read(count).every((own) => own === label),
      "holds a row of another class",
    );
    this.latest = saved.at("latest").integer([0, count]);
    this.reuses = Array.from(saved.at("reuses").array(Float64Array, count, COUNT));
    this.trials = Array.from(saved.at("offers").array(Float64Array, count, COUNT));
    return this;
  }

  /** Reuse per trial corrects for age. A row with no trials rates highest, so new rows get their chance. */
  private mostReused(size: number): number[] {
    const rates = this.reuses.map((reuses, row) => (reuses + 1) / (this.trials[row] + 1));
    const ranked = rates.map((_, row) => row).sort((a, b) => rates[b] - rates[a] || b - a);
    return ranked.slice(0, size).sort((a, b) => a - b);
  }
}

/**
 * Past rows of every class, since any class may turn rare. Classes share the capacity evenly, by rows and not by weight,
 * since a heavy row takes no more room than a light one.
 */
export class Archive {
  readonly byClass: ClassArchive[] = [];

  constructor(
    private readonly arena: Arena,
    private readonly capacity: number,
    private readonly forgetting: Forgetting = "oldest",
  ) {}

  get size(): number {
    return this.byClass.reduce((total, stored) => total + stored.rows.count, 0);
  }

  sizeOf(label: number): number {
    return this.byClass[label]?.rows.count ?? 0;
  }

  add(chunk: Batch): void {
    const arriving = chunk.rowsByClass();
    while (this.byClass.length < arriving.length) this.byClass.push(new ClassArchive(this.arena));
    const claims = arriving.map((rows, label) => rows.length + this.byClass[label].rows.count);
    const quota = fairShare(claims, this.capacity);
    this.byClass.forEach((stored, label) => {
      if (arriving[label].length > 0) stored.add(chunk, arriving[label].slice(-quota));
      stored.shrink(quota, this.forgetting);
    });
  }

  /** Gives a batch the latest set of each class that it lacks, and returns how many rows each class lent. */
  lendAbsentClasses(batch: Batch): number[] {
    const sizes = batch.classSizes();
    return this.byClass.map(({ rows, latest }, label) => {
      const lent = sizes[label] === 0 ? latest : 0;
      batch.appendRange(rows, rows.count - lent, rows.count);
      return lent;
    });
  }

  save(): State[] {
    return this.byClass.map((stored) => stored.save());
  }

  restore(saved: Saved, shape: Shape): void {
    saved.list([0, shape.classCount]).forEach((item, label) => {
      this.byClass.push(new ClassArchive(this.arena).restore(item, shape, label, this.capacity));
    });
  }
}
