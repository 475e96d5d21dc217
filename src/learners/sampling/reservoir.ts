import { Batch, type Shape } from "../../features/batch.js";
import { fairShare, sum } from "../../math/arithmetic.js";
import type { Random } from "../../math/random.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { type Arena, type Doubles, type Floats, scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import { UsualShares } from "../priors/usual-shares.js";
import type { Scores } from "../scoring/scores.js";

const survivors = new Batch(scratch);
const chosenRows = scratch.block(Int32Array);
const chosenWeights = scratch.block(Float32Array);

/** The reservoir is thinned to this share of its capacity, so that rows are seldom moved. */
const THINNED = 0.75;
const LONGEST_HORIZON = 400_000;
const KEPT_EVEN_SHARE = 0.004;
/** Common rows alone become news once they make up this share of the usual ones: the rare class may be gone. */
const LONGEST_QUIET = 0.5;
const MOST_EMPHASIS = 100;

/** How a row's worth falls with its age. It is the same for every class, so nothing that moves with time tells them apart. */
export interface Memory {
  /** Rows are forgotten after about this many rare rows. */
  readonly memory: number;
  /** Within this share of that stretch, rows count about alike. Beyond it, they count by one over the root of their age. */
  readonly evenShare: number;
}

export interface ReservoirSize {
  readonly rows: number;
  /** The most numbers and sparse entries, which leaves fewer rows where they are long. */
  readonly values?: number;
  /** A row that was misjudged as badly as by guessing is likelier to be kept and drawn, by this many times over. */
  readonly emphasis?: number;
}

/** One class's stored rows, oldest first. A row's weight includes those of the rows that it was kept in place of. */
interface Stratum {
  readonly rows: Batch;
  /** The clock when each row came. */
  readonly times: Doubles;
  /** Each row's stored weight has been multiplied by this, which a draw undoes. */
  readonly emphases: Floats;
}

/** A weighted sample of the labelled stream. Classes share its room evenly, and all cover the same time. */
export class Reservoir {
  readonly usual = new UsualShares();
  /** Labelled rows so far. */
  clock = 0;
  /** The summed miss, 1 - p(label), of the chunks that were news. A learner with none since its last fit may skip. */
  surprise = 0;
  /** Rows since the last news. */
  private quiet = 0;
  /** Of the rows of the chunk under review. */
  private readonly emphases: number[] = [];
  readonly strata: Stratum[] = [];

  constructor(
    private readonly context: { readonly arena: Arena; readonly random: Random; readonly chunkSize: number },
    private readonly capacity: ReservoirSize,
  ) {}

  get size(): number {
    return sum(this.sizes);
  }

  /** Whether the latest chunk was no news. */
  get isQuiet(): boolean {
    return this.quiet > 0;
  }

  rowsOf(label: number): Batch {
    return this.strata[label].rows;
  }

  /**
   * Takes a chunk's scores from before its labels were known. Common rows alone, scored as usual, are no news: their
   * rare neighbours may be still to come, and a fit without those would take the present for safe.
   */
  review(chunk: Batch, { block, stride }: Scores): void {
    const { commonest, shares, rows, meanWeight } = this.usual;
    const [probabilities, labels, weights] = [block.view, chunk.labels.view, chunk.weights.view];
    const { emphasis = 0 } = this.capacity;
    let [missed, total, mixed] = [0, 0, false];
    for (let row = 0; row < chunk.count; row++) {
      const miss = 1 - probabilities[labels[row] * stride + row];
      missed += weights[row] * miss;
      total += weights[row];
      mixed ||= labels[row] !== commonest;
      if (emphasis === 0) continue;
      const guessingMiss = 1.0001 - (shares[labels[row]] ?? 0);
      this.emphases[row] = Math.min(MOST_EMPHASIS, 1 + (emphasis * Math.max(0, miss)) / guessingMiss);
    }
    this.quiet += chunk.count;
    if (!mixed && missed <= total * (1 - shares[commonest]) && this.quiet < LONGEST_QUIET * rows[commonest]) return;
    this.quiet = 0;
    this.surprise += Math.max(1e-3, missed / meanWeight);
  }

  /** Makes the stored rows older by the time that this many rare rows take to come. */
  age(rareRows: number): void {
    this.clock += Math.ceil(Math.min(LONGEST_HORIZON, rareRows / this.usual.rareShare || 0));
  }

  add(chunk: Batch): void {
    this.usual.update(chunk);
    this.clock += chunk.count;
    let values = 0;
    chunk.rowsByClass().forEach((arriving, label) => {
      this.strata[label] ??= this.newStratum();
      const { rows, times, emphases } = this.strata[label];
      rows.widen(chunk.width);
      rows.classCount = chunk.classCount;
      const { count, entryCount } = rows.appendRows(chunk, arriving);
      times.reserve(count).view.fill(this.clock, count - arriving.length, count);
      const [own, weights] = [emphases.reserve(count).view, rows.weights.view];
      for (let index = 0, at = count - arriving.length; at < count; index++, at++) {
        own[at] = this.emphases[arriving[index]] ?? 1;
        weights[at] *= own[at];
      }
      values += count * chunk.width + entryCount;
    });
    const { size, capacity } = this;
    const room = Math.min(capacity.rows, (size * (capacity.values ?? Infinity)) / values);
    if (size <= room) return;
    const quota = fairShare(this.sizes, Math.ceil(THINNED * room));
    for (const stratum of this.strata) if (stratum.rows.count > quota) this.thin(stratum, quota);
  }

  /**
   * Fills `sample` with about `size` rows, without word pairs, in equal numbers by class as far as there are rows.
   * Returns each class's total weight.
   */
  draw(size: number, memory: Memory, sample: Batch): number[] {
    const quota = fairShare(this.sizes, size);
    sample.reset(this.rowsOf(0));
    return this.strata.map((stratum) => {
      const count = this.choose(stratum, quota, memory, true);
      const first = sample.count;
      const chosen = chosenRows.read(count);
      const weights = sample.appendRows(stratum.rows, chosen, false).weights.view;
      const [emphasised, emphases] = [chosenWeights.view, stratum.emphases.view];
      let total = 0;
      for (let row = 0; row < count; row++) {
        weights[first + row] = emphasised[row] / emphases[chosen[row]];
        total += weights[first + row];
      }
      return total;
    });
  }

  save(): State {
    const { clock, surprise, quiet } = this;
    const strata = this.strata.map(({ rows, times, emphases }) => ({
      rows: rows.save(),
      times: times.read(rows.count),
      emphases: this.capacity.emphasis ? emphases.read(rows.count) : undefined,
    }));
    return { clock, surprise, quiet, usual: this.usual.save(), strata };
  }

  restore(saved: Saved, shape: Shape): void {
    this.clock = saved.at("clock").integer(COUNT);
    this.surprise = saved.at("surprise").number([0, 1e30]);
    this.quiet = saved.at("quiet").integer(COUNT);
    for (const item of saved.at("strata").list([0, shape.classCount])) {
      const { rows, times, emphases } = this.newStratum();
      const { count, labels } = rows.restore(item.at("rows"), shape, Math.max(1, this.capacity.rows));
      item.check(
        labels.read(count).every((label) => label === this.strata.length),
        "holds a row of another class",
      );
      // Rows of unknown age count as new.
      if (item.at("times").isAbsent) times.fill(count, this.clock);
      else times.assign(item.at("times").array(Float64Array, count, [0, this.clock]));
      if (this.capacity.emphasis) emphases.assign(item.at("emphases").array(Float32Array, count, [1, MOST_EMPHASIS]));
      else emphases.fill(count, 1);
      this.strata.push({ rows, times, emphases });
    }
    this.usual.restore(saved.at("usual"), this.strata.length);
    // Rehearsal picks a class by its usual weight, and then one of its rows.
    saved.check(
      this.sizes.every((size, label) => size > 0 || this.usual.weights[label] === 0),
      "has no rows of a class that has weight",
    );
  }

  private get sizes(): number[] {
    return this.strata.map(({ rows }) => rows.count);
  }

  private newStratum(): Stratum {
    const { arena } = this.context;
    return { rows: new Batch(arena), times: arena.block(Float64Array), emphases: arena.block(Float32Array) };
  }

  /** What is kept must serve a short memory and a long one, so it is dense at first and reaches far. */
  private thin(stratum: Stratum, wanted: number): void {
    const count = this.choose(
      stratum,
      wanted,
      { memory: Math.max(1000, this.capacity.rows / 2), evenShare: KEPT_EVEN_SHARE },
      false,
    );
    const { rows } = stratum;
    const chosen = chosenRows.read(count);
    survivors.reset(rows).appendRows(rows, chosen);
    rows.reset(survivors).append(survivors).weights.copy(0, chosenWeights, 0, count);
    for (const { view } of [stratum.times, stratum.emphases])
      for (let place = 0; place < count; place++) view[place] = view[chosen[place]];
  }

  private choose({ rows, times }: Stratum, wanted: number, { memory, evenShare }: Memory, discount: boolean): number {
    const { chunkSize, random } = this.context;
    const horizon = Math.min(LONGEST_HORIZON, memory / this.usual.rareShare);
    // biome-ignore format: kernel arguments
    return kernels().sampleRows(
      rows.weights.pointer, times.pointer, rows.count, this.clock, evenShare * horizon + chunkSize / 2, horizon, wanted,
      random.bits(), discount, chosenRows.reserve(rows.count).pointer, chosenWeights.reserve(rows.count).pointer,
    );
  }
}
