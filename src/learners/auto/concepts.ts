import type { Batch, Shape } from "../../features/batch.js";
import { normalise, sum } from "../../math/arithmetic.js";
import { exp, log } from "../../math/exp-log.js";
import { pack, type State, unpack } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import { Arena, scratch } from "../../wasm/heap.js";
import type { Learner } from "../learner.js";
import type { UsualShares } from "../priors/usual-shares.js";
import { Scores } from "../scoring/scores.js";
import { errorProducts } from "../scoring/statistics.js";
import type { Member } from "./member.js";
import type { MemberName } from "./recipes.js";

const trial = new Scores(scratch);

/** A change is a loss this many times the usual one, and this many rows' worth above it. */
const JUMP = 2;
const LEAST_EXCESS = 10;
const NEAR_GUESSING = 0.9;
const WORST_LOSS = 2;
const USUAL_DECAY = 0.7;
/** A concept that lasted fewer chunks was never learned well enough to keep. */
const SHORTEST_CONCEPT = 3;
/** A frozen learner is recalled if its loss is below this share of the mixture's. */
const RECALL_BELOW = 0.6;

interface Frozen {
  readonly name: MemberName;
  readonly arena: Arena;
  readonly learner: Learner;
}

/** Notices when the concept changes, keeps the best member of each past one, and recalls it if the concept returns. */
export class Concepts {
  /** Least recently useful first. */
  private frozen: Frozen[] = [];
  /** Whether the last of them votes. */
  private recalling = false;
  /** For a row of each class. */
  private usualLosses: number[] = [];
  /** Chunks since the last change. */
  age = 0;

  constructor(
    private readonly capacity: number,
    private readonly arena: Arena,
    private readonly mix: readonly MemberName[],
    private readonly create: (name: MemberName, arena: Arena) => Learner,
  ) {}

  get recalled(): Learner | undefined {
    return this.recalling ? this.frozen.at(-1)?.learner : undefined;
  }

  /**
   * Takes the mixture's Brier loss by class. Only a loss that is far above the usual one for rows of those classes, and
   * about as bad as guessing by the chunk's class shares, is a change.
   */
  hasChanged(losses: readonly number[], chunk: Batch, usual: UsualShares): boolean {
    const weights = chunk.classWeights();
    const guessing = sum(weights) * sum(normalise(weights).map((share) => share * (1 - share)));
    const expected = sum(weights.map((weight, label) => weight * (this.usualLosses[label] ?? WORST_LOSS)));
    const isFresh = this.age++ === 0;
    const { shares, meanWeight } = usual;
    this.usualLosses = weights.map((weight, label) => {
      const old = this.usualLosses[label] ?? WORST_LOSS;
      if (weight === 0) return old;
      const fairChunks = weight / (sum(weights) * (shares[label] ?? 0) + meanWeight);
      const kept = isFresh || old === WORST_LOSS ? 0 : exp(fairChunks * log(USUAL_DECAY));
      return kept * old + ((1 - kept) * losses[label]) / weight;
    });
    return sum(losses) > Math.max(JUMP * expected, expected + LEAST_EXCESS * meanWeight, NEAR_GUESSING * guessing);
  }

  /** On a change: recalls the past concept that fits the chunk, if one does, and freezes the outgoing one. */
  turnOver(chunk: Batch, loss: number, outgoing: Member | undefined): void {
    const losses = this.frozen.map(({ learner }) => {
      learner.predict(chunk, trial.reset(chunk));
      return errorProducts([trial], chunk)[0];
    });
    const least = Math.min(...losses);
    this.recalling = least < RECALL_BELOW * loss;
    const fitting = this.recalling ? this.frozen.splice(losses.indexOf(least), 1) : [];
    if (outgoing !== undefined && this.age > SHORTEST_CONCEPT && this.capacity > 0) {
      const { name, learner } = outgoing;
      // The round trip copies exactly what prediction needs.
      this.add(name, unpack(pack(learner.saveEarlier?.() ?? learner.save(true))).saved, chunk);
    }
    this.frozen.push(...fitting);
    if (this.frozen.length > this.capacity) this.frozen.shift()?.arena.free();
    this.age = 0;
  }

  dismiss(): void {
    this.recalling = false;
  }

  save(predictOnly: boolean): State {
    const { recalling, usualLosses, age } = this;
    const kept = predictOnly ? this.frozen.filter(({ learner }) => learner === this.recalled) : this.frozen;
    return {
      recalling,
      usualLosses,
      age,
      frozen: kept.map(({ name, learner }) => ({ name, learner: learner.save(true) })),
    };
  }

  restore(saved: Saved, shape: Shape): void {
    this.recalling = saved.at("recalling").flag();
    this.usualLosses = saved.at("usualLosses").numbers([0, shape.classCount], [0, 3]);
    this.age = saved.at("age").integer(COUNT);
    for (const item of saved.at("frozen").list([Number(this.recalling), this.capacity])) {
      const name = item.at("name").text() as MemberName;
      item.check(this.mix.includes(name), "is no known learner");
      this.add(name, item.at("learner"), shape);
    }
  }

  private add(name: MemberName, saved: Saved, shape: Shape): void {
    const arena = new Arena(this.arena);
    const learner = this.create(name, arena);
    learner.restore(saved, shape, true);
    this.frozen.push({ name, arena, learner });
  }
}
