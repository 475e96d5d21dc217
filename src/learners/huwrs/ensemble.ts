import type { Shape } from "../../features/batch.js";
import { sum } from "../../math/arithmetic.js";
import type { State } from "../../storage/container.js";
import type { Saved } from "../../storage/saved.js";
import type { LearnerContext, LearnerStatus } from "../learner.js";
import { ClassShares } from "../priors/class-shares.js";
import { Archive } from "../sampling/archive.js";
import { Generation } from "./generation.js";
import type { HuwrsIpOptions, HuwrsOptions } from "./options.js";

/** What HUWRS holds between batches, and how that is reported and saved. */
export class Ensemble {
  generations: Generation[] = [];
  readonly archive: Archive;
  readonly classShares = new ClassShares();
  /** The options again, if they are those of HUWRS.IP. */
  readonly propagating: HuwrsIpOptions | undefined;

  constructor(
    readonly options: HuwrsOptions | HuwrsIpOptions,
    readonly context: LearnerContext,
  ) {
    this.propagating = "selection" in options ? options : undefined;
    this.archive = new Archive(context.arena, options.archiveSize, this.propagating?.forgetting);
  }

  totalWeight(): number {
    let total = 0;
    for (const { members } of this.generations) for (const member of members) total += member.weight;
    return total;
  }

  status(): LearnerStatus {
    const total = this.totalWeight();
    const members = this.generations.flatMap(({ members, age }) =>
      members.map((member) => ({ name: "tree", weight: member.weight / total, age })),
    );
    return { members, archive: this.archive.size };
  }

  save(predictOnly: boolean): State {
    const generations = this.generations.map((generation) => generation.save(predictOnly));
    if (predictOnly) return { generations };
    return { generations, archive: this.archive.save(), classShares: this.classShares.save() };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    const { options } = this;
    for (const item of saved.at("generations").list([1, options.members])) {
      this.generations.push(new Generation(this.context.arena).restore(item, shape, options, predictOnly));
    }
    saved.check(sum(this.generations.map(({ members }) => members.length)) === options.members, "lacks members");
    if (predictOnly) return;
    this.archive.restore(saved.at("archive"), shape);
    this.classShares.restore(saved.at("classShares"), shape);
  }
}
