import { Random } from "../../src/math/random.js";

export interface Messages {
  rows: string[];
  labels: string[];
}

const CONSONANTS = "bcdfghjklmnprstvwz";
const VOWELS = "aeiou";

/**
 * Short messages of pronounceable words. One in five is spam. Half the words of each are shared by both classes, and
 * `strayShare` of the rest are the other class's.
 */
export function messages(count: number, seed: number, strayShare = 1 / 15): Messages {
  let random = new Random(0);
  const below = (limit: number): number => Math.floor(random.fraction() * limit);
  const pick = (items: ArrayLike<string>): string => items[below(items.length)];
  const times = (length: number, draw: () => string): string[] => Array.from({ length }, draw);
  const word = (): string => times(2 + below(2), () => pick(CONSONANTS) + pick(VOWELS)).join("") + pick(CONSONANTS);
  const [shared, ham, spam] = [100, 300, 60].map((size) => times(size, word));
  random = new Random(seed);
  const labels = Array.from({ length: count }, (_, row) => (row % 5 === 0 ? "spam" : "ham"));
  const rows = labels.map((label) => {
    const [own, other] = label === "spam" ? [spam, ham] : [ham, spam];
    return times(8 + below(10), () =>
      pick(below(2) === 0 ? shared : random.fraction() < strayShare ? other : own),
    ).join(" ");
  });
  return { rows, labels };
}
