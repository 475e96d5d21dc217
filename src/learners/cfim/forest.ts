import { Batch, type Shape } from "../../features/batch.js";
import { normalise, sum } from "../../math/arithmetic.js";
import type { State } from "../../storage/container.js";
import { COUNT, type Saved, SHARE } from "../../storage/saved.js";
import { Arena } from "../../wasm/heap.js";
import type { LearnerContext, LearnerStatus } from "../learner.js";
import { ClassShares } from "../priors/class-shares.js";
import { Archive } from "../sampling/archive.js";
import { ClusterTree } from "./cluster-tree.js";
import { departuresOf } from "./departures.js";
import type { CfimOptions } from "./options.js";

/** One chunk's tree, and the rows of that chunk that later trees may train on. */
export class Member {
  accuracy = 1;
  age = 0;
  readonly arena: Arena;
  readonly tree: ClusterTree;
  /** The chunk's part of the rare-class set and of the misclassified set. */
  readonly samples: Batch;

  constructor(parent: Arena) {
    this.arena = new Arena(parent);
    this.tree = new ClusterTree(this.arena);
    this.samples = new Batch(this.arena);
  }
}

/** What CFIM keeps from one chunk to the next, and how it is saved. The algorithm is in cfim.ts. */
export class Forest {
  /** Oldest first. */
  members: Member[] = [];
  /** A few of each class's latest rows, for training sets that would lack the class. */
  protected readonly latest: Archive;
  protected readonly classShares = new ClassShares();

  constructor(
    protected readonly options: CfimOptions,
    protected readonly context: LearnerContext,
    protected readonly departures = departuresOf(options),
  ) {
    this.latest = new Archive(context.arena, context.chunkSize);
  }

  status(): LearnerStatus {
    const weights = normalise(this.accuracies());
    return {
      members: this.members.map(({ age }, index) => ({ name: "tree", weight: weights[index], age })),
      archive: this.latest.size + sum(this.members.map(({ samples }) => samples.count)),
    };
  }

  save(predictOnly: boolean): State {
    const members = this.members.map(({ accuracy, age, tree, samples }) => ({
      accuracy,
      age,
      tree: tree.save(this.options.incremental && !predictOnly),
      samples: predictOnly ? undefined : samples.save(),
    }));
    return predictOnly ? { members } : { members, latest: this.latest.save(), classShares: this.classShares.save() };
  }

  restore(saved: Saved, shape: Shape, predictOnly: boolean): void {
    for (const item of saved.at("members").list([1, this.options.members])) {
      const member = new Member(this.context.arena);
      member.accuracy = item.at("accuracy").number(SHARE);
      member.age = item.at("age").integer(COUNT);
      member.tree.restore(item.at("tree"), shape, this.options, this.options.incremental && !predictOnly);
      if (!predictOnly) member.samples.restore(item.at("samples"), shape, this.context.chunkSize);
      this.members.push(member);
    }
    if (predictOnly) return;
    this.latest.restore(saved.at("latest"), shape);
    this.classShares.restore(saved.at("classShares"), shape);
  }

  protected accuracies(): number[] {
    return this.members.map(({ accuracy }) => accuracy);
  }

  /** Frees the other members, and so their rows in the two sets. */
  protected keep(stays: (member: Member, index: number) => boolean): void {
    this.members = this.members.filter((member, index) => stays(member, index) || member.arena.free());
  }
}
