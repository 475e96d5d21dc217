/** Part of the answer to a fetch, as kafkajs decodes it. */
export interface FetchedPartition {
  readonly abortedTransactions?: { readonly producerId: string; readonly firstOffset: string }[];
  readonly messages: {
    readonly offset: string;
    isControlRecord?: boolean;
    readonly batchContext?: { readonly producerId: string; readonly inTransaction: boolean };
  }[];
}

/**
 * A broker sends aborted messages too, with where each aborted transaction starts. A control record ends it.
 * This marks them as control records, which every reader skips and yet moves past.
 */
export function hideAborted(partition: FetchedPartition): void {
  const ahead = partition.abortedTransactions?.splice(0) ?? [];
  if (ahead.length === 0) return;
  ahead.sort((a, b) => Number(b.firstOffset) - Number(a.firstOffset));
  const aborting = new Set<string>();
  for (const message of partition.messages) {
    while (ahead.length > 0 && Number(ahead[ahead.length - 1].firstOffset) <= Number(message.offset)) {
      aborting.add(ahead.splice(-1)[0].producerId);
    }
    if (!message.batchContext?.inTransaction) continue;
    if (message.isControlRecord) aborting.delete(message.batchContext.producerId);
    else message.isControlRecord = aborting.has(message.batchContext.producerId);
  }
}
