import { EventEmitter, once } from "node:events";
import { consume, createMember, groupOf } from "../broker/group.js";
import { keepRunning } from "../broker/keep-running.js";
import { type TrainerContext, trainPartition } from "./partition-trainer.js";

/** Runs a trainer for each partition of the labels topic that the consumer group gives this process, until `stop`. */
export async function trainAssigned(
  context: TrainerContext,
  stop: AbortSignal,
  onAssigned: (partitions: number[]) => void,
): Promise<void> {
  const { labels } = context.topics;
  const owned = new Map<number, AbortController>();
  const running = new Set<Promise<void>>();
  const membership = new EventEmitter().setMaxListeners(0);

  const start = (partition: number): void => {
    const revoked = new AbortController();
    const { signal } = revoked;
    let hasFailed = false;
    const done = keepRunning(`training partition ${partition}`, context, signal, async (kafka) => {
      // It may have been fenced. Claiming the id again, before the group confirms it, would fence the rightful trainer.
      if (hasFailed) await once(membership, "confirmed", { signal });
      hasFailed = true;
      await trainPartition(kafka, context, partition, signal);
    });
    owned.set(partition, revoked);
    running.add(done);
    done.then(() => running.delete(done));
  };

  const assign = (partitions: number[]): void => {
    for (const [partition, revoked] of owned) {
      if (partitions.includes(partition)) continue;
      revoked.abort();
      owned.delete(partition);
    }
    for (const partition of partitions) if (!owned.has(partition)) start(partition);
    onAssigned(partitions);
  };

  await keepRunning("joining the trainers", context, stop, async (kafka) => {
    const member = createMember(kafka, groupOf(context.settings, "trainers"));
    member.on(member.events.HEARTBEAT, () => membership.emit("confirmed"));
    member.on(member.events.GROUP_JOIN, ({ payload }) => {
      // The member only holds the partitions. Each trainer reads its own, from the offset of its checkpoint.
      member.pause([{ topic: labels.name }]);
      // Partitions added since the start have no models, and no place for a checkpoint.
      assign((payload.memberAssignment[labels.name] ?? []).filter((partition) => partition < labels.partitions));
    });
    await consume(member, labels, { autoCommit: false }, stop).finally(() => assign([]));
  });
  await Promise.all(running);
}
