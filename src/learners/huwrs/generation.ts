import type { Batch, Shape } from "../../features/batch.js";
import type { State } from "../../storage/container.js";
import { ANY_INTEGER, COUNT, type Saved, SHARE } from "../../storage/saved.js";
import { Arena, scratch } from "../../wasm/heap.js";
import { type Comparison, Histograms } from "../estimators/histograms.js";
import { ProbabilityTree } from "../estimators/probability-tree.js";
import { BinnedRows, Grid, type GridSize } from "../preprocessing/grid.js";
import type { Scores } from "../scoring/scores.js";

const binned = new BinnedRows(scratch);
const latest = new Histograms(scratch);

/** What stays with a member when it is retrained. */
export interface Identity {
  readonly seed: number;
  /** Its share of the features. */
  readonly share: number;
}

export class Member {
  classWeight = 1;
  classlessWeight = 0;
  readonly arena: Arena;
  readonly tree: ProbabilityTree;

  constructor(
    parent: Arena,
    readonly identity: Identity,
    /** Columns of its generation's grid. */
    readonly subspace: readonly number[],
  ) {
    this.arena = new Arena(parent);
    this.tree = new ProbabilityTree(this.arena);
  }

  get weight(): number {
    // The floor leaves a vote when every member is as far from the data as it can be.
    return this.classWeight + this.classlessWeight + 1e-6;
  }
}

/** The members that were trained on one chunk. They share its bins and histograms. */
export class Generation {
  members: Member[] = [];
  age = 0;
  /** For each class, the rows that its members could have been trained on. */
  available: number[] = [];
  entriesPerRow = 0;
  readonly arena: Arena;
  readonly grid: Grid;
  readonly byClass: Histograms;
  readonly classless: Histograms;

  constructor(parent: Arena) {
    this.arena = new Arena(parent);
    this.grid = new Grid(this.arena);
    this.byClass = new Histograms(this.arena);
    this.classless = new Histograms(this.arena);
  }

  compareByClass(chunk: Batch): Comparison {
    return this.byClass.compare(latest.weigh(this.grid, this.grid.bin(chunk, binned), chunk.count, chunk));
  }

  /** Where each of the chunk's classes starts in a comparison by class. It holds unless the generation `overlooks` one. */
  classStarts(chunk: Batch): number[] {
    return chunk.classSizes().flatMap((size, label) => (size > 0 ? [label * this.grid.columnCount] : []));
  }

  compareClassless(rows: Batch): Comparison {
    return this.classless.compare(latest.count(this.grid, this.grid.bin(rows, binned), rows.count));
  }

  vote(rows: Batch, totalWeight: number, scores: Scores): void {
    this.grid.bin(rows, binned);
    for (const member of this.members) member.tree.vote(binned, member.weight / totalWeight, scores);
  }

  save(predictOnly: boolean): State {
    const members = this.members.map(({ identity, subspace, classWeight, classlessWeight, tree }) => ({
      ...identity,
      subspace: Uint16Array.from(predictOnly ? [] : subspace),
      classWeight,
      classlessWeight,
      tree: tree.save(),
    }));
    const { age, available, entriesPerRow } = this;
    const voters = { age, grid: this.grid.save(), members };
    if (predictOnly) return voters;
    return { ...voters, available, entriesPerRow, byClass: this.byClass.save(), classless: this.classless.save() };
  }

  restore(saved: Saved, shape: Shape, options: GridSize & { members: number }, predictOnly: boolean): this {
    this.age = saved.at("age").integer(COUNT);
    const { columnCount } = this.grid.restore(saved.at("grid"), shape, options);
    for (const item of saved.at("members").list([1, options.members])) {
      const identity = { seed: item.at("seed").integer(ANY_INTEGER), share: item.at("share").number(SHARE) };
      const subspace = item.at("subspace").array(Uint16Array, [0, columnCount], [0, columnCount - 1]);
      const member = new Member(this.arena, identity, Array.from(subspace));
      member.classWeight = item.at("classWeight").number(SHARE);
      member.classlessWeight = item.at("classlessWeight").number(SHARE);
      member.tree.restore(item.at("tree"), shape, columnCount);
      this.members.push(member);
    }
    if (predictOnly) return this;
    this.byClass.restore(saved.at("byClass"), this.grid, shape.classCount);
    this.classless.restore(saved.at("classless"), this.grid, 1);
    this.available = saved.at("available").numbers(this.byClass.classCount, COUNT);
    this.entriesPerRow = saved.at("entriesPerRow").number(COUNT);
    return this;
  }
}
