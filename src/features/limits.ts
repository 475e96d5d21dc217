/** With an interface, the build can shorten these names. */
interface Limits {
  readonly textLength: number;
  readonly nameLength: number;
  readonly fieldsInRow: number;
  readonly nesting: number;
  readonly arrayLength: number;
  readonly sparseEntries: number;
  readonly classes: number;
  readonly leastWeight: number;
  readonly mostWeight: number;
}

/** Stated in docs/limits.md. */
export const LIMITS: Limits = {
  textLength: 4_000_000,
  nameLength: 1_000,
  fieldsInRow: 100_000,
  nesting: 32,
  arrayLength: 10_000,
  sparseEntries: 1_000_000,
  classes: 1_000,
  leastWeight: 1e-6,
  mostWeight: 1e6,
};

/** Number fields past this many are kept sparse, so that a row's cost follows its non-zeros. */
export const MAX_DENSE_COLUMNS = 1_024;
/** Fields past this many still count, by the hash of their name, but the model does not list them. */
export const MAX_LISTED_FIELDS = 4_096;
