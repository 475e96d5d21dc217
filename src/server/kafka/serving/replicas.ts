import { Replica } from "../../engine/replica.js";
import { TimeBudget } from "../../engine/time-budget.js";
import type { Log } from "../../log.js";
import { noSuchModel, ServiceError } from "../../service.js";
import type { Published } from "../formats/snapshots.js";
import type { Follower } from "./follower.js";

/** However short the budget, so that no model starves behind a busier one. */
const STALEST_MILLISECONDS = 10_000;

/** The models that this process predicts with. A snapshot is loaded only when it is wanted. */
export class Replicas {
  private readonly loaded = new Map<string, Replica>();
  /** The `base` of the log when each was loaded. */
  private readonly bases = new WeakMap<Replica, number>();
  private readonly budget = new TimeBudget();
  /** Snapshots that cannot be loaded, which are not tried again. */
  private readonly failures = new WeakMap<Buffer, string>();

  constructor(
    private readonly follower: Follower,
    private readonly log: Log,
  ) {
    follower.advances.on("advance", () => this.drop((name) => !follower.all.has(name)));
  }

  published(name: string): Published {
    const published = this.follower.all.get(name);
    if (published === undefined) throw noSuchModel(name);
    return published;
  }

  /** It may be a little behind the latest snapshot, since loading holds up predictions. */
  recent(name: string): Replica {
    const published = this.published(name);
    const held = this.loaded.get(name);
    if (held === undefined) return this.load(name, published, held);
    const { modelVersion, since } = published.manifest;
    if (held.manifest.modelVersion === modelVersion) return held;
    const isPressing = held.manifest.since !== since || performance.now() - held.loadedAt > STALEST_MILLISECONDS;
    try {
      return isPressing || this.budget.isAvailable ? this.load(name, published, held) : held;
    } catch {
      return held;
    }
  }

  latest(name: string): Replica {
    const published = this.published(name);
    const held = this.loaded.get(name);
    return held?.manifest.modelVersion === published.manifest.modelVersion ? held : this.load(name, published, held);
  }

  countersOf(name: string): Replica["counters"] {
    return this.loaded.get(name)?.counters ?? { predictedRows: 0, acceptedLabels: 0 };
  }

  dispose(): void {
    this.drop(() => true);
  }

  private drop(isGone: (name: string) => boolean): void {
    for (const [name, replica] of this.loaded) {
      if (!isGone(name)) continue;
      replica.dispose();
      this.loaded.delete(name);
    }
  }

  private load(name: string, { manifest, parts }: Published, replica = new Replica()): Replica {
    let failure = this.failures.get(parts[0]);
    try {
      if (failure === undefined) {
        const { base, offset } = this.follower.coveredOf(name);
        // Its own events are placed by their offsets, which mean nothing in a topic that has been replaced.
        const covered = this.bases.get(replica) === base ? offset : Infinity;
        this.budget.spend(() => replica.load(manifest, Buffer.concat(parts), covered));
        this.bases.set(replica, base);
        this.loaded.set(name, replica);
        return replica;
      }
    } catch (error) {
      failure = `the latest snapshot of model ${name} cannot be loaded: ${(error as Error).message}`;
      this.failures.set(parts[0], failure);
      this.log("error", failure);
    }
    throw new ServiceError("unavailable", failure);
  }
}
