import { Random } from "../../src/math/random.js";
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
  /** An earlier field that nearly always settles this one, as a postcode does its state. */
  readonly follows?: string;
  /** The share of applicants who leave it blank. */
  readonly blank?: number;
}

const CATEGORIES: readonly Category[] = [
  { name: "postcode", levels: 800, effect: 0.05 },
  { name: "state", levels: 50, effect: 0.1, follows: "postcode" },
  { name: "jobTitle", levels: 2_500, effect: 0.05, blank: 0.07 },
  { name: "purpose", levels: 14, effect: 0.3 },
  { name: "loanTitle", levels: 14, effect: 0, follows: "purpose" },
  { name: "checkingAccount", levels: 4, effect: 0.5 },
  { name: "savings", levels: 5, effect: 0.3, blank: 0.18 },
  { name: "creditHistory", levels: 5, effect: 0.35 },
  { name: "employment", levels: 11, effect: 0.2, blank: 0.05 },
  { name: "maritalStatus", levels: 4, effect: 0.2 },
  { name: "property", levels: 4, effect: 0.2 },
  { name: "housing", levels: 3, effect: 0.2 },
  { name: "guarantor", levels: 3, effect: 0.25 },
  { name: "otherPlans", levels: 3, effect: 0.2 },
  { name: "verification", levels: 3, effect: 0.1 },
  { name: "telephone", levels: 2, effect: 0.1 },
  { name: "listing", levels: 2, effect: 0 },
  { name: "channel", levels: 3, effect: 0 },
];
const DRIFT_ROWS = 1_000;

/** Loan applications, as 18 categories and 14 numbers that each say little. After the Lending Club and German credit data. */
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

/** Most of them grow with the applicant's means, while the risk lies in how they compare: debt against income or limit. */
function drawNumbers(random: Random): { numbers: Record<string, number | null>; risk: number } {
  const [means, maturity, standing, stretch, usage, eagerness] = normals(6, 1, random);
  const around = (median: number, shift: number, spread: number) =>
    recorded(median * Math.exp(shift + spread * normal(random)), 0);
  const amount = 25 * around(480, 0.45 * means + 0.25 * stretch, 0.05);
  const months = stretch + normal(random) > 1 ? 60 : 36;
  const rate = recorded(13 * Math.exp(-0.2 * standing + 0.2 * normal(random)), 2);
  const score = 5 * around(140, 0.035 * standing, 0.02);
  const numbers = {
    amount,
    funded: random.fraction() < 0.95 ? amount : recorded(0.8 * amount, 0),
    months,
    rate,
    instalment: recorded((amount * rate) / 1_200 / (1 - (1 + rate / 1_200) ** -months), 2),
    income: around(65_000, 0.45 * means, 0.08),
    scoreLow: score,
    scoreHigh: score + 4,
    creditLimit: around(24_000, 0.5 * means + 0.15 * maturity, 0.08),
    balance: around(11_000, 0.5 * means + 0.15 * maturity + 0.25 * usage, 0.05),
    accounts: around(23, 0.15 * means + 0.35 * maturity, 0.1),
    openAccounts: around(11, 0.15 * means + 0.35 * maturity + 0.2 * eagerness, 0.05),
    monthsOfHistory: around(180, 0.4 * maturity, 0.15),
    monthsSinceArrears: random.fraction() < 0.5 ? null : around(30, 0.1 * standing, 0.7),
  };
  return { numbers, risk: 0.4 * stretch + 0.35 * usage + 0.3 * eagerness - 0.3 * standing - 0.1 * maturity };
}
