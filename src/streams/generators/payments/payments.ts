import * as v from "valibot";
import { wholeNumberIn } from "../../../learners/option-types.js";
import { BATCH_ROWS } from "../batches.js";
import { checkOptions, MAX_ROWS, randomFor, seedOption } from "../options.js";
import { Economy } from "./economy.js";

const START = Date.UTC(2026, 0, 1);

type Payment = {
  id: string;
  /** ISO 8601, in UTC. */
  time: string;
  card: string;
  merchant: string;
  /** A payment made in person has none. */
  device: string | null;
  category: string;
  amount: number;
};

export interface PaymentBatch {
  rows: Payment[];
  labels: ("fraud" | "fine")[];
}

const entries = { rows: v.optional(wholeNumberIn(1, MAX_ROWS), 100_000), seed: seedOption };

/** A raw log of card payments, about 1,000 a day. A longer log begins with the shorter one. */
export function payments(options: unknown): Iterable<PaymentBatch> {
  const { rows, seed } = checkOptions(entries, options, 'the generator "payments"');
  return { [Symbol.iterator]: () => batchesOf(rows, seed) };
}

function* batchesOf(rows: number, seed: number): Generator<PaymentBatch, void> {
  const economy = new Economy(randomFor("payments", seed));
  let batch: PaymentBatch = { rows: [], labels: [] };
  let count = 0;
  while (true) {
    for (const { second, card, merchant, device, amount, isFraud } of economy.nextDay()) {
      const time = new Date(START + 1000 * second).toISOString().replace(".000", "");
      const { category } = merchant;
      batch.rows.push({ id: `p${++count}`, time, card, merchant: merchant.id, device, category, amount });
      batch.labels.push(isFraud ? "fraud" : "fine");
      if (count < rows && batch.rows.length < BATCH_ROWS) continue;
      yield batch;
      if (count === rows) return;
      batch = { rows: [], labels: [] };
    }
  }
}
