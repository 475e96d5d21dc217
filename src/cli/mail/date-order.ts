export interface Dated {
  /** `NaN` if it is not known. */
  time: number;
}

/**
 * Merges the groups by time. Where the time is unknown or tied, each group is spread evenly, since a long run of one
 * class would read as drift.
 */
export function mergeByDate<Item extends Dated>(groups: readonly Item[][]): Item[] {
  const spread = (isDated: boolean): { item: Item; share: number }[] =>
    groups.flatMap((group) =>
      group
        .filter(({ time }) => Number.isNaN(time) !== isDated)
        .map((item, index, { length }) => ({ item, share: (index + 0.5) / length })),
    );
  const dated = spread(true)
    .sort((a, b) => a.item.time - b.item.time || a.share - b.share)
    .map(({ item }, index, { length }) => ({ item, share: (index + 0.5) / length }));
  return [...dated, ...spread(false)].sort((a, b) => a.share - b.share).map(({ item }) => item);
}
