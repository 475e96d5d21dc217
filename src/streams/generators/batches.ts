import type { Label, Row } from "../../features/row.js";

/** A batch, as `evaluate` takes it and `readRows` gives it. */
export interface Rows<Item = Row, Name = Label | null | undefined> {
  readonly rows: readonly Item[];
  readonly labels: readonly Name[];
  /** How many rows each counts as when it is learned. */
  readonly weights?: ArrayLike<number>;
}

export type Stream<Item, Name> = Iterable<Rows<Item, Name>> | AsyncIterable<Rows<Item, Name>>;

export const BATCH_ROWS = 500;

/** Refuses what is no stream at once, and a bad batch when it is reached. */
export function checkedBatches<Item, Name>(
  stream: Stream<Item, Name>,
  name: string,
): () => AsyncGenerator<Rows<Item, Name>, void> {
  if (typeof stream !== "object" || !stream || !(Symbol.iterator in stream || Symbol.asyncIterator in stream)) {
    throw new TypeError(`${name} must be an iterable of batches, such as [{ rows, labels }] or await readRows(file)`);
  }
  return async function* () {
    for await (const batch of stream) {
      if (!batch?.rows || !batch.labels) throw new TypeError(`each item of ${name} must be a batch: { rows, labels }`);
      if (batch.rows.length !== batch.labels.length) {
        throw new RangeError(`a batch of ${name} has ${batch.rows.length} rows but ${batch.labels.length} labels`);
      }
      if (batch.weights !== undefined && batch.weights?.length !== batch.rows.length) {
        throw new RangeError(
          `a batch of ${name} has ${batch.rows.length} rows but ${batch.weights?.length ?? "no"} weights`,
        );
      }
      yield batch;
    }
  };
}
