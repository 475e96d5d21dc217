import { Batch, type Shape } from "../../features/batch.js";
import { normalise, sequence, sum } from "../../math/arithmetic.js";
import { exp, log } from "../../math/exp-log.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { scratch } from "../../wasm/heap.js";
import type { Definition, Learner, LearnerStatus } from "../learner.js";
import { BinnedRows } from "../preprocessing/grid.js";
import { type SamplingContext, withReservoir } from "../sampling/with-reservoir.js";
import { Scores } from "../scoring/scores.js";
import { drawAsFormat1 } from "./format-1-sample.js";
import { type BoostOptions, boostOptions } from "./options.js";
import { type Round, TreeGroup } from "./tree-group.js";

const sample = new Batch(scratch);
const binned = new BinnedRows(scratch);
const margins = new Scores(scratch);
const probabilities = new Scores(scratch);
const columns = scratch.block(Int32Array);

/** A class that has been away for long keeps this share, so that the trees do not forget it. */
const LEAST_SHARE = 0.003;
/** A handful of rows may not stand for most of the stream. */
const MAX_WEIGHT = 8;
/** Keeps the intercept of a class that has gone finite. */
const LEAST_WEIGHT = 0.1;
/** A tree has faded to e^-3, or 5%, by the time that it is dropped. */
const FADING = 3;
/** While the ensemble is short of trees, a chunk makes up a third of the shortfall. */
const CATCH_UP = 3;
/** A young ensemble waits at most this share of its age, since each chunk adds much to what it knows. */
const YOUNG_WAIT = 0.25;
/** Rounds that were skipped for want of news are made up, to this many. */
const MOST_MADE_UP = 4;
/** Each tree chooses among this share of the columns, up to a limit that bounds its cost on wide rows. */
const COLUMN_SHARE = 0.5;
const MAX_COLUMNS = 48;

/**
 * Gradient boosting that rolls: each chunk grows a few oblivious trees on a fresh sample of the reservoir, while the
 * older trees fade. Fading is an L2 penalty on the margin, and lets the oldest tree go without a jolt.
 */
export class Boost implements Learner {
  private groups: TreeGroup[] = [];
  private chunks = 0;
  /** At the last round: the chunks so far, and the reservoir's surprise. */
  private lastRound = [0, 0];
  private width = 0;
  /** What it predicts while it has no tree. */
  private priors: number[] = [];
  /** Added to the margins in predictions. Fading pulls toward even odds, which would overstate a rare class. */
  private intercepts: number[] = [];

  constructor(
    private readonly options: BoostOptions,
    private readonly context: SamplingContext,
  ) {}

  learnChunk(chunk: Batch): void {
    const { trees, treesPerChunk, chunksPerRound } = this.options;
    const { random, reservoir } = this.context;
    const waited = ++this.chunks - this.lastRound[0];
    const grown = sum(this.groups.map(({ treeCount }) => treeCount));
    const shortfall = Math.ceil((trees - grown) / CATCH_UP);
    const isDue =
      reservoir.surprise > this.lastRound[1] && waited >= Math.min(chunksPerRound, this.chunks * YOUNG_WAIT);
    const perRound = treesPerChunk * chunksPerRound;
    if (!isDue && grown > 0 && shortfall <= perRound && chunk.classCount === this.priors.length) return;
    this.lastRound = [this.chunks, reservoir.surprise];
    this.drawSample(chunk);
    const group = this.currentGroup(waited);
    if (group === undefined) return;

    margins.reset(sample);
    for (const each of this.groups) each.addMargins(sample, margins, binned);
    const round: Round = { sample, binned, margins, probabilities };
    const fade = exp(-FADING / trees);
    const count = Math.max(perRound * Math.min(MOST_MADE_UP, Math.ceil(waited / chunksPerRound)), shortfall);
    const all = sequence(group.grid.columnCount);
    const columnCount = Math.min(MAX_COLUMNS, Math.max(Math.min(all.length, 3), Math.ceil(COLUMN_SHARE * all.length)));
    for (let tree = 0; tree < count; tree++) {
      probabilities.reset(sample).add(margins, 1);
      probabilities.softmax();
      for (const each of this.groups) each.fade(fade);
      group.grow(round, this.pickClass(), columns.assign(random.sample(all, columnCount)), columnCount, fade);
    }
    if (!this.context.asFormat1) this.fitIntercepts();
    this.dropOldest(grown + count - trees);
  }

  predict(rows: Batch, scores: Scores): void {
    scores.fill(this.groups.length > 0 ? this.intercepts : this.priors.map(log));
    for (const group of this.groups) group.addMargins(rows, scores);
    scores.softmax(this.priors.length);
  }

  status(): LearnerStatus {
    return { members: [], archive: 0 };
  }

  save(predictOnly: boolean): State {
    const { chunks, lastRound, width, priors, intercepts } = this;
    const fit = { priors, intercepts, groves: this.groups.map((group) => group.save()) };
    return predictOnly ? fit : { ...fit, chunks, lastRound, width };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    this.priors = saved.at("priors").numbers([1, shape.classCount], [LEAST_SHARE, 1]);
    // Format 1 had none.
    if (!saved.at("intercepts").isAbsent)
      this.intercepts = saved.at("intercepts").numbers([0, this.priors.length], [-50, 50]);
    const known = { width: shape.width, classCount: this.priors.length };
    for (const item of saved.at("groves").list([0, this.options.trees])) {
      this.groups.push(new TreeGroup(this.context.arena, this.options).restore(item, known));
    }
    if (predictOnly) return;
    this.chunks = saved.at("chunks").integer(COUNT);
    this.width = saved.at("width").integer([0, shape.width]);
    this.lastRound = saved.at("lastRound").numbers(2, [0, 1e30]);
  }

  /** Weights the sample to a mean of about 1, and so that no class has less than the least share. */
  private drawSample(chunk: Batch): void {
    const { options } = this;
    const { random, reservoir, asFormat1 } = this.context;
    const totals = asFormat1
      ? drawAsFormat1(chunk, options, random, sample)
      : reservoir.draw(options.sampleSize, options, sample);
    this.priors = normalise(totals).map((share) => Math.max(share, LEAST_SHARE));
    const scales = normalise(this.priors).map((share, label) => (share * sample.count) / totals[label]);
    const [weights, labels] = [sample.weights.view, sample.labels.view];
    for (let row = 0; row < sample.count; row++)
      weights[row] = Math.min(MAX_WEIGHT, weights[row] * scales[labels[row]]);
    // The kernels read whole vectors.
    sample.weights.reserve(sample.count + 4).view.fill(0, sample.count, sample.count + 4);
  }

  /** Brings each class's expected weight in the sample toward its usual share. */
  private fitIntercepts(): void {
    probabilities.reset(sample).add(margins, 1);
    probabilities.softmax();
    const [own, weights] = [probabilities.block.view, sample.weights.view];
    const { count } = sample;
    const total = sum(sample.classWeights());
    this.intercepts = this.context.reservoir.usual.shares.map((share, label) => {
      let expected = 0;
      for (let row = 0, at = label * probabilities.stride; row < count; row++) expected += weights[row] * own[at + row];
      return log((share * total + LEAST_WEIGHT) / (expected + LEAST_WEIGHT));
    });
  }

  /** The group that new trees join, or none while there is nothing to split on. */
  private currentGroup(waited: number): TreeGroup | undefined {
    const { trees, treesPerChunk } = this.options;
    const latest = this.groups.at(-1);
    // Trees keep the grid that they were grown on, and each grid costs a binning of every row, so grids last long.
    const lifetime = Math.min((this.chunks - 1) / 2, trees / treesPerChunk);
    if (latest) latest.age += waited;
    if (latest && latest.age < lifetime && latest.classCount === sample.classCount && this.width === sample.width)
      return latest;
    const group = new TreeGroup(this.context.arena, this.options);
    group.classCount = sample.classCount;
    this.width = sample.width;
    if (sample.classCount > 1 && group.grid.fit(sample, this.options).columnCount > 0) {
      this.groups.push(group);
      return group;
    }
    group.arena.free();
    return undefined;
  }

  /** Classes share one set of trees, so that more classes need no more. Each gets them by its weight still misplaced. */
  private pickClass(): number {
    if (sample.classCount === 2) return 1;
    const labels = sample.labels.view;
    const own = probabilities.block.view;
    const weight = sample.weights.view;
    const misplaced = (row: number): number => weight[row] * (1 - own[labels[row] * probabilities.stride + row]);
    let total = 0;
    for (let row = 0; row < sample.count; row++) total += misplaced(row);
    let left = total * this.context.random.fraction();
    let row = 0;
    for (; row < sample.count - 1; row++) {
      left -= misplaced(row);
      if (left < 0) break;
    }
    return labels[row];
  }

  private dropOldest(count: number): void {
    for (let left = count; left > 0; ) {
      const [oldest] = this.groups;
      const dropped = Math.min(left, oldest.treeCount);
      oldest.dropOldest(dropped);
      left -= dropped;
      if (oldest.treeCount === 0) this.groups.shift()?.arena.free();
    }
  }
}

export const boost: Definition<typeof boostOptions> = {
  name: "boost",
  options: boostOptions,
  decision: "adaptive",
  create: (options, context) =>
    withReservoir(context, { rows: options.archiveSize }, (sampling) => new Boost(options, sampling)),
};
