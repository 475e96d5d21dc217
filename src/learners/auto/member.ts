import type { Shape } from "../../features/batch.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved } from "../../storage/saved.js";
import type { Learner } from "../learner.js";
import { type MemberName, RECIPES, type Role } from "./recipes.js";

/** Chunks that a member votes on before it is judged. A long memory takes longer to show its worth. */
const TRIAL_CHUNKS = 3;
const SLOW_TRIAL_CHUNKS = 8;
const SHORTEST_REST = 32;
const REST_GROWTH = 2;
const LONGEST_REST = 128;

/** A learner in the mixture. One that adds too little rests: it neither votes nor learns, for longer each time. */
export class Member {
  readonly role: Role;
  /** Chunks that it has voted on since it last rested. */
  served = 0;
  /** Chunks until it votes again. It learns the last of them, to catch up. */
  private restLeft = 0;
  private nextRest = SHORTEST_REST;
  private idle = 0;
  private hasLearned = false;

  constructor(
    readonly name: MemberName,
    readonly learner: Learner,
    /** The role that the mixture is built on. */
    private readonly lead: Role,
  ) {
    this.role = RECIPES[name].role;
  }

  get votes(): boolean {
    return this.restLeft === 0;
  }

  /** A leading member that steps at every row would fall behind, so it learns even while it does not vote. */
  get learns(): boolean {
    return this.votes || (this.role === this.lead && this.learner.learnRows !== undefined);
  }

  /** Chunks since it last learned. */
  get age(): number {
    return this.idle;
  }

  /** Among many classes, a member's worth to the rare ones hardly shows in the loss. */
  mayRest(onText: boolean, classCount: number): boolean {
    const isCostly = this.role === "quick" && onText && classCount === 2 && this.learner.learnRows === undefined;
    const isSpare = this.role !== this.lead || isCostly;
    return isSpare && this.votes && this.served >= (this.role === "slow" ? SLOW_TRIAL_CHUNKS : TRIAL_CHUNKS);
  }

  rest(): void {
    this.restLeft = this.nextRest;
    this.nextRest = Math.min(LONGEST_REST, REST_GROWTH * this.nextRest);
  }

  /** Keeps it from voting on this many chunks after the coming one. */
  sitOut(chunks: number): void {
    this.restLeft = Math.max(this.restLeft, chunks + 1);
  }

  /** Gives it a new trial, from the next chunk on. */
  wake(): void {
    this.restLeft = Math.min(this.restLeft, 1);
    this.served = 0;
  }

  /** Returns whether it is to learn the chunk. */
  endChunk(): boolean {
    if (!this.votes) {
      this.restLeft--;
      this.served = 0;
    }
    const { learns } = this;
    this.idle = learns ? 0 : this.idle + 1;
    this.hasLearned ||= learns;
    return learns;
  }

  save(predictOnly: boolean): State {
    const { served, restLeft, nextRest, idle } = this;
    const isNeeded = predictOnly ? this.votes : this.hasLearned;
    return { served, restLeft, nextRest, idle, learner: isNeeded ? this.learner.save(predictOnly) : null };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    this.served = saved.at("served").integer(COUNT);
    this.idle = saved.at("idle").integer(COUNT);
    this.restLeft = saved.at("restLeft").integer([0, LONGEST_REST]);
    this.nextRest = saved.at("nextRest").integer([SHORTEST_REST, LONGEST_REST]);
    this.hasLearned = this.votes || !saved.at("learner").isAbsent;
    if (this.hasLearned) this.learner.restore(saved.at("learner"), shape, predictOnly);
  }
}
