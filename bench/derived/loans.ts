import { Random } from "../../src/learners/parts/random.js";
import { normal } from "../../src/streams/generators/concept.js";
import type { StreamRows } from "../suite.js";
import { autoregress, labelHighest, logisticNoise, normals, recorded, zipf } from "./sampling.js";

export interface LoanSettings {
  readonly seed: number;
  readonly rows: number;
  readonly badShare: number;
  /** The correlation between a level's effect and its effect 1,000 rows later. 1 is no drift. */
  readonly persistence: number;
}

interface Category {
  readonly name: string;
  readonly levels: number;
  /** The spread of its levels' effects on the log odds. */
  readonly effect: number;
  /** An earlier field that nearly always settles this one, as a district does its city. */
  readonly follows?: string;
  /** The share of applicants who leave it blank. */
  readonly blank?: number;
}

const CATEGORIES: readonly Category[] = [
  { name: "district", levels: 4_000, effect: 0.15 },
  { name: "city", levels: 600, effect: 0.12, follows: "district" },
  { name: "areaCode", levels: 60, effect: 0.12, follows: "city" },
  { name: "state", levels: 12, effect: 0.08, follows: "areaCode" },
  { name: "shop", levels: 35, effect: 0.12, follows: "city" },
  { name: "employer", levels: 2_500, effect: 0.05, blank: 0.4 },
  { name: "profession", levels: 290, effect: 0.2, blank: 0.05 },
  { name: "sector", levels: 18, effect: 0.08, follows: "profession" },
  { name: "maritalStatus", levels: 5, effect: 0.18 },
  { name: "residence", levels: 4, effect: 0.12, blank: 0.02 },
  { name: "education", levels: 6, effect: 0.08, blank: 0.3 },
  { name: "paymentDay", levels: 8, effect: 0.12 },
  { name: "sex", levels: 2, effect: 0.12 },
  { name: "homePhone", levels: 2, effect: 0.25 },
  { name: "otherCard", levels: 2, effect: 0.05 },
  { name: "channel", levels: 3, effect: 0 },
  { name: "postalAddress", levels: 2, effect: 0 },
  { name: "birthState", levels: 27, effect: 0 },
];
const DRIFT_ROWS = 1_000;

/** Loan applications, as 18 categories and 5 numbers that each say little. After the PAKDD 2009 credit data. */
export function loanStream({ seed, rows: count, badShare, persistence }: LoanSettings): StreamRows {
  const random = new Random(seed);
  let effects = CATEGORIES.map(({ levels }) => normals(levels, 1, random));
  const rows: Record<string, number | string | null>[] = [];
  const risks: number[] = [];
  for (let position = 0; position < count; position++) {
    if (position % DRIFT_ROWS === 0) {
      effects = effects.map((field) => field.map((effect) => autoregress(effect, persistence, random)));
    }
    const { numbers, risk } = drawNumbers(random);
    const row: (typeof rows)[number] = numbers;
    const drawn = new Map<string | undefined, number>();
    let logOdds = risk;
    for (const [field, { name, levels, effect, follows, blank = 0 }] of CATEGORIES.entries()) {
      const parent = drawn.get(follows);
      const level = parent !== undefined && random.fraction() < 0.9 ? parent % levels : zipf(levels, random);
      drawn.set(name, level);
      logOdds += effect * effects[field][level];
      // One word, so that no tool takes it for a number or for text.
      row[name] = random.fraction() < blank ? null : `${name}${level}`;
    }
    rows.push(row);
    risks.push(logOdds + logisticNoise(random));
  }
  return { rows, labels: labelHighest(risks, badShare, "bad", "good") };
}

function drawNumbers(random: Random): { numbers: Record<string, number | null>; risk: number } {
  const [maturity, wealth, tenure, settledness] = normals(4, 1, random);
  const age = Math.round(17 + 16 * Math.exp(0.55 * maturity));
  const months = (spread: number) => Math.min(12 * (age - 16), Math.round(36 * Math.exp(0.4 * maturity + spread)));
  const income = recorded(600 * Math.exp(0.2 * maturity + 0.8 * wealth), 0);
  const numbers = {
    age,
    // A few incomes are typed in cents.
    income: random.fraction() < 0.003 ? 100 * income : income,
    partnerIncome: random.fraction() < 0.9 ? 0 : recorded(500 * Math.exp(0.7 * normal(random)), 0),
    monthsInJob: months(tenure),
    monthsAtAddress: random.fraction() < 0.07 ? null : months(1 + settledness),
  };
  return { numbers, risk: -0.36 * maturity - 0.08 * wealth - 0.18 * tenure - 0.05 * settledness };
}
