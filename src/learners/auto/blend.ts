import type { Batch, Shape } from "../../features/batch.js";
import { normalise, sequence, sum } from "../../math/arithmetic.js";
import { log } from "../../math/exp-log.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { scratch } from "../../wasm/heap.js";
import { Scores } from "../scoring/scores.js";
import { likelihoodSlopes } from "../scoring/statistics.js";
import { Calibrator, type Prior } from "./calibrator.js";
import type { ChunkCoverage } from "./evidence.js";
import { Persistence } from "./persistence.js";
import { RATES, ShareTracker } from "./share-tracker.js";

/**
 * The calibrator's inputs: the mixture, the usual class shares, the two tracked shifts, and then each member.
 * assembly/stacking.ts has room for 16.
 */
const MIXED = 0;
const USUAL = 1;
const SHIFTS = 2;
const MEMBERS = SHIFTS + RATES.length;
/**
 * A tracked shift counts in full where labels come in long runs, as Bayes' rule has it. Where they do not, it is
 * mostly noise, and counts this much.
 */
const LEAST_SHIFT = 0.15;
/** Added to a probability before its log is taken, so that no voter's certainty is beyond correction. */
const FLOOR = 0.003;

const inputs: Scores[] = [];

/** Turns the mixture's and the members' probabilities into calibrated ones, for the class shares of the moment. */
export class Blend {
  readonly calibrator: Calibrator;
  /** Each class's weight over a long stretch. */
  private usualWeights: readonly number[] = [];
  private usual: readonly number[] = [];
  private readonly memberCount: number;
  private readonly persistence: Persistence;
  /** Follows the observed rows, and serves predictions. */
  private readonly live = new ShareTracker();
  /** Follows the labelled rows in the same way, so that the calibrator learns what such shifts are worth. */
  private readonly replayed = new ShareTracker();
  private observing = false;
  /** The inputs that are the same for every row, summed, by class. */
  private bias: number[] | undefined;

  /** `pooled` is each member's starting share in a geometric mean with the mixture. */
  constructor(
    pooled: readonly number[],
    private readonly observeEvery: number,
  ) {
    this.memberCount = pooled.length;
    while (inputs.length < MEMBERS + pooled.length) inputs.push(new Scores(scratch));
    this.calibrator = new Calibrator(priorsFor(pooled));
    this.persistence = new Persistence(Math.ceil(observeEvery / 2));
  }

  /** A member that does not vote is given as `mixed` itself. */
  predict(mixed: Scores, forecasts: readonly Scores[], scores: Scores): void {
    const { coefficients } = this.calibrator;
    this.bias ??= this.currentBias();
    scores.fill(this.bias);
    let ofMixed = coefficients[MIXED];
    for (let member = 0; member < this.memberCount; member++) {
      if (forecasts[member] === mixed) ofMixed += coefficients[MEMBERS + member];
      else scores.add(inputs[MIXED].setToLogOf(forecasts[member], floorFor(mixed)), coefficients[MEMBERS + member]);
    }
    scores.add(inputs[MIXED].setToLogOf(mixed, floorFor(mixed)), ofMixed);
    scores.softmax();
  }

  observe(mixed: Scores): void {
    this.live.follow(mixed, 0, mixed.count, this.usual);
    this.observing = true;
    this.bias = undefined;
  }

  /** Scores a labelled chunk as `predict` did while its rows were observed, and learns from it if it has a `coverage`. */
  review(
    mixed: Scores,
    forecasts: readonly Scores[],
    chunk: Batch,
    scores: Scores,
    coverage: ChunkCoverage | undefined,
    isSorted: boolean,
  ): void {
    inputs[MIXED].setToLogOf(mixed, floorFor(mixed));
    inputs[USUAL].resize(chunk).fill(this.logShares(chunk.classCount));
    this.replayShifts(mixed, isSorted);
    for (let member = 0; member < this.memberCount; member++)
      inputs[MEMBERS + member].setToLogOf(forecasts[member], floorFor(mixed));
    const used = inputs.slice(0, MEMBERS + this.memberCount);
    for (const [index, input] of used.entries()) scores.add(input, this.calibrator.coefficients[index]);
    scores.softmax();
    // Members lean toward the class of a batch while they learn it, so their scores on it are no guide.
    if (isSorted && (coverage?.hasRareRows ?? true)) this.calibrator.evidence.dropWaiting();
    else if (coverage) this.calibrator.evidence.add(likelihoodSlopes(used, scores, chunk), coverage);
  }

  /** After a change of concept, only the mixture's weights know which members to trust. */
  distrustMembers(): void {
    this.calibrator.fold(MEMBERS);
  }

  learnChunk(chunk: Batch, usualWeights: readonly number[], isSorted: boolean): void {
    this.setUsual(usualWeights);
    if (!isSorted) this.persistence.update(chunk, chunk.classSizes());
    for (let input = SHIFTS; input < MEMBERS; input++)
      this.calibrator.setPriorMean(input, Math.max(LEAST_SHIFT, this.persistence.value));
    this.calibrator.update();
    // A caller that has stopped observing must not be left with the shares of long ago.
    if (!this.observing) for (const tracker of [this.live, this.replayed]) tracker.clear();
    this.observing = false;
    this.bias = undefined;
  }

  save(predictOnly: boolean): State {
    const { usualWeights, observing } = this;
    const fit = { calibrator: this.calibrator.save(predictOnly), usual: usualWeights, live: this.live.save() };
    return predictOnly
      ? fit
      : { ...fit, persistence: this.persistence.save(), replayed: this.replayed.save(), observing };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    this.calibrator.restore(saved.at("calibrator"), predictOnly);
    this.setUsual(saved.at("usual").numbers([0, shape.classCount], [0, 1e30]));
    this.live.restore(saved.at("live"), shape);
    if (predictOnly) return;
    this.persistence.restore(saved.at("persistence"));
    this.replayed.restore(saved.at("replayed"), shape);
    this.observing = saved.at("observing").flag();
  }

  private setUsual(weights: readonly number[]): void {
    this.usualWeights = weights;
    this.usual = normalise(weights);
  }

  private logShares(classCount: number): number[] {
    return sequence(classCount).map((label) => log((this.usual[label] ?? 0) + FLOOR));
  }

  private currentBias(): number[] {
    const { coefficients } = this.calibrator;
    const shares = this.usual;
    const bias = shares.map((share) => coefficients[USUAL] * log(share + FLOOR));
    for (let filter = 0; filter < RATES.length; filter++) {
      const shifts = this.live.shifts(filter, shares);
      for (let label = 0; label < bias.length; label++)
        bias[label] += coefficients[SHIFTS + filter] * (shifts[label] ?? 0);
    }
    return bias;
  }

  /** Each run of rows gets the shifts that the runs before it gave. Among sorted rows, shifts would give the label away. */
  private replayShifts(mixed: Scores, isSorted: boolean): void {
    const { usual } = this;
    const planes = inputs.slice(SHIFTS, MEMBERS).map((input) => input.reset(mixed));
    for (let from = 0; this.observing && !isSorted && from < mixed.count; from += this.observeEvery) {
      const to = Math.min(mixed.count, from + this.observeEvery);
      for (const [filter, plane] of planes.entries()) plane.fill(this.replayed.shifts(filter, usual), from, to);
      this.replayed.follow(mixed, from, to, usual);
    }
  }
}

/** Among many classes, the small probabilities are all that ranks the rare ones. */
function floorFor({ classCount }: Scores): number {
  return FLOOR / Math.max(1, classCount - 1) ** 2;
}

function priorsFor(pooled: readonly number[]): Prior[] {
  return [
    { mean: 1 - sum(pooled), precision: 20 },
    { mean: 0, precision: 20 },
    ...RATES.map(() => ({ mean: 0, precision: 8 })),
    ...pooled.map((mean) => ({ mean, precision: 25 })),
  ];
}
