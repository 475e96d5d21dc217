import type { Batch, Shape } from "../../features/batch.js";
import { isProse } from "../../features/wordiness.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { scratch } from "../../wasm/heap.js";
import { kernels } from "../../wasm/instance.js";
import type { Definition, Learner, LearnerStatus, OptionsOf } from "../learner.js";
import * as v from "../option-schema.js";
import { numberIn, wholeNumberIn } from "../option-types.js";
import { MANY_FEATURES } from "../preprocessing/scaling.js";
import { type SamplingContext, withReservoir } from "../sampling/with-reservoir.js";
import { RecentVotes } from "../scoring/recent-votes.js";
import type { Scores } from "../scoring/scores.js";
import { LinearModel } from "./linear-model.js";
import { padMessages } from "./padding.js";
import { Rehearsal } from "./rehearsal.js";
import { WeightTable } from "./weight-table.js";

export const linearOptions = {
  rate: v.optional(numberIn(0.001, 1_000), 1),
  weights: v.optional(wholeNumberIn(1_024, 2 ** 25), 2 ** 19),
  archiveSize: v.optional(wholeNumberIn(2, 100_000), 2_000),
};
export type LinearOptions = OptionsOf<typeof linearOptions>;

const workspace = scratch.block(Float32Array);

/** Scaled numbers are larger than the entries of a unit vector, so their weights take smaller steps. */
const PLAIN_RATE = 0.2;
/** Evidence fades at each update, so that steps never shrink to nothing and the model can follow drift. */
const KEEP = 0.997;
const EVIDENCE_FLOOR = 0.002;
/** A row that is predicted this well changes nothing, which saves most updates on an easy stream. */
const TOLERANCE = 0.002;
/** While the rare labels of their time may be still to come, common rows teach only where they are predicted wrongly. */
const QUIET_TOLERANCE = 0.5;
/**
 * Steps shrink once a class's recent misses, fading at each row, add up to more than the limit. A few dozen wrong labels
 * then cannot undo thousands of right ones.
 */
const STREAK_KEEP = 0.95;
const STREAK_LIMIT = 1;
/** The first chunks are learned twice: rows are scarce then, and time is not. */
const REPLAYED_CHUNKS = 8;
const LEAST_RESCALING = 0.03;
/** Once it has settled, the scaling is moved only after this many chunks, since each move sorts a sample of every column. */
const RESCALED_EVERY = 4;
/** As many entries as a message of twenty words has. */
const MOST_PIVOT = 100;

/** Softmax regression over scaled numbers, words and their pieces, with an AdaGrad step at every row. */
export class Linear implements Learner {
  private chunks = 0;
  /** Whether the weights are still those that `review` must use. */
  private betweenChunks = false;
  private readonly model: LinearModel;
  /** How much each weight has been told, which sets its step size. */
  private readonly evidence: WeightTable;
  /** The weights as they were when the chunk began. */
  private readonly earlier: WeightTable;
  /** One row: by class, its recent misses less its recent false alarms. */
  private readonly streaks: WeightTable;
  private readonly rehearsal: Rehearsal;

  constructor(
    private readonly options: LinearOptions,
    private readonly context: SamplingContext,
    /** An ensemble keeps its members' votes itself. */
    private readonly recentVotes?: RecentVotes,
  ) {
    const { arena } = context;
    this.evidence = new WeightTable(arena);
    this.earlier = new WeightTable(arena);
    this.streaks = new WeightTable(arena);
    this.model = new LinearModel(arena, true, this.evidence);
    this.rehearsal = new Rehearsal(context);
  }

  learnRows(rows: Batch, from: number, to: number): void {
    this.betweenChunks = false;
    const news = this.rehearsal.passQuiet(rows, from, to);
    if (news > from) this.train(rows, from, news, QUIET_TOLERANCE);
    const mixed = this.context.asFormat1 ? undefined : this.rehearsal.interleave(rows, news, to);
    if (mixed) this.train(mixed, 0, mixed.count, TOLERANCE);
    else if (to > news) this.train(rows, news, to, TOLERANCE);
  }

  review(chunk: Batch, scores: Scores): void {
    if (this.recentVotes?.recall(chunk, [scores])) return;
    this.model.predict(chunk, scores, this.earlier.extend(this.model.rowCount, 0));
  }

  learnChunk(chunk: Batch): void {
    const { model } = this;
    // The scaling moves slowly enough for the weights to follow it.
    const every = this.chunks < 2 * REPLAYED_CHUNKS ? 1 : RESCALED_EVERY;
    if (this.chunks % every === 0 || chunk.width > model.scaling.count)
      model.rescale(chunk, every * Math.max(LEAST_RESCALING, 1 / (this.chunks + 1)));
    if (model.scaling.inUse > MANY_FEATURES) model.unitFrom = 0;
    if (this.chunks === 0 && !this.context.asFormat1 && isProse(chunk))
      model.pivot = Math.min(MOST_PIVOT, chunk.entryCount / chunk.count);
    if (this.chunks === 0) this.learnRows(chunk, 0, chunk.count);
    if (this.chunks++ < REPLAYED_CHUNKS) this.learnRows(chunk, 0, chunk.count);
    const padded = model.pivot > 0 && padMessages(chunk, this.context);
    if (padded) this.train(padded, 0, padded.count, TOLERANCE);
    this.rehearsal.endChunk();
    model.dropWeakFeatures(this.options.weights);
    this.earlier.copyOf(model.weights);
    this.recentVotes?.expire();
    this.betweenChunks = true;
  }

  predict(rows: Batch, scores: Scores): void {
    this.model.predict(rows, scores);
    if (this.betweenChunks) this.recentVotes?.keep(rows, [scores]);
  }

  status(): LearnerStatus {
    return { members: [], archive: 0 };
  }

  save(predictOnly: boolean): State {
    const fit = { chunks: this.chunks, ...this.model.save() };
    if (predictOnly) return fit;
    const runs = { streaks: this.streaks.save(), rehearsal: this.rehearsal.save() };
    return { ...fit, evidence: this.evidence.save(), earlier: this.earlier.save(), runs };
  }

  saveEarlier(): State {
    return { chunks: this.chunks, ...this.model.save(this.earlier.extend(this.model.rowCount, 0)) };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    this.chunks = saved.at("chunks").integer([1, COUNT[1]]);
    this.model.restore(saved, shape);
    if (predictOnly) return;
    const { rowCount, classCount } = this.model.weights;
    this.evidence.restore(saved.at("evidence"), [rowCount, rowCount], [classCount, classCount], 0);
    this.earlier.restore(saved.at("earlier"), [1, rowCount], [1, classCount]);
    const runs = saved.at("runs");
    if (runs.isAbsent) return;
    this.streaks.restore(runs.at("streaks"), [0, 1], [0, classCount]);
    this.rehearsal.restore(runs.at("rehearsal"), shape);
  }

  private train(rows: Batch, from: number, to: number, tolerance: number): void {
    const { offsets, entries } = this.model.admit(rows, from, to);
    const { weights, unitFrom } = this.model;
    const { rate } = this.options;
    const { reservoir, asFormat1 } = this.context;
    // biome-ignore format: kernel arguments
    kernels().trainLinear(
      offsets.pointer, entries.pointer, rows.labels.at(from), rows.weights.at(from), 1 / reservoir.usual.meanWeight, to - from,
      weights.block.pointer, this.evidence.block.pointer, this.streaks.extend(1, rows.classCount).block.pointer,
      STREAK_KEEP, asFormat1 ? Infinity : STREAK_LIMIT, weights.lanes, rows.classCount, unitFrom,
      rate * PLAIN_RATE, rate, KEEP, EVIDENCE_FLOOR, tolerance, workspace.reserve(weights.lanes).pointer,
    );
  }
}

export const linear: Definition<typeof linearOptions> = {
  name: "linear",
  options: linearOptions,
  readsPieces: true,
  decision: "adaptive",
  create: (options, context) =>
    withReservoir(
      context,
      { rows: options.archiveSize },
      (sampling) => new Linear(options, sampling, new RecentVotes(context.chunkSize)),
    ),
};
