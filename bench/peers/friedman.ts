import { mean } from "./outcome.js";

/** Friedman's test and Nemenyi's critical difference, as in Demšar, JMLR 7 (2006). */
export interface RankTest {
  /** For each tool; 1 is best. */
  readonly meanRanks: readonly number[];
  /** Corrected for ties. */
  readonly chiSquare: number;
  /** The chance of ranks this far apart if all tools were alike. */
  readonly p: number;
  /** Two mean ranks that are this far apart differ at the level `ALPHA`. */
  readonly criticalDifference: number;
}

export const ALPHA = 0.05;

/** `blocks` has a row for each stream, with every tool's score. Higher is better. */
export function rankTest(blocks: readonly (readonly number[])[]): RankTest {
  const tools = blocks[0]?.length ?? 0;
  if (tools < 2 || blocks.some((scores) => scores.length !== tools || scores.some(Number.isNaN))) {
    throw new Error("a rank test needs a score from each of two or more tools on every stream");
  }
  const ranks = blocks.map(ranksOf);
  const meanRanks = ranks[0].map((_, tool) => mean(ranks.map((row) => row[tool])));
  const variance = (values: readonly number[]) => mean(values.map((rank) => (rank - (tools + 1) / 2) ** 2));
  const chiSquare = (blocks.length * (tools - 1) * variance(meanRanks)) / variance(ranks.flat()) || 0;
  const criticalDifference = rangeQuantile(tools) * Math.sqrt((tools * (tools + 1)) / (12 * blocks.length));
  return { meanRanks, chiSquare, p: chiSquareTail(chiSquare, tools - 1), criticalDifference };
}

/** Equal scores share the mean of their ranks. */
export function ranksOf(scores: readonly number[]): number[] {
  const count = (test: (other: number) => boolean) => scores.filter(test).length;
  return scores.map((score) => count((other) => other > score) + (count((other) => other === score) + 1) / 2);
}

/** The widest spans of mean ranks within which the test tells no two tools apart. */
export function cliquesOf({ meanRanks, p, criticalDifference }: RankTest): [number, number][] {
  const sorted = meanRanks.toSorted((a, b) => a - b);
  // Pairs are compared only once Friedman's test has found a difference.
  const reach = p < ALPHA ? criticalDifference : Number.POSITIVE_INFINITY;
  const ends = sorted.map((first) => sorted.findLastIndex((rank) => rank - first < reach));
  return ends.flatMap((end, i): [number, number][] =>
    end > i && end !== ends[i - 1] ? [[sorted[i], sorted[end]]] : [],
  );
}

const normalDensity = (z: number): number => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
const normalTail = (z: number): number => integral(normalDensity, z, Math.max(z, 0) + 8);

function chiSquareTail(x: number, freedom: number): number {
  // The density of the square root is smooth at 0 for every degree of freedom.
  const density = (root: number) => root ** (freedom - 1) * normalDensity(root);
  const reach = 8 + Math.sqrt(freedom);
  return integral(density, Math.sqrt(x), Math.sqrt(x) + reach) / integral(density, 0, reach);
}

/** The range that so many standard normal values exceed with the chance `ALPHA`. */
function rangeQuantile(count: number): number {
  const within = (range: number) =>
    integral(
      (least) => count * normalDensity(least) * (normalTail(least) - normalTail(least + range)) ** (count - 1),
      -8,
      8,
    );
  let [low, high] = [0, 10];
  while (high - low > 1e-5) {
    const middle = (low + high) / 2;
    if (within(middle) < 1 - ALPHA) low = middle;
    else high = middle;
  }
  return low;
}

/** By Simpson's rule. */
function integral(f: (x: number) => number, from: number, to: number): number {
  const steps = 200;
  const width = (to - from) / steps;
  let sum = f(from) + f(to);
  for (let step = 1; step < steps; step++) sum += (step % 2 === 1 ? 4 : 2) * f(from + step * width);
  return (sum * width) / 3;
}
