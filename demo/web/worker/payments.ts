import { Random } from "../../../src/math/random.js";

const NUMBERS = ["amount", "distance", "cardAge", "idleTime", "basket", "attempts", "deviceAge", "balance"];
const SHOPS = ["grocer", "fuel", "travel", "games", "fashion", "phones"];
const SCHEMES = 2;
const TELLING_NUMBERS = 3;
/** In standard deviations of honest payments. The classes overlap, so that no learner can be perfect. */
const FRAUD_SHIFT = 1.9;
const FRAUD_SPREAD = 0.6;
const IN_FAVOURED_SHOP = 0.6;

type Payment = Record<string, number | string>;

/** One way to defraud: a cluster in a few of the numbers, and a favoured kind of shop. */
interface Scheme {
  centres: Map<string, number>;
  shop: string;
}

export interface Conditions {
  /** Seeds the schemes in use, so the same number brings the same ones back. */
  pattern: number;
  rareShare: number;
}

/** A seeded stream of simulated card payments. */
export class Payments {
  readonly #random = new Random(1);

  take(count: number, { pattern, rareShare }: Conditions): { rows: Payment[]; labels: string[] } {
    const schemes = schemesOf(pattern);
    const labels = Array.from({ length: count }, () => (this.#random.fraction() < rareShare ? "fraud" : "honest"));
    const rows = labels.map((label) => this.#payment(label === "fraud" ? pick(schemes, this.#random) : undefined));
    return { rows, labels };
  }

  #payment(scheme: Scheme | undefined): Payment {
    const random = this.#random;
    const payment: Payment = {};
    for (const name of NUMBERS) {
      const centre = scheme?.centres.get(name);
      payment[name] = centre === undefined ? normal(random) : centre + FRAUD_SPREAD * normal(random);
    }
    payment.shop = scheme && random.fraction() < IN_FAVOURED_SHOP ? scheme.shop : pick(SHOPS, random);
    return payment;
  }
}

export function sampleFile(): File {
  const { rows, labels } = new Payments().take(20_000, { pattern: 0, rareShare: 0.03 });
  const cell = (value: number | string): string => (typeof value === "number" ? value.toFixed(3) : value);
  const lines = rows.map((row, index) => [...Object.values(row).map(cell), labels[index]]);
  return new File([[[...Object.keys(rows[0]), "label"], ...lines].join("\n")], "simulated-payments.csv");
}

function schemesOf(pattern: number): Scheme[] {
  const random = new Random(1_000 + pattern);
  const centre = (): number => pick([-FRAUD_SHIFT, FRAUD_SHIFT], random);
  return Array.from({ length: SCHEMES }, () => ({
    centres: new Map(random.sample(NUMBERS, TELLING_NUMBERS).map((name) => [name, centre()])),
    shop: pick(SHOPS, random),
  }));
}

function pick<Item>(items: readonly Item[], random: Random): Item {
  return items[Math.floor(random.fraction() * items.length)];
}

/** Box and Muller's transform. */
function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random.fraction())) * Math.cos(2 * Math.PI * random.fraction());
}
