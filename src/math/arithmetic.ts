export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** The values as shares of their sum; equal shares if that is zero. */
export function normalise(values: readonly number[]): number[] {
  const total = sum(values);
  return values.map((value) => (total > 0 ? value / total : 1 / values.length));
}

/** 0, 1, ..., count - 1, plus `first`. */
export function sequence(count: number, first = 0): number[] {
  const numbers: number[] = [];
  for (let index = 0; index < count; index++) numbers.push(first + index);
  return numbers;
}

/** The most that any one claim gets when `budget` is shared evenly and small claims pass on what they leave. */
export function fairShare(claims: readonly number[], budget: number): number {
  const rising = [...claims].sort((a, b) => a - b);
  let left = budget;
  for (let index = 0; index < rising.length; index++) {
    const share = Math.floor(left / (rising.length - index));
    if (rising[index] > share) return Math.max(1, share);
    left -= rising[index];
  }
  return budget;
}
