import { Batch, type Shape } from "../../features/batch.js";
import { sequence, sum } from "../../math/arithmetic.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved, SHARE } from "../../storage/saved.js";
import { scratch } from "../../wasm/heap.js";
import type { SamplingContext } from "../sampling/with-reservoir.js";

const pool = new Batch(scratch);
const mixed = new Batch(scratch);

/** A run of one class is taken for a batch of labels once a fair stream would give it less often than this. */
const BY_CHANCE = 1e-7;
/** Real streams have short runs of rare rows, so no row makes its run more than twice as unlikely. */
const LEAST_SHARE = 0.5;
const FEW_ROWS = 5;
const MOST_ROWS = 3;
const MOST_WEIGHT = 100;

/**
 * Steps on a long run of one class would teach only that everything is of that class. This puts stored rows of the
 * other classes between its rows, weighted so that the classes take their usual shares.
 */
export class Rehearsal {
  private runClass = 0;
  /** How likely a fair stream is to give the run so far. */
  private chance = 1;
  /** Its class's share of the chunk when the run began. */
  private lately = 0;
  /** The weight that the other classes are behind by. */
  private owed = 0;
  /** By class, the weight of the rows that the reservoir has yet to take. */
  private waiting: number[] = [];

  constructor(private readonly context: SamplingContext) {}

  /** To be called when the reservoir has taken the rows so far. */
  endChunk(): void {
    this.waiting = [];
  }

  /** Returns the end of the rows that go on with a run of common rows in which the last chunk was no news. */
  passQuiet({ labels }: Batch, from: number, to: number): number {
    const { isQuiet, usual } = this.context.reservoir;
    if (!isQuiet || this.chance > BY_CHANCE || this.runClass !== usual.commonest) return from;
    const label = labels.view;
    let row = from;
    while (row < to && label[row] === this.runClass) row++;
    return row;
  }

  /** Rows `from` up to `to` with stored ones among them, or nothing if they need none. */
  interleave(rows: Batch, from: number, to: number): Batch | undefined {
    const { waiting } = this;
    const { weights: usual, meanWeight } = this.context.reservoir.usual;
    while (waiting.length < rows.classCount) waiting.push(0);
    const [usualTotal, labels, weights] = [sum(usual), rows.labels.view, rows.weights.view];
    const recalls: Recall[] = [];
    for (let row = from; row < to; row++) {
      const label = labels[row];
      waiting[label] += weights[row];
      if (label !== this.runClass) {
        this.runClass = label;
        this.chance = 1;
        this.lately = waiting[label] / (sum(waiting) + FEW_ROWS * meanWeight);
        this.owed = 0;
        continue;
      }
      const others = usualTotal - (usual[label] ?? 0);
      const own = usualTotal - others + waiting[label];
      if (this.chance > BY_CHANCE) this.chance *= Math.max(LEAST_SHARE, this.lately, own / (own + others));
      if (this.chance > BY_CHANCE || !(others > 0)) continue;
      this.owed += (weights[row] / meanWeight) * Math.min(MOST_WEIGHT, others / own);
      const count = Math.min(MOST_ROWS, Math.floor(this.owed));
      for (let drawn = 0; drawn < count; drawn++)
        recalls.push(this.recall(row - from, others, (meanWeight * this.owed) / count));
      if (count > 0) this.owed = 0;
    }
    return recalls.length > 0 ? this.merge(pool.reset(rows).appendRange(rows, from, to), recalls) : undefined;
  }

  save(): State {
    const { runClass, chance, lately, owed, waiting } = this;
    return { runClass, chance, lately, owed, waiting };
  }

  restore(saved: Saved, { classCount }: Shape): void {
    this.runClass = saved.at("runClass").integer([0, classCount - 1]);
    this.chance = saved.at("chance").number(SHARE);
    this.lately = saved.at("lately").number(SHARE);
    this.owed = saved.at("owed").number(SHARE);
    this.waiting = saved.at("waiting").numbers([0, classCount], COUNT);
  }

  /** Picks another class by its usual share, and any of its stored rows. */
  private recall(after: number, others: number, weight: number): Recall {
    const { random, reservoir } = this.context;
    const usual = reservoir.usual.weights;
    let label = 0;
    for (let left = others * random.fraction(), each = 0; each < usual.length && left >= 0; each++) {
      if (each === this.runClass || usual[each] === 0) continue;
      label = each;
      left -= usual[each];
    }
    return { after, label, row: Math.floor(reservoir.rowsOf(label).count * random.fraction()), weight };
  }

  /** Gathers a class at a time, which is far quicker than a row at a time, and then puts the rows in order. */
  private merge(rows: Batch, recalls: readonly Recall[]): Batch {
    const { count } = rows;
    const byClass = sequence(rows.classCount).map((): number[] => []);
    const ranks = recalls.map(({ label, row }) => byClass[label].push(row) - 1);
    const starts = byClass.map((own, label) =>
      own.length > 0 ? rows.appendRows(this.context.reservoir.rowsOf(label), own).count - own.length : 0,
    );
    const weights = rows.weights.view;
    const order: number[] = [];
    for (let row = 0, next = 0; row < count; row++) {
      order.push(row);
      for (; next < recalls.length && recalls[next].after === row; next++) {
        const place = starts[recalls[next].label] + ranks[next];
        weights[place] = recalls[next].weight;
        order.push(place);
      }
    }
    return mixed.reset(rows).appendRows(rows, order);
  }
}

/** A stored row, and the new row that it follows. */
interface Recall {
  readonly after: number;
  readonly label: number;
  readonly row: number;
  readonly weight: number;
}
