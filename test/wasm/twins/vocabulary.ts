import type { SparseRows } from "./layouts.js";

export function findSlots(vocabulary: Map<number, number>, keys: number[]): number[] {
  return keys.map((key) => vocabulary.get(key) ?? -1);
}

export function admitKeys(vocabulary: Map<number, number>, keys: number[], withPieces: boolean): number[] {
  return keys.map((key) => {
    if (!withPieces && (key & 3) === 3) return vocabulary.get(key) ?? -1;
    if (!vocabulary.has(key)) vocabulary.set(key, vocabulary.size);
    return vocabulary.get(key) ?? -1;
  });
}

/** Pearson's statistic in its textbook form, which the kernel rearranges. */
export function rateKeys(
  { offsets, slots, rowCount }: SparseRows,
  labels: Int32Array,
  classRows: Int32Array,
  slotCount: number,
  leastRows: number,
): number[] {
  const counts = Array.from({ length: slotCount }, () => new Int32Array(classRows.length));
  for (let row = 0; row < rowCount; row++) {
    for (const slot of slots.subarray(offsets[row], offsets[row + 1])) if (slot >= 0) counts[slot][labels[row]]++;
  }
  return counts.map((observed) => {
    const found = observed.reduce((sum, count) => sum + count, 0);
    if (found < leastRows) return 0;
    let chiSquare = 0;
    observed.forEach((count, label) => {
      const expected = (found * classRows[label]) / rowCount;
      if (expected > 0) chiSquare += (count - expected) ** 2 / expected;
    });
    return chiSquare + (10 * found) / rowCount;
  });
}
