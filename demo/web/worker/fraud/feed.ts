import { generate } from "../../../../src/evaluate/index.js";
import { Random } from "../../../../src/math/random.js";
import type { PaymentBatch } from "../../../../src/streams/generators/payments/payments.js";
import { DAY } from "../../fraud-terms.js";

/** Some come after the wait has ended, and correct a payment that was taken to be fine. */
const CHARGEBACK_DAYS = { least: 2, most: 9 };
/** Rows are made as they are read. At about 1,000 a day, nobody sees the end. */
const ROWS = 100_000_000;

export type Payment = Omit<PaymentBatch["rows"][number], "id">;

interface Arrival {
  /** In Unix milliseconds. */
  at: number;
  id: string;
  /** Without one, this is the chargeback of the payment that had the id. */
  payment?: Payment;
}

interface FeedDay {
  /** Its midnight, in Unix milliseconds. */
  start: number;
  /** In order of time. */
  arrivals: Arrival[];
}

/** What reaches a bank, a day at a time. The generator's labels leave it only as chargebacks, when those are due. */
export function* paymentFeed(): Generator<FeedDay, never> {
  const random = new Random(1);
  const { least, most } = CHARGEBACK_DAYS;
  let coming: Arrival[] = [];
  let start: number | undefined;
  for (const { rows, labels } of generate("payments", { rows: ROWS })) {
    for (const [row, { id, ...payment }] of rows.entries()) {
      const at = Date.parse(payment.time);
      start ??= at - (at % DAY);
      for (; at >= start + DAY; start += DAY) {
        const end = start + DAY;
        yield { start, arrivals: coming.filter((arrival) => arrival.at < end).sort((a, b) => a.at - b.at) };
        coming = coming.filter((arrival) => arrival.at >= end);
      }
      coming.push({ at, id, payment });
      if (labels[row] === "fraud") coming.push({ at: at + DAY * (least + (most - least) * random.fraction()), id });
    }
  }
  throw new Error("The payments have run out. Press Restart.");
}
