import * as v from "valibot";
import { wholeNumberIn } from "../../learners/option-types.js";
import { BATCH_ROWS, checkedBatches, type Rows, type Stream } from "./batches.js";
import { checkOptions, randomFor, seedOption } from "./options.js";
import { sigmoid } from "./schedule.js";

export interface JoinOptions {
  /** The row of the result, from 0, at which both streams are equally likely. */
  position: number;
  /** Rows over which the second stream's chance rises from 12% to 88%. Default 0: an abrupt change. */
  width?: number;
  /** Default 1. */
  seed?: number;
}

const rowCount = wholeNumberIn(0, Number.MAX_SAFE_INTEGER);
const entries = { position: rowCount, width: v.optional(rowCount, 0), seed: seedOption };

/** A place in a stream of batches. */
class Cursor<Item, Name> {
  private batch: Rows<Item, Name> = { rows: [], labels: [] };
  private next = 0;

  constructor(readonly batches: AsyncGenerator<Rows<Item, Name>, void>) {}

  get hasRow(): boolean {
    return this.next < this.batch.rows.length;
  }

  /** Reads on to a batch with a row, and says whether there was one. */
  async refill(): Promise<boolean> {
    while (!this.hasRow) {
      const { done, value } = await this.batches.next();
      if (done) return false;
      this.batch = value;
      this.next = 0;
    }
    return true;
  }

  moveRow(rows: Item[], labels: Name[], weights: number[]): void {
    weights.push(this.batch.weights === undefined ? 1 : this.batch.weights[this.next]);
    rows.push(this.batch.rows[this.next]);
    labels.push(this.batch.labels[this.next++]);
  }
}

/**
 * Drifts from one stream to another: each row is the next of one of them, chosen by a sigmoid. No row is repeated. If
 * the first runs out, the second takes over; the result ends when the second does.
 *
 * @example
 * join(await readRows("2024.csv"), await readRows("2025.csv"), { position: 5_000, width: 1_000 });
 */
export function join<First, Second, FirstName, SecondName>(
  first: Stream<First, FirstName>,
  second: Stream<Second, SecondName>,
  options: JoinOptions,
): AsyncIterable<Rows<First | Second, FirstName | SecondName>> {
  type Item = First | Second;
  type Name = FirstName | SecondName;
  const sources = [
    checkedBatches<Item, Name>(first, "the first stream"),
    checkedBatches<Item, Name>(second, "the second stream"),
  ];
  const { position, width, seed } = checkOptions(entries, options, "join");
  return {
    async *[Symbol.asyncIterator]() {
      const random = randomFor("join", seed);
      const [from, to] = sources.map((batches) => new Cursor(batches()));
      let rows: Item[] = [];
      let labels: Name[] = [];
      let weights: number[] = [];
      const batch = () => (weights.every((weight) => weight === 1) ? { rows, labels } : { rows, labels, weights });
      try {
        for (let row = 0; ; row++) {
          const isEarly = random.fraction() >= sigmoid(row, position, width);
          const source = isEarly && (from.hasRow || (await from.refill())) ? from : to;
          if (!source.hasRow && !(await source.refill())) break;
          source.moveRow(rows, labels, weights);
          if (rows.length < BATCH_ROWS) continue;
          yield batch();
          rows = [];
          labels = [];
          weights = [];
        }
        if (rows.length > 0) yield batch();
      } finally {
        // Closes the files behind streams that were not read to their end.
        await Promise.all([from.batches.return(), to.batches.return()]);
      }
    },
  };
}
