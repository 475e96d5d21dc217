import type { Batch, Consumer, EachBatchPayload } from "kafkajs";
import { consume } from "./group.js";
import type { Topic } from "./topics.js";

/**
 * Consumes at least once, preparing each batch while the one before it is being written. `prepare` resolves to what writes
 * a batch's answers. The first failure ends it all, since the consumer has by then moved past the batch that failed.
 */
export async function pipeline(
  member: Consumer,
  topic: Topic,
  stop: AbortSignal,
  prepare: (batch: Batch) => Promise<() => Promise<void>>,
): Promise<void> {
  /** By partition. They never reject. */
  const writes = new Map<number, Promise<unknown>>();
  const leave = new AbortController();
  let failure: Error | undefined;
  const fail = (error: Error): void => {
    failure ??= error;
    leave.abort();
  };
  const isOver = (): boolean => failure !== undefined || stop.aborted;

  /** A commit that fails, as in a rebalance, only has the batch answered again. */
  const commit = (partition: number, last: string): Promise<void> =>
    member.commitOffsets([{ topic: topic.name, partition, offset: `${Number(last) + 1}` }]).catch(() => undefined);

  const take = async ({ batch }: EachBatchPayload): Promise<void> => {
    if (isOver()) return;
    const { partition } = batch;
    const write = await prepare(batch);
    await writes.get(partition);
    if (isOver()) return;
    const last = batch.lastOffset();
    writes.set(
      partition,
      write().then(() => commit(partition, last), fail),
    );
  };

  // kafkajs hands over no batch that has only aborted messages and markers, which would count as lag for good.
  member.on(member.events.END_BATCH_PROCESS, ({ payload: { partition, batchSize, lastOffset } }) => {
    if (batchSize > 0 || isOver()) return;
    const earlier = Promise.resolve(writes.get(partition));
    writes.set(
      partition,
      earlier.then(() => (isOver() ? undefined : commit(partition, lastOffset))),
    );
  });

  const finish = (): unknown => Promise.all(writes.values()).then(() => leave.abort());
  stop.addEventListener("abort", finish);
  const eachBatch = (payload: EachBatchPayload): Promise<void> => take(payload).catch(fail);
  await consume(member, topic, { autoCommit: false, eachBatch }, leave.signal).finally(() =>
    stop.removeEventListener("abort", finish),
  );
  if (failure !== undefined) throw failure;
}
