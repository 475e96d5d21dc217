import type { Random } from "../../../math/random.js";
import type { ClassRows } from "./history.js";

/** A class too small for slices of this size is cut into fewer, which then serve more than one tree. */
const LEAST_SLICE = 8;

/**
 * The rows of `count` trees: every rare row, and a slice of each other class. Each round of `slices` trees shares
 * out disjoint slices that cover the class.
 */
export function* slicedSamples(
  classes: readonly ClassRows[],
  count: number,
  slices: number,
  random: Random,
): Generator<number[]> {
  const rare = classes.flatMap(({ isRare, current, stored }) => (isRare ? [...current, ...stored] : []));
  const common = classes.filter(({ isRare }) => !isRare);
  const largest = Math.max(1, ...common.map(({ current }) => current.length));
  // A smaller class is cut into fewer, so that every class's slices are of about one size.
  const cut = (rows: readonly number[]): number[][] => deal(rows, Math.round((slices * rows.length) / largest), random);
  let hands: number[][][] = [];
  for (let tree = 0; tree < count; tree++) {
    if (tree % slices === 0) hands = common.map(({ current }) => cut(current));
    yield rare.concat(...hands.map((own) => own[tree % own.length]));
  }
}

/** Shuffles the rows (Fisher-Yates) and deals them in turn. */
function deal(rows: readonly number[], slices: number, random: Random): number[][] {
  const count = Math.max(1, Math.min(slices, Math.floor(rows.length / LEAST_SLICE)));
  const hands = Array.from({ length: count }, (): number[] => []);
  const deck = [...rows];
  for (let left = deck.length; left > 0; left--) {
    const drawn = Math.floor(random.fraction() * left);
    hands[left % count].push(deck[drawn]);
    deck[drawn] = deck[left - 1];
  }
  return hands;
}
