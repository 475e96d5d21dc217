import { Batch, type Shape } from "../../features/batch.js";
import { isText } from "../../features/wordiness.js";
import { sequence, sum } from "../../math/arithmetic.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import { type Arena, scratch } from "../../wasm/heap.js";
import { type Definition, forecast, type Learner, type LearnerStatus } from "../learner.js";
import { floodsNewClass } from "../priors/class-shares.js";
import { type SamplingContext, withReservoir } from "../sampling/with-reservoir.js";
import { RecentVotes } from "../scoring/recent-votes.js";
import { Scores } from "../scoring/scores.js";
import { lossesByClass } from "../scoring/statistics.js";
import { Blend } from "./blend.js";
import { Concepts } from "./concepts.js";
import { coverageOf } from "./evidence.js";
import { LabelOrder } from "./label-order.js";
import { Member } from "./member.js";
import { MemberSelection } from "./member-selection.js";
import { Mixture } from "./mixture.js";
import { type AutoOptions, autoOptions, completeOptions } from "./options.js";
import { type MemberName, RECIPES, type Role } from "./recipes.js";

const withoutPieces = new Batch(scratch);
const ownScores: Scores[] = [];
const mixed = new Scores(scratch);

/** Starting weights. A recalled concept has 1. */
const TRUST: Readonly<Record<Role, number>> = { quick: 1, slow: 1, side: 0.3 };
/** A side member that has failed a trial gets no weight but what it earns. */
const FAILED_TRUST = 0.001;
/** A mixture ranks unlikely classes by its loudest voter alone, so quick members also join in a geometric mean. */
const QUICK_POOLED = 0.15;
const FORMAT_1_POOLED = 0.3;
/** On text, trees cost several times what the linear member does, and must earn it. */
const TEXT_COST = 4;
/** A slow member fits seldom, so it has less to earn. */
const SLOW_COST = 0.5;
/** The share of the mixture's evidence that outlives a change of concept. */
const KEPT_AFTER_CHANGE = 0.1;
/** After a change, stored rows count as older by this many rare rows. */
const AGEING = 8_000;
/** The reservoir has room for this many numbers and sparse entries a row, or for this many in all if that is more. */
const ROW_VALUES = 64;
const LEAST_VALUES = 2 ** 20;

/**
 * Mixes learners by how they did on recent chunks before they learned them. The voters are the members, and then the
 * learner of a recalled concept. One that does not vote is scored as if it had agreed with the mixture.
 */
class Auto implements Learner {
  private readonly members: Member[];
  private readonly selection: MemberSelection;
  private readonly mixture: Mixture;
  private readonly blend: Blend;
  private readonly concepts: Concepts;
  private readonly order: LabelOrder;
  private readonly recentVotes: RecentVotes;
  /** Whether no row has been learned since the last chunk, so that the voters are as `review` must see them. */
  private betweenChunks = false;
  /** Each voter's learner and where its votes go, with gaps for those that do not vote. */
  private voters: (Learner | undefined)[] = [];
  private votes: (Scores | undefined)[] = [];
  /** The same, with `mixed` in the gaps. */
  private forecasts: Scores[] = [];

  constructor(
    private readonly options: AutoOptions,
    private readonly context: SamplingContext,
  ) {
    const create = (name: MemberName, arena: Arena): Learner =>
      RECIPES[name].create({ ...options.memberOptions[name] }, { ...context, arena });
    this.members = options.mix.map((name) => new Member(name, create(name, context.arena), options.lead));
    this.selection = new MemberSelection(
      this.members,
      context.reservoir,
      options.restBelow > 0 && !context.asFormat1,
      options.lead,
    );
    while (ownScores.length <= this.members.length) ownScores.push(new Scores(scratch));
    this.mixture = new Mixture(this.startingTrust);
    const pooled = options.lead === "slow" ? 0 : context.asFormat1 ? FORMAT_1_POOLED : QUICK_POOLED;
    this.blend = new Blend(
      this.members.map(({ role }) => (role === "quick" ? pooled : 0)),
      context.observeEvery,
    );
    this.concepts = new Concepts(options.concepts, context.arena, options.mix, create);
    this.order = new LabelOrder(context.observeEvery);
    this.recentVotes = new RecentVotes(context.chunkSize);
    this.mixture.reweigh(this.voting);
  }

  predict(rows: Batch, scores: Scores): void {
    this.poll(rows, false);
    this.blend.predict(mixed, this.forecasts, scores);
  }

  observe(rows: Batch): void {
    this.order.observe(rows);
    if (!this.options.trackShares) return;
    this.poll(rows, false);
    this.blend.observe(mixed);
  }

  learnRows(rows: Batch, from: number, to: number): void {
    this.betweenChunks = false;
    for (const { learner, learns } of this.members) if (learns) learner.learnRows?.(rows, from, to);
  }

  review(chunk: Batch, scores: Scores): void {
    this.poll(chunk, true);
    const { forecasts } = this;
    const { usual } = this.context.reservoir;
    const isRepresentative = !floodsNewClass(usual.rows, chunk.classSizes());
    const isSorted = this.order.seemsSorted(chunk, usual.commonest);
    const losses = lossesByClass(mixed, chunk);
    const changed = isRepresentative && this.concepts.hasChanged(losses, chunk, usual) && !isSorted;
    const coverage = isRepresentative && !changed ? coverageOf(chunk, usual, this.context.chunkSize) : undefined;
    this.blend.review(mixed, forecasts, chunk, scores, coverage, isSorted);
    if (changed) this.startConcept(chunk, sum(losses));
    else if (coverage && this.mixture.review(forecasts, chunk, usual.shares, coverage)) this.judgeVoters(chunk);
  }

  learnChunk(chunk: Batch): void {
    const { members } = this;
    const { usual } = this.context.reservoir;
    const isSorted = this.order.seemsSorted(chunk, usual.commonest);
    this.selection.pickFor(chunk, isSorted);
    for (const member of members) {
      if (!member.endChunk()) continue;
      const { learner, role } = member;
      const learn = (): void => learner.learnChunk(role === "side" ? wordsOf(chunk) : chunk);
      if (learner.learnRows || !this.context.defer) learn();
      else this.context.defer(learn);
    }
    this.blend.learnChunk(chunk, usual.weights, isSorted);
    this.mixture.reweigh(this.voting);
    this.listVoters();
    this.betweenChunks = true;
  }

  status(): LearnerStatus {
    const { weights } = this.mixture;
    const members = this.members.map(({ name, age }, index) => ({ name: name as string, weight: weights[index], age }));
    if (this.concepts.recalled)
      members.push({ name: "recalled", weight: weights[members.length], age: this.concepts.age });
    return { members, archive: sum(this.members.map(({ learner }) => learner.status().archive)) };
  }

  save(predictOnly: boolean): State {
    return {
      members: this.members.map((member) => member.save(predictOnly)),
      concepts: this.concepts.save(predictOnly),
      mixture: this.mixture.save(predictOnly),
      blend: this.blend.save(predictOnly),
      order: predictOnly ? undefined : this.order.save(),
    };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    const items = saved.at("members").list(this.members.length);
    for (const [index, member] of this.members.entries()) member.restore(items[index], shape, predictOnly);
    saved.check(
      this.members.some(({ votes }) => votes),
      "has no member that votes",
    );
    this.concepts.restore(saved.at("concepts"), shape);
    this.mixture.restore(saved.at("mixture"), this.voting, predictOnly);
    this.blend.restore(saved.at("blend"), shape, predictOnly);
    if (!saved.at("order").isAbsent) this.order.restore(saved.at("order"));
    this.listVoters();
  }

  private get startingTrust(): number[] {
    const trust = this.options.lead === "slow" ? { ...TRUST, quick: TRUST.side } : TRUST;
    return [...this.members.map(({ role }) => trust[role]), 1];
  }

  private get voting(): boolean[] {
    return [...this.members.map(({ votes }) => votes), this.concepts.recalled !== undefined];
  }

  private listVoters(): void {
    this.voters = [...this.members.map(({ votes, learner }) => (votes ? learner : undefined)), this.concepts.recalled];
    this.votes = this.voters.map((learner, voter) => learner && ownScores[voter]);
    this.forecasts = this.votes.map((scores) => scores ?? mixed);
    this.recentVotes.expire();
  }

  /**
   * Sets each voter's scores, and `mixed`. In a review they vote as they would have before the chunk began, since one
   * that learns every row has already seen its labels.
   */
  private poll(rows: Batch, inReview: boolean): void {
    const { voters, votes, betweenChunks } = this;
    if (!((betweenChunks || inReview) && this.recentVotes.recall(rows, votes))) {
      for (let voter = 0; voter < voters.length; voter++) {
        const learner = voters[voter];
        if (inReview && learner?.learnRows && voter < this.members.length) forecast(learner, rows, ownScores[voter]);
        else learner?.predict(rows, ownScores[voter].reset(rows));
      }
      if (betweenChunks) this.recentVotes.keep(rows, votes);
    }
    mixed.reset(rows);
    for (let voter = 0; voter < voters.length; voter++)
      if (voters[voter]) mixed.add(ownScores[voter], this.mixture.weights[voter]);
  }

  /** Every member gets a new trial, and a past concept may join them. */
  private startConcept(chunk: Batch, loss: number): void {
    const { weights } = this.mixture;
    this.concepts.turnOver(chunk, loss, this.members[weights.indexOf(Math.max(...weights))]);
    this.selection.startConcept();
    this.mixture.trust = this.startingTrust;
    this.mixture.evidence.forget(KEPT_AFTER_CHANGE);
    this.blend.distrustMembers();
    this.context.reservoir.age(AGEING);
  }

  /** Reweights the voters, and rests the one that adds least, if that is too little for its cost. */
  private judgeVoters(chunk: Batch): void {
    const { members, mixture, concepts, voting } = this;
    mixture.reweigh(voting);
    for (const member of members) if (member.votes) member.served++;
    const onText = isText(chunk);
    const least = this.options.restBelow * (onText ? TEXT_COST : 1);
    const { loss, gain } = mixture;
    const tooLittle = (voter: number, chunks: number, scale = loss): number =>
      least - Math.max(0, mixture.worth(voter, voting, chunks)) / (scale + 1);
    if (concepts.recalled && tooLittle(members.length, concepts.age) > 0) {
      concepts.dismiss();
    } else if (members.filter(({ votes }) => votes).length > 1) {
      const shortfalls = members.map((member, voter) =>
        member.mayRest(onText, chunk.classCount)
          ? tooLittle(voter, member.served, member.role === "slow" ? SLOW_COST * Math.min(loss, gain) : loss)
          : 0,
      );
      const worst = shortfalls.lastIndexOf(Math.max(...shortfalls));
      if (!(shortfalls[worst] > 0)) return;
      members[worst].rest();
      if (members[worst].role === "side") mixture.trust[worst] = FAILED_TRUST;
    }
  }
}

function wordsOf(chunk: Batch): Batch {
  return chunk.entryCount > 0 ? withoutPieces.reset(chunk).appendRows(chunk, sequence(chunk.count), false) : chunk;
}

export const auto: Definition<typeof autoOptions> = {
  name: "auto",
  options: autoOptions,
  readsPieces: true,
  decision: "adaptive",
  complete: completeOptions,
  create: (options, context) =>
    withReservoir(
      context,
      {
        rows: options.archiveSize,
        values: Math.max(LEAST_VALUES, ROW_VALUES * options.archiveSize),
        emphasis: options.emphasis,
      },
      (sampling) => new Auto(options, sampling),
    ),
};
