import { sum } from "../../math/arithmetic.js";

/** With fewer rows of a class, one of them moves its recall by more than 0.05, and the line is mostly noise. */
const POOLED_ROWS = 20;

/** The spans from `start` up to `end`, and how many rare rows they hold. */
export interface Pool {
  readonly start: number;
  readonly end: number;
  readonly rows: number;
}

/**
 * Joins neighbouring spans, given the rare rows of each, until they hold enough to measure.
 * A long absence is a pool of its own, so that no figure is spread over a time when the class did not occur.
 */
export function poolSpans(rareRows: readonly number[]): Pool[] {
  const rowsPerSpan = sum(rareRows) / rareRows.length;
  const spans = rareRows.map((rows, start) => ({ start, end: start + 1, rows }));
  const runs = join(spans, (last, next) => last.rows + next.rows === 0);
  const absences = new Set(
    runs.filter(({ start, end, rows }) => rows === 0 && (end - start) * rowsPerSpan >= POOLED_ROWS),
  );
  const arePresent = (last: Pool, next: Pool): boolean => !absences.has(last) && !absences.has(next);
  const pools = join(runs, (last, next) => arePresent(last, next) && last.rows < POOLED_ROWS);
  // What is left over, before an absence or the end, goes to the pool before it.
  return join(pools, (last, next) => arePresent(last, next) && next.rows < POOLED_ROWS);
}

function join(parts: readonly Pool[], belongTogether: (last: Pool, next: Pool) => boolean): Pool[] {
  const joined: Pool[] = [];
  for (const next of parts) {
    const last = joined.at(-1);
    if (!last || !belongTogether(last, next)) joined.push(next);
    else joined[joined.length - 1] = { start: last.start, end: next.end, rows: last.rows + next.rows };
  }
  return joined;
}
