import type { Batch } from "../../features/batch.js";
import { isText } from "../../features/wordiness.js";
import { MOST_CORRELATED } from "../logistic/ridge-fit.js";
import type { Reservoir } from "../sampling/reservoir.js";
import type { Member } from "./member.js";
import type { Role } from "./recipes.js";

const SCARCE_ROWS = 30;
/** On fewer rows, slow members only blur what the others have found. */
const LEAST_SLOW_ROWS = 100;
/** Chunks that a member with a short memory takes to get over a batch of one class. */
const BATCH_RECOVERY = 10;
/** Chunks of a new concept that slow members wait for. */
const SLOW_RECOVERY = 3;

const isSlow = ({ role }: Member): boolean => role === "slow";
const isSide = ({ role }: Member): boolean => role === "side";

/** Keeps members from voting where the rows or their order do not suit them, whatever their record. */
export class MemberSelection {
  constructor(
    private readonly members: readonly Member[],
    private readonly reservoir: Reservoir,
    private readonly mayStandDown: boolean,
    private readonly lead: Role,
  ) {}

  /** To be called once the reservoir has taken the chunk, and before the members learn it. */
  pickFor(chunk: Batch, isSorted: boolean): void {
    const { members } = this;
    const { usual, clock } = this.reservoir;
    const sizes = chunk.classSizes();
    // A member that rests through the few rows of a scarce class would never learn it.
    if (sizes.some((size, label) => size > 0 && usual.rows[label] - size < SCARCE_ROWS))
      for (const member of members) if (!isSlow(member)) member.wake();

    // Slow members cost too much on wide rows. On narrow rows of two classes, they bring all that side members would.
    const isWide = isText(chunk) || chunk.width >= MOST_CORRELATED;
    if ((isWide && this.lead !== "slow") || clock < LEAST_SLOW_ROWS) this.standDown(isSlow, 1);
    else if (chunk.classCount <= 2 && members.some((member) => isSlow(member) && member.votes))
      this.standDown(isSide, 1);

    // Where slow members lead, quick ones bring only words. On numbers they learn that late labels are of older rows.
    if (this.lead === "slow" && !isText(chunk)) this.standDown(({ role }) => role === "quick", 1);

    // These would take a batch of one class for the present. Among wide rows, it moves few of a linear member's weights.
    if (isSorted && !isWide) this.standDown(({ learner }) => learner.learnRows !== undefined, BATCH_RECOVERY);
    if (isSorted || sizes[usual.commonest] === chunk.count) this.standDown(isSide, BATCH_RECOVERY);
  }

  startConcept(): void {
    for (const member of this.members) member.wake();
    if (this.lead !== "slow") this.standDown(isSlow, SLOW_RECOVERY);
  }

  /** It does nothing unless another member is there to vote. */
  private standDown(isMeant: (member: Member) => boolean, chunks: number): void {
    if (!this.mayStandDown || !this.members.some((member) => member.votes && !isMeant(member))) return;
    for (const member of this.members.filter(isMeant)) member.sitOut(chunks);
  }
}
