import { Batch, type Shape } from "../../../features/batch.js";
import { sequence } from "../../../math/arithmetic.js";
import type { State } from "../../../storage/container.js";
import type { Saved } from "../../../storage/saved.js";
import { type Arena, scratch } from "../../../wasm/heap.js";
import { ClassShares } from "../../priors/class-shares.js";
import { Archive } from "../../sampling/archive.js";

const pooled = new Batch(scratch);

/** One class's rows in a pool. */
export interface ClassRows {
  readonly isRare: boolean;
  /** Those of the chunk, or the class's latest if the chunk has none. */
  readonly current: readonly number[];
  /** Older ones, oldest first. Only a rare class has them. */
  readonly stored: readonly number[];
}

/** The rows that a chunk's trees may train on. It holds until any history makes the next one. */
export interface Pool {
  readonly rows: Batch;
  readonly classes: readonly ClassRows[];
}

/** For each class, the rows that it lacks to have `balance` times the current rows of the largest. */
export function roomIn(classes: readonly ClassRows[], balance: number): number[] {
  const wanted = Math.ceil(balance * Math.max(...classes.map(({ current }) => current.length)));
  return classes.map(({ current }) => Math.max(0, wanted - current.length));
}

/** What is kept of past chunks: their latest rows of each class, and which classes are rare. */
export class History {
  private readonly archive: Archive;
  private readonly classShares = new ClassShares();

  constructor(arena: Arena, archiveSize: number) {
    this.archive = new Archive(arena, archiveSize);
  }

  get size(): number {
    return this.archive.size;
  }

  /** Pools the chunk with past rows, and then records it. */
  advance(chunk: Batch, { withStored }: { withStored: boolean }): Pool {
    this.classShares.update(chunk.classSizes());
    const { rare } = this.classShares;
    const lent = this.archive.lendAbsentClasses(pooled.reset(chunk).append(chunk));
    const classes = pooled.rowsByClass().map((current, label) => {
      const count = withStored && rare[label] ? this.archive.sizeOf(label) - (lent[label] ?? 0) : 0;
      const stored = sequence(count, pooled.count);
      if (count > 0) pooled.appendRange(this.archive.byClass[label].rows, 0, count);
      return { isRare: rare[label], current, stored };
    });
    this.archive.add(chunk);
    return { rows: pooled, classes };
  }

  save(): State {
    return { archive: this.archive.save(), classShares: this.classShares.save() };
  }

  restore(saved: Saved, shape: Shape): void {
    this.archive.restore(saved.at("archive"), shape);
    this.classShares.restore(saved.at("classShares"), shape);
  }
}
