import { Batch, type Shape } from "../../../features/batch.js";
import { normalise } from "../../../math/arithmetic.js";
import type { State } from "../../../storage/container.js";
import { type Saved, SHARE } from "../../../storage/saved.js";
import { scratch } from "../../../wasm/heap.js";
import type { Definition, Learner, LearnerContext, LearnerStatus } from "../../learner.js";
import type { Scores } from "../../scoring/scores.js";
import { aueWeight, aweWeight, guessingError, meanSquareError } from "./accuracy-weights.js";
import type { Base } from "./bases/base.js";
import { BASES } from "./bases/registry.js";
import { Member } from "./member.js";
import { aweOptions, type EnsembleOptions, ensembleOptions } from "./options.js";

const fold = new Batch(scratch);

const FOLDS = 5;

/** What sets AWE and AUE apart. */
interface Rules {
  weigh(guessing: number, error: number): number;
  /** The error of a model of the chunk, which cannot be tested on the rows that it learns. */
  candidateError(chunk: Batch, create: () => Member): number;
  /** Models kept for each that votes. The others may return when their concept does. */
  readonly keptPerVoter: number;
  /** Whether incremental members learn later chunks. */
  readonly updates: boolean;
}

interface Rated {
  readonly member: Member;
  /** On the latest chunk. */
  error: number;
}

/** A new model for each chunk. Those with the least error on the latest chunk vote, weighted by that error. */
class AccuracyEnsemble implements Learner {
  /** The least error first. */
  private ranking: Rated[] = [];
  private guessing = 0;
  private readonly base: Base;

  constructor(
    private readonly rules: Rules,
    private readonly options: EnsembleOptions,
    private readonly context: LearnerContext,
  ) {
    this.base = BASES[options.base];
  }

  review(chunk: Batch, scores: Scores): void {
    const shares = this.shares();
    this.ranking.forEach((rated, rank) => {
      const own = rated.member.predict(chunk);
      if (rank < shares.length) scores.add(own, shares[rank]);
      rated.error = meanSquareError(chunk, own);
    });
  }

  learnChunk(chunk: Batch): void {
    const { rules, ranking } = this;
    this.guessing = guessingError(chunk.classSizes());
    const error = rules.candidateError(chunk, () => this.createMember());
    const candidate = this.createMember();
    // The sort is stable, so the newer of equals stays.
    ranking.unshift({ member: candidate, error });
    ranking.sort((a, b) => a.error - b.error);
    for (const { member } of ranking.splice(this.capacity)) member.free();
    for (const { member } of ranking) {
      if (member === candidate || (rules.updates && this.base.incremental)) member.learn(chunk);
      else member.age++;
    }
  }

  predict(rows: Batch, scores: Scores): void {
    this.shares().forEach((share, rank) => {
      if (share > 0) scores.add(this.ranking[rank].member.predict(rows), share);
    });
  }

  status(): LearnerStatus {
    const name = this.options.base;
    return {
      members: this.shares().map((weight, rank) => ({ name, weight, age: this.ranking[rank].member.age })),
      archive: 0,
    };
  }

  save(predictOnly: boolean): State {
    const kept = predictOnly ? this.voters : this.ranking;
    return { guessing: this.guessing, members: kept.map(({ member, error }) => ({ ...member.save(), error })) };
  }

  restore(saved: Saved, shape: Shape): void {
    this.guessing = saved.at("guessing").number(SHARE);
    this.ranking = saved
      .at("members")
      .list([1, this.capacity])
      .map((item) => ({ member: this.createMember().restore(item, shape), error: item.at("error").number(SHARE) }));
  }

  private get capacity(): number {
    return this.rules.keptPerVoter * this.options.members;
  }

  private get voters(): Rated[] {
    return this.ranking.slice(0, this.options.members);
  }

  /** If none beats guessing, they vote equally. */
  private shares(): number[] {
    return normalise(this.voters.map(({ error }) => this.rules.weigh(this.guessing, error)));
  }

  private createMember(): Member {
    return new Member(this.base, this.context);
  }
}

/** Each class's rows are dealt round the folds, so that rare ones are spread evenly. */
function crossValidate(chunk: Batch, create: () => Member): number {
  // A lone row cannot be tested.
  if (chunk.count < 2) return 1;
  const dealt = chunk.rowsByClass().flat();
  let total = 0;
  for (let held = 0; held < Math.min(FOLDS, chunk.count); held++) {
    const gather = (isHeld: boolean): Batch =>
      fold.reset(chunk).appendRows(
        chunk,
        dealt.filter((_, place) => (place % FOLDS === held) === isHeld).sort((a, b) => a - b),
      );
    const member = create().learn(gather(false));
    const test = gather(true);
    total += test.count * meanSquareError(test, member.predict(test));
    member.free();
  }
  return total / chunk.count;
}

/** Wang, Fan, Yu and Han, "Mining Concept-Drifting Data Streams Using Ensemble Classifiers", KDD 2003. */
const AWE: Rules = { weigh: aweWeight, candidateError: crossValidate, keptPerVoter: 2, updates: false };

/** Brzezinski and Stefanowski's AUE2 (IEEE TNNLS, 2014), which takes the newest model to be perfect. */
const AUE: Rules = { weigh: aueWeight, candidateError: () => 0, keptPerVoter: 1, updates: true };

export const awe: Definition<typeof aweOptions> = {
  name: "awe",
  refusesWeights: true,
  options: aweOptions,
  create: (options, context) => new AccuracyEnsemble(AWE, options, context),
};

export const aue: Definition<typeof ensembleOptions> = {
  name: "aue",
  refusesWeights: true,
  options: ensembleOptions,
  create: (options, context) => new AccuracyEnsemble(AUE, options, context),
};
