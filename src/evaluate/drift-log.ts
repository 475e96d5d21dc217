const MAX_GROUPS = 100;

/** The drifts that were found from one position to another, and the fields that moved in them. */
export interface DriftGroup {
  readonly from: number;
  readonly to: number;
  readonly drifts: number;
  readonly fields: readonly string[];
}

/** A full log joins its two closest neighbours, so it stays short and still accounts for every drift. */
export function logDrifts(log: DriftGroup[], group: DriftGroup): void {
  log.push(group);
  if (log.length <= MAX_GROUPS) return;
  const lengths = log.slice(1).map(({ to }, i) => to - log[i].from);
  const closest = lengths.indexOf(Math.min(...lengths));
  const [a, b] = log.slice(closest);
  const fields = [...new Set([...a.fields, ...b.fields])];
  log.splice(closest, 2, { from: a.from, to: b.to, drifts: a.drifts + b.drifts, fields });
}
