import type { RowGroup } from "hyparquet";
import type { Chunk } from "./chunks.js";
import { pagesOf } from "./pages.js";
import { type Leaf, nodeOf } from "./schema.js";
import { conversionOf, mayHoldLongIntegers } from "./values.js";

/**
 * Whether a double would round any of a leaf's whole numbers, which are then ids. A column has one kind throughout, so
 * this is settled first: by the footer's statistics, or where there are none by reading the leaf.
 */
export async function holdsLongIntegers(
  leaf: Leaf,
  groups: readonly RowGroup[],
  readChunk: (group: RowGroup, leaf: Leaf) => Promise<Chunk>,
): Promise<boolean> {
  const { element } = nodeOf(leaf.path);
  if (!mayHoldLongIntegers(element)) return false;
  const asNumbers = conversionOf(element, "number", () => {});
  for (const group of groups) {
    const { min_value, max_value } = group.columns[leaf.place].meta_data?.statistics ?? {};
    const bounds = [min_value, max_value];
    if (bounds.every((bound) => typeof bound === "bigint" || typeof bound === "number")) {
      if (bounds.some(isLong)) return true;
      continue;
    }
    for (const { values } of pagesOf(await readChunk(group, leaf), asNumbers)) if (values.some(isLong)) return true;
  }
  return false;
}

function isLong(value: unknown): boolean {
  return Math.abs(Number(value)) > Number.MAX_SAFE_INTEGER;
}
