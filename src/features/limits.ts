/** Stated in docs/limits.md. */
export const LIMITS = {
  textLength: 4_000_000,
  nameLength: 1_000,
  fieldsInRow: 100_000,
  nesting: 32,
  arrayLength: 10_000,
  sparseEntries: 1_000_000,
  classes: 1_000,
  leastWeight: 1e-6,
  mostWeight: 1e6,
} as const;

/** Number fields past this many are kept sparse, so that a row's cost follows its non-zeros. */
export const MAX_DENSE_COLUMNS = 1_024;
/** Fields past this many still count, by the hash of their name, but the model does not list them. */
export const MAX_LISTED_FIELDS = 4_096;
