import type { Explanation } from "../../../../src/index.js";
import type { Payment } from "./feed.js";

const MOST_REASONS = 4;

export interface PlainReason {
  text: string;
  /** How many times higher the odds of fraud were than with a usual value in its place. */
  factor: number;
}

/** `whose` is "card", "merchant" or "device", or the two of a pair. `parts` are what the pattern captured. */
type Wording = (value: number, whose: string[], parts: string[]) => string;

const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 }).format;
const share = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 }).format;
const payments = (count: number): string => `${figure(count)} payment${count === 1 ? "" : "s"}`;
const strangers = ([first, second]: string[]): string => `The ${first} had not been seen with this ${second} before`;

/** A count fades by half in each span, so one under a half is of a payment up to four spans ago. */
const A_FEW_SPANS: Readonly<Record<string, string>> = {
  "10 minutes": "the hour",
  hour: "a few hours",
  day: "a few days",
  "30 days": "a few months",
  year: "a few years",
};

/** By what follows the colon in the name of a reason. A value of "never" comes as infinity. */
const WORDINGS: [RegExp, Wording][] = [
  [
    /^events, last (.+)$/,
    (count, [who], [span]) => {
      if (count === 0) return `The ${who} had no payments in the last ${span}`;
      if (count < 0.5) return `The ${who} had a payment within ${A_FEW_SPANS[span]}`;
      return `The ${who} had about ${payments(Math.round(count))} in the last ${span}`;
    },
  ],
  [
    /^events$/,
    (count, pair) =>
      count === 0 ? strangers(pair) : `The ${pair[0]} had ${payments(count)} with this ${pair[1]} before`,
  ],
  [
    /^seconds since the first event$/,
    (seconds, pair) =>
      isNew(seconds) ? strangers(pair) : `The ${pair[0]} was first seen with this ${pair[1]} ${earlier(seconds)}`,
  ],
  [
    /^seconds since its first event$/,
    (seconds, [who]) =>
      `The ${who} ${isNew(seconds) ? "had not been seen before" : `was first seen ${earlier(seconds)}`}`,
  ],
  [
    /^seconds since its last event$/,
    (seconds, [who]) =>
      `The ${who} ${seconds === Infinity ? "had not been seen before" : `was last seen ${earlier(seconds)}`}`,
  ],
  [
    /^seconds since its last label of (fraud|fine)$/,
    (seconds, [who], [label]) => {
      const outcome = label === "fraud" ? "chargeback" : "payment settled as fine";
      return seconds === Infinity
        ? `The ${who} had no ${outcome} yet`
        : `The ${who} had a ${outcome} ${earlier(seconds)}`;
    },
  ],
  [
    /^seconds since its latest run of fraud began$/,
    (seconds, [who]) =>
      seconds === Infinity
        ? `The ${who} had no chargeback yet`
        : `The ${who}'s run of chargebacks began ${earlier(seconds)}`,
  ],
  [
    /^share of fraud, last (\d+) labels$/,
    (value, [who], [count]) => `Chargebacks were about ${share(value)} of the ${who}'s last ${count} outcomes`,
  ],
  [
    /^share of fraud, last (.+)$/,
    (value, [who], [span]) =>
      `The ${who === "all events" ? "whole bank" : who}'s fraud rate stood at ${share(value)} for the last ${span}`,
  ],
  [
    /^share of fraud$/,
    (value, [first, second]) => `The ${first}'s fraud rate with this ${second} stood at ${share(value)}`,
  ],
  [/^amount over its mean/, (ratio, [who]) => `The amount was ${figure(ratio)} times the ${who}'s average`],
  [
    /^amount, in standard deviations/,
    (deviations, [who]) => {
      const size = Math.abs(deviations);
      if (size < 0.5) return `The amount was close to the ${who}'s usual`;
      return `The amount was ${size < 1 ? "a little" : size < 2 ? "well" : "far"} ${deviations > 0 ? "above" : "below"} the ${who}'s usual`;
    },
  ],
  [
    /^mean amount, last (.+) over last year$/,
    (ratio, [who], [span]) => `The ${who}'s amounts in the last ${span} were ${figure(ratio)} times its usual`,
  ],
  [/^missing$/, () => "It was paid online"],
];

/** The strongest reasons that spoke for fraud, as an analyst would say them. */
export function reasonsForFraud({ label, reasons }: Explanation, payment: Payment): PlainReason[] {
  // An effect is about the predicted label, which is "fine" for an alert with a low score.
  const sign = label === "fraud" ? 1 : -1;
  return reasons
    .filter(({ effect }) => sign * effect > 0)
    .map(({ field, value, effect }) => ({ text: inWords(field, value, payment), factor: Math.exp(sign * effect) }))
    .filter(({ text }, place, all) => place === all.findIndex((other) => other.text === text))
    .slice(0, MOST_REASONS);
}

function inWords(field: string, value: unknown, payment: Payment): string {
  const [subject, measure = ""] = field.split(": ");
  const whose = subject.split(" with ");
  if (whose.includes("device") && payment.device === null) return "It was paid in person";
  if (subject === "amount") return `The amount was ${payment.amount.toFixed(2)}`;
  if (subject === "category") return `The merchant's trade is ${value}`;
  if (subject === "time")
    return `It was paid ${measure.startsWith("hour") ? `at ${payment.time.slice(11, 16)}` : `on a ${value}`}`;
  for (const [pattern, wording] of WORDINGS) {
    const match = pattern.exec(measure);
    if (match) return wording(value === "never" ? Infinity : Number(value), whose, match.slice(1));
  }
  return `${field}: ${value}`;
}

function isNew(secondsSinceFirst: number): boolean {
  return secondsSinceFirst === 0 || secondsSinceFirst === Infinity;
}

function earlier(seconds: number): string {
  const units = [
    ["day", 86_400],
    ["hour", 3_600],
    ["minute", 60],
  ] as const;
  const [unit, length] = units.find(([, each]) => seconds >= 2 * each) ?? units[2];
  const count = Math.max(1, Math.round(seconds / length));
  return `${count} ${unit}${count === 1 ? "" : "s"} earlier`;
}
